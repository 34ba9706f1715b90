// nvcc -arch=native bad.cu
// Lesson: The kind in the place of the offset
// Outcome: wrong
#include "../../lesson.h"

__constant__ float weights[8];

__global__ void last(float *answer) { *answer = weights[3]; }

int main() {
  const float values[4] = {1, 2, 3, 4};
  cudaMemcpyToSymbol(weights, values, sizeof values, cudaMemcpyHostToDevice);
  float *answer = newAnswer();
  last<<<1, 1>>>(answer);
  return verdict(answer, 4);
}
