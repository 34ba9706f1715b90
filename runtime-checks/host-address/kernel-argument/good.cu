// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__constant__ float weights[4] = {1, 2, 3, 4};

__global__ void last(const float *values, float *answer) { *answer = values[3]; }

int main() {
  float *onDevice = nullptr;
  cudaGetSymbolAddress((void **)&onDevice, weights);
  float *answer = newAnswer();
  last<<<1, 1>>>(onDevice, answer);
  return verdict(answer, 4);
}
