// nvcc -arch=native bad.cu kernel.cu -rdc=true
// Lesson: Two definitions with relocatable device code
// Outcome: no program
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
