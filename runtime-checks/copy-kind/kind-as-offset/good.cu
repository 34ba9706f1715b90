// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__constant__ float weights[8];

__global__ void last(float *answer) { *answer = weights[3]; }

int main() {
  const float values[4] = {1, 2, 3, 4};
  cudaMemcpyToSymbol(weights, values, sizeof values, 0, cudaMemcpyHostToDevice);
  float *answer = newAnswer();
  last<<<1, 1>>>(answer);
  return verdict(answer, 4);
}
