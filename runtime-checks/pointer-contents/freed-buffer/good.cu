// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__constant__ float *table;

__global__ void amplify(float *answer) { *answer = 10 * table[0]; }

int main() {
  float *answer = newAnswer();
  const float value = 3;
  float *buffer = nullptr;
  cudaMalloc(&buffer, 1 << 24);
  cudaMemcpy(buffer, &value, sizeof value, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(table, &buffer, sizeof buffer);
  amplify<<<1, 1>>>(answer);
  cudaFree(buffer);
  return verdict(answer, 30);
}
