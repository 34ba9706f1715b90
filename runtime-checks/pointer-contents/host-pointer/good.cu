// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

struct Filter {
  int length;
  const float *taps;
};
__constant__ Filter filter;

__global__ void last(float *answer) { *answer = filter.taps[filter.length - 1]; }

int main() {
  const float values[4] = {1, 2, 3, 4};
  float *onDevice = nullptr;
  cudaMalloc(&onDevice, sizeof values);
  cudaMemcpy(onDevice, values, sizeof values, cudaMemcpyHostToDevice);
  const Filter made{4, onDevice};
  cudaMemcpyToSymbol(filter, &made, sizeof made);
  float *answer = newAnswer();
  last<<<1, 1>>>(answer);
  return verdict(answer, 4);
}
