// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__constant__ float weights[4];

__global__ void last(float *answer) { *answer = weights[3]; }

int main() {
  const float value = 3;
  cudaMemcpyToSymbol(weights, &value, sizeof value, 3 * sizeof(float));
  float *answer = newAnswer();
  last<<<1, 1>>>(answer);
  return verdict(answer, 3);
}
