// RUN: %verify %s --min-ways=4
__constant__ int t[256] = {1}, few[4] = {1}, two[2] = {1};

__global__ void byData(int *o) { *o = t[o[threadIdx.x]]; } // finds divergent-lookup 1..32
__global__ void masked(int *o) { *o = t[o[threadIdx.x] & 7]; } // finds divergent-lookup 1..8
__global__ void byExtent(int *o) { *o = few[o[threadIdx.x]]; } // finds divergent-lookup 1..4
__global__ void strided(int *o) { *o = t[64 * o[threadIdx.x] + 1]; } // finds divergent-lookup 1..4
__device__ int twice(const int &value) { return 2 * value; }
__global__ void byReference(int *o) { *o = twice(t[o[threadIdx.x]]); } // finds divergent-lookup 1..32
__global__ void byAssembly(int *o) {
  int key;
  asm("ld.global.nc.u32 %0, [%1];" : "=r"(key) : "l"(o + threadIdx.x));
  *o = t[key]; // finds divergent-lookup 1..32
}
__global__ void byAtomic(int *o) { *o = t[atomicAdd(o, 1)]; } // finds divergent-lookup 1..32
__global__ void search(int *o) {
  int low = 0, high = 255;
  while (low < high) {
    const int middle = (low + high) / 2;
    if (t[middle] < o[threadIdx.x]) // finds divergent-lookup 1..32
      low = middle + 1;
    else
      high = middle;
  }
  *o = low;
}

__global__ void uniformLoad(int *o) { *o = t[o[blockIdx.x]]; }
__global__ void tooSmall(int *o) { *o = two[o[threadIdx.x]]; }
__global__ void oneLane(int *o) { if (threadIdx.x % 32 == 0) *o = t[o[threadIdx.x]]; }
__global__ void scan(int *o) { for (int i = 0; i < 256; ++i) if (t[i] == o[threadIdx.x]) { *o = i; break; } }
__global__ void dataTrips(int *o) { for (int i = 0; i < o[threadIdx.x]; ++i) *o += t[i]; }
__global__ void butterfly(int *o) {
  int sum = o[threadIdx.x];
  for (int step = 16; step; step /= 2)
    sum += __shfl_xor_sync(~0U, sum, step);
  *o = t[sum];
}
