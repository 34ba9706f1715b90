// For 1 to 32 ways, prints the milliseconds of a kernel that reads constant memory, and of the same
// kernel over global memory.
#include <cstdio>

__constant__ float inConstant[1024] = {1};
__device__ float inGlobal[1024] = {1};
__device__ float sink;

template <bool IsConstant> __global__ void sum(int ways, int rounds) {
  const int lane = threadIdx.x % 32 % ways;
  float total = 0;
  for (int round = 0; round < rounds; ++round)
    total += (IsConstant ? inConstant : inGlobal)[lane + round % 128];
  if (total < 0)
    sink = total;
}

template <bool IsConstant> float bestTime(int ways) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  float best = 1e9f;
  for (int run = 0; run < 5; ++run) {
    float milliseconds = 0;
    cudaEventRecord(start);
    sum<IsConstant><<<2048, 256>>>(ways, 1024);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);
    best = milliseconds < best ? milliseconds : best;
  }
  return best;
}

int main() {
  for (int ways = 1; ways <= 32; ++ways)
    std::printf("%.3f %.3f\n", bestTime<true>(ways), bestTime<false>(ways));
  return cudaGetLastError();
}
