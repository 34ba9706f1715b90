// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__constant__ float gain;

__host__ __device__ float amplify(float signal, float factor) { return signal * factor; }

int main() {
  const float value = 3;
  cudaMemcpyToSymbol(gain, &value, sizeof value);
  const float answer = amplify(10, value);
  return verdict(&answer, 30);
}
