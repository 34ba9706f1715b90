// Defines and launches the kernels of kernels.cu. The linter reads them as they stand.
//
// With -DMEASURE, each kernel is launched once for each of its warps. Only that warp keeps its
// indices, and the others read element 0. A twin launch has no such warp. So the requests of a
// launch, less the twin's, are (ways - 1) for each time that the chosen warp reads.
#pragma once

#include <cooperative_groups.h>
#include <cstdio>
#include <vector>

namespace cg = cooperative_groups;

__constant__ int table[4096] = {1};
__managed__ int sink;
__managed__ int reads;

#ifdef MEASURE
__device__ __forceinline__ int measured(int index, int chosen) {
  const int rank = cg::this_thread_block().thread_rank();
  const int isChosen = rank / 32 == chosen;
  if (rank % 32 == __ffs(__activemask()) - 1)
    atomicAdd(&reads, isChosen);
  // The compiler must not see that most warps are uniform.
  int gated = index * isChosen;
  asm volatile("" : "+r"(gated));
  return table[gated];
}
#define READ(index) atomicAdd(&sink, measured(index, chosen))
#else
#define READ(index) atomicAdd(&sink, table[index])
#endif

#define KERNEL(name, shape, ...)                                                                   \
  __global__ void name(int chosen, int n) {                                                        \
    [[maybe_unused]] const int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;                  \
    __VA_ARGS__;                                                                                   \
  }                                                                                                \
  void name##Run() {                                                                               \
    const dim3 block = dim3 shape;                                                                 \
    for (int warp = -1; warp * 32 < int(block.x * block.y * block.z); ++warp) {                    \
      reads = 0;                                                                                   \
      name<<<1, block>>>(warp, 5);                                                                 \
      cudaDeviceSynchronize();                                                                     \
      std::printf(#name " %d %d\n", warp, reads);                                                  \
    }                                                                                              \
  }                                                                                                \
  static const bool name##IsListed = (runs.push_back(name##Run), true);

static std::vector<void (*)()> runs;

int main() {
  for (const auto run : runs)
    run();
  return cudaGetLastError();
}
