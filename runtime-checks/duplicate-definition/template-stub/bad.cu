// nvcc -arch=native bad.cu loud-shared.cu -static-global-template-stub=false
// Lesson: A header's kernel template, as CUDA 12 links it
// Outcome: wrong
#include "../../lesson.h"
#include "shared.cuh"

void amplifyLoudly(float *answer);

int main() {
  const float value = 3;
  cudaMemcpyToSymbol(gain, &value, sizeof value);
  float *answer = newAnswer();
  *answer = 0;
  amplify<<<1, 1>>>(answer);
  amplifyLoudly(answer);
  return verdict(answer, 80);
}
