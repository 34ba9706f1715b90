// What a kernel hands to a template library is read, and is not set there.
// RUN: %verify %s
#include <cuda/std/numeric>
#include <cuda/std/span>
__constant__ float summed[8]; // finds never-uploaded
__constant__ float walked[8]; // finds never-uploaded
__constant__ float late[8], filled[8];
__device__ float walk(cuda::std::span<const float> table) {
  float sum = 0;
  for (float each : table) sum += each; // gap unproven
  return sum;
}
__global__ void use(float *o) {
  *o = cuda::std::accumulate(summed, summed + 8, 0.f) + cuda::std::accumulate(late, late + 8, 0.f); // gap unproven
  *o += walk({&walked[0], 8}) + walk({&filled[0], 8});
}
int main() {
  const float values[8] = {1};
  cudaMemcpyToSymbol(filled, values, sizeof values);
  use<<<1, 32>>>(nullptr);
  cudaMemcpyToSymbol(late, values, sizeof values); // finds upload-order
}
