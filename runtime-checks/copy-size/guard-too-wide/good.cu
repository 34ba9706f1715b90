// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"
#include <cstdlib>

__constant__ float taps[8];

__global__ void last(int count, float *answer) { *answer = taps[count - 1]; }

void filter(const float *values, int count, float *answer) {
  if (count < 1 || count > 8)
    std::abort();
  cudaMemcpyToSymbol(taps, values, count * sizeof(float));
  last<<<1, 1>>>(count, answer);
}

int main(int argc, char **argv) {
  const float values[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  const int count = std::atoi(argc > 1 ? argv[1] : "6");
  float *answer = newAnswer();
  filter(values, count, answer);
  return verdict(answer, count);
}
