// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__constant__ float weights[4];

__global__ void last(float *answer) { *answer = weights[3]; }

int main() {
  const float values[6] = {1, 2, 3, 4, 5, 6};
  cudaMemcpyToSymbol(weights, values, sizeof weights);
  float *answer = newAnswer();
  last<<<1, 1>>>(answer);
  return verdict(answer, 4);
}
