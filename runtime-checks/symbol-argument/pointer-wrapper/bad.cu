// nvcc -arch=native bad.cu
// Lesson: A wrapper that takes a pointer
// Outcome: cudaErrorInvalidSymbol
#include "../../lesson.h"

__constant__ float weights[4];

__global__ void last(float *answer) { *answer = weights[3]; }

template <class T> void upload(T *symbol, const float *values, int count) {
  cudaMemcpyToSymbol(symbol, values, count * sizeof(float));
}

int main() {
  const float values[4] = {1, 2, 3, 4};
  upload(weights, values, 4);
  float *answer = newAnswer();
  last<<<1, 1>>>(answer);
  return verdict(answer, 4);
}
