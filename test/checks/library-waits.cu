// A library that uses CUDA may wait where we cannot see it. Any other library does not.
// RUN: %verify %s
//--- system/gpu.h
#pragma GCC system_header
#include <cuda_runtime.h>
namespace gpu {
void synchronize();
struct Queue {
  void drain() const;
};
constexpr int twice(int x) { return 2 * x; }
__host__ __device__ int half(int x);
} // namespace gpu
int nvtxRangePushA(const char *);
//--- system/net.h
#pragma GCC system_header
extern "C" int curl_global_init(long);
//--- streams.h
#include "system/gpu.h"
#include "system/net.h"
#include <helper_timer.h>
#include <string>
static __constant__ int gain;
static __global__ void use(int *o) { *o = gain; }
static cudaStream_t first, second;
static int one = 1, two = 2;
static void start() {
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaMemcpyToSymbolAsync(gain, &one, 4, 0, cudaMemcpyHostToDevice, first);
  use<<<1, 1, 0, first>>>(nullptr);
}
#define OVERWRITE cudaMemcpyToSymbolAsync(gain, &two, 4, 0, cudaMemcpyHostToDevice, second)
//--- function/main.cu
#include "../streams.h"
int main() {
  start();
  gpu::synchronize(); // gap unseen-code
  OVERWRITE;
}
//--- method/main.cu
#include "../streams.h"
static void finish(gpu::Queue queue) { queue.drain(); } // gap unseen-code
int main() {
  start();
  finish({});
  OVERWRITE;
}
//--- ordered/main.cu
#include "../streams.h"
int main() {
  start();
  gpu::synchronize();
  cudaStreamSynchronize(first);
  OVERWRITE;
}
//--- earlier/main.cu
#include "../streams.h"
int main() {
  gpu::synchronize();
  start();
  OVERWRITE; // finds upload-race
}
//--- others/main.cu
#include "../streams.h"
int main(int count, char **words) {
  start();
  curl_global_init(gpu::twice(count) + gpu::half(count) + std::stoi(words[1]));
  nvtxRangePushA("second");
  printf("%d", abs(count));
  sdkStartTimer(nullptr);
  OVERWRITE; // finds upload-race
}
