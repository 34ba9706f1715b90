// RUN: %verify %s --min-ways=4
#include <cooperative_groups.h>
__constant__ int t[1024] = {1}, grid[8][64] = {{1}}, few[4] = {1}, three[3] = {1};
__constant__ int *pointer = nullptr;
struct Entry { int key, value; };
__constant__ Entry entries[64] = {{1}};

__global__ void lane(int *o) { *o = t[threadIdx.x]; } // finds divergent-index 32
__global__ void global(int *o, int n) { const int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) *o = t[i % 8]; } // finds divergent-index 1..8
__global__ void offset(int *o, int n) { *o = t[n + threadIdx.x / 8]; } // finds divergent-index 4
__global__ void rows(int *o) { *o = t[threadIdx.y]; } // finds divergent-index 4
__global__ void member(int *o) { *o = entries[threadIdx.x % 16].value; } // finds divergent-index 16
__global__ void twoDimensions(int *o, int n) { *o = grid[threadIdx.x & 7][n]; } // finds divergent-index 8
__global__ void throughPointer(int *o) { const int *p = t + 5; p += threadIdx.x; *o = *p; } // finds divergent-index 32
__device__ int at(int i) { return t[i]; } // finds divergent-index 32
__global__ void throughCall(int *o) { *o = at(0) + at(threadIdx.x); }
__global__ void oneFinding(int *o) {
  o[0] = t[threadIdx.x / 4];
  o[1] = t[threadIdx.x]; // finds divergent-index 32
}
__global__ __launch_bounds__(16) void bounded(int *o) { *o = t[threadIdx.x]; } // finds divergent-index 16
template <int Width> __global__ void templated(int *o) { *o = t[threadIdx.y]; } // finds divergent-index 8

__global__ void warp(int *o) { *o = t[threadIdx.x / 32] + t[(blockIdx.x * blockDim.x + threadIdx.x) >> 5]; }
__global__ void wideRows(int *o) { *o = t[threadIdx.y]; }
__global__ void unknownShape(int *o) { *o = t[threadIdx.y]; }
__global__ void guarded(int *o) { if (threadIdx.x == 0) *o = t[threadIdx.x]; }
__global__ void uniform(int *o, int n) { for (int i = 0; i < n; ++i) o[threadIdx.x] += t[i + blockIdx.x]; }
__global__ void belowThreshold(int *o) { *o = t[threadIdx.x & 1] + three[threadIdx.x % 3]; }
__global__ void globalLoad(int *o) { *o = pointer[threadIdx.x]; }
__global__ void broadcast(int *o) { *o = t[__shfl_sync(~0U, o[threadIdx.x], 0)]; }
__global__ void staged(int *o) {
  __shared__ int copy[1024];
  for (int i = threadIdx.x; i < 1024; i += blockDim.x)
    copy[i] = t[i];
  *o = copy[*o];
}
__device__ int unseenCaller(int i) { return t[i]; }
__device__ int recursive(int n) { return n ? recursive(n - 1) + recursive(n / 2) : t[n]; }
__global__ void deep(int *o, int n) { *o = recursive(n); }

void launch(int *o) {
  rows<<<1, dim3(8, 8)>>>(o);
  wideRows<<<1, dim3(32, 8)>>>(o);
  dim3 block;
  block.x = 4;
  block.y = 16;
  templated<4><<<1, block>>>(o);
}
