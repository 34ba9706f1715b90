// nvcc -arch=native bad.cu
// Lesson: Data into a pointer
// Outcome: cudaErrorIllegalAddress
#include "../../lesson.h"

__constant__ float *range;

__global__ void width(float *answer) { *answer = range[1] - range[0]; }

int main() {
  const float ends[2] = {8, 32};
  cudaMemcpyToSymbol(range, ends, sizeof ends);
  float *answer = newAnswer();
  width<<<1, 1>>>(answer);
  return verdict(answer, 24);
}
