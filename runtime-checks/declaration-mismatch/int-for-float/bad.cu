// nvcc -arch=native bad.cu kernel.cu -rdc=true
// Lesson: Another type of the same size
// Outcome: wrong
#include "../../lesson.h"

extern __constant__ int gain;

void amplifyOnDevice(float *answer);

int main() {
  const int value = 3;
  cudaMemcpyToSymbol(gain, &value, sizeof value);
  float *answer = newAnswer();
  amplifyOnDevice(answer);
  return verdict(answer, 30);
}
