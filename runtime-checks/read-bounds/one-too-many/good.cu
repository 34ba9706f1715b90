// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__constant__ float factors[4];

__global__ void multiply(float *answer) {
  float product = 1;
  for (int k = 0; k < 4; ++k)
    product *= factors[k];
  *answer = product;
}

int main() {
  const float values[4] = {1, 2, 3, 4};
  cudaMemcpyToSymbol(factors, values, sizeof values);
  float *answer = newAnswer();
  multiply<<<1, 1>>>(answer);
  return verdict(answer, 24);
}
