// nvcc -arch=native bad.cu
// Lesson: A later element
// Outcome: cudaErrorInvalidSymbol
#include "../../lesson.h"

__constant__ float weights[4];

__global__ void last(float *answer) { *answer = weights[3]; }

int main() {
  const float value = 3;
  cudaMemcpyToSymbol(weights[3], &value, sizeof value);
  float *answer = newAnswer();
  last<<<1, 1>>>(answer);
  return verdict(answer, 3);
}
