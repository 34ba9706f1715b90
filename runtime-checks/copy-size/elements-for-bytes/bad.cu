// nvcc -arch=native bad.cu
// Lesson: A count of elements
// Outcome: wrong
#include "../../lesson.h"
#include <vector>

__constant__ float weights[4];

__global__ void last(float *answer) { *answer = weights[3]; }

int main() {
  const std::vector<float> values{1, 2, 3, 4};
  cudaMemcpyToSymbol(weights, values.data(), values.size());
  float *answer = newAnswer();
  last<<<1, 1>>>(answer);
  return verdict(answer, 4);
}
