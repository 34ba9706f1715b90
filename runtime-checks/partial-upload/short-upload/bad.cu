// nvcc -arch=native bad.cu
// Lesson: A table that has outgrown its upload
// Outcome: wrong
#include "../../lesson.h"

__constant__ float weights[4];

__global__ void total(float *answer) {
  float sum = 0;
  for (int k = 0; k < 4; ++k)
    sum += weights[k];
  *answer = sum;
}

int main() {
  const float values[4] = {1, 2, 3, 4};
  cudaMemcpyToSymbol(weights, values, 3 * sizeof(float));
  float *answer = newAnswer();
  total<<<1, 1>>>(answer);
  return verdict(answer, 10);
}
