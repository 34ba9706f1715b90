// nvcc -arch=native bad.cu kernel.cu
// Lesson: extern in the file of the kernel
// Outcome: wrong
#include "../../lesson.h"

__constant__ float gain;

void amplifyOnDevice(float *answer);

int main() {
  const float value = 3;
  cudaMemcpyToSymbol(gain, &value, sizeof value);
  float *answer = newAnswer();
  amplifyOnDevice(answer);
  return verdict(answer, 30);
}
