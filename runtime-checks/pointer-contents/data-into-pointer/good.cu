// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__constant__ float range[2];

__global__ void width(float *answer) { *answer = range[1] - range[0]; }

int main() {
  const float ends[2] = {8, 32};
  cudaMemcpyToSymbol(range, ends, sizeof ends);
  float *answer = newAnswer();
  width<<<1, 1>>>(answer);
  return verdict(answer, 24);
}
