// nvcc -arch=native bad.cu kernel.cu
// Lesson: A static symbol in a header
// Outcome: wrong
#include "../../lesson.h"
#include "gain.cuh"

void amplifyOnDevice(float *answer);

int main() {
  const float value = 3;
  cudaMemcpyToSymbol(gain, &value, sizeof value);
  float *answer = newAnswer();
  amplifyOnDevice(answer);
  return verdict(answer, 30);
}
