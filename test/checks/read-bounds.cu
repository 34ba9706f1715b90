// RUN: %verify %s --checks=read-bounds
// RUN: %exits 1 cuconst-lint --checks=read-bounds %s -- | FileCheck %s
__constant__ int five[5] = {1}, wide[64] = {1}, rows[4][4] = {{1}}, count = 3;
struct Pair { int a, b; };
__constant__ Pair pair = {1, 2};

// CHECK: :[[@LINE+1]]:67: error: this reads element 6 of 'five', which has 5 elements, so it gets whatever lies after it
__global__ void loop(int *o) { for (int k = 0; k <= 6; ++k) *o += five[k]; } // finds read-bounds
// CHECK: :[[@LINE+1]]:{{.*}} error: this reads element -1 of 'five', {{.*}} lies before it
__global__ void before(int *o) { for (int k = -1; k < 2; ++k) *o += five[k]; } // finds read-bounds
// CHECK: :[[@LINE+1]]:{{.*}} error: this reads bytes 8 to 11 of 'pair', which has 8 bytes
__global__ void member(int *o) { *o = (&pair)[1].a; } // finds read-bounds
__global__ void byArgument(int *o, int n) { for (int k = 0; k < n; ++k) *o += five[k]; } // finds read-bounds
__global__ void byThread(int *o) { *o = wide[threadIdx.x]; } // finds read-bounds
__global__ void byBlock(int *o) { *o = five[blockIdx.x]; } // finds read-bounds
__global__ void guardOutside(int *o, int n) {
  if (blockIdx.x * blockDim.x + threadIdx.x >= n)
    return;
  for (int k = 0; k < 6; ++k)
    *o += five[k]; // finds read-bounds
}
__global__ void inStrideLoop(int *o, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    for (int k = 0; k < 6; ++k)
      o[i] += five[k]; // finds read-bounds
}
__device__ int sum(const int *p, int n) { int s = 0; while (n--) s += *p++; return s; } // finds read-bounds
__global__ void inCallee(int *o) { *o = sum(five, 6); }

__global__ void fits(int *o) { for (int k = 0; k < 5; ++k) *o += five[k]; }
__global__ void unknownCount(int *o, int n) { for (int k = 0; k < n; ++k) *o += five[k]; }
__global__ void guardInside(int *o, int n) { for (int k = 0; k < 8; ++k) if (k < n) *o += five[k]; }
__global__ void guardBySymbol(int *o) { for (int k = 0; k < 8 && k < count; ++k) *o += five[k]; }
__global__ void sentinel(int *o) { for (int k = 0; k < 8; ++k) { if (!five[k]) break; ++*o; } }
__global__ void guardedThreads(int *o) { if (threadIdx.x < 64) *o = wide[threadIdx.x]; }
__global__ void unknownGuard(int *o, int n) { if (threadIdx.x < n) *o = wide[threadIdx.x]; }
__global__ void unknownBlock(int *o) { *o = five[threadIdx.x] + five[threadIdx.x / 32]; }
__global__ void triangle(int *o) { for (int k = 0; k < threadIdx.x; ++k) *o += five[k]; }
__global__ void unknownGrid(int *o) { *o = five[blockIdx.x]; }
__global__ void acrossRows(int *o) { for (int k = 0; k < 16; ++k) *o += (&rows[0][0])[k]; }
__global__ void byData(int *o) { *o = five[*o & 255]; }
__global__ void endPointer(int *o) { for (const int *p = five; p != &five[5]; ++p) *o += *p; }

void launch(int *o, int n) {
  byArgument<<<1, 32>>>(o, 6);
  byThread<<<1, 96>>>(o);
  byBlock<<<6, 32>>>(o);
  guardedThreads<<<1, 96>>>(o);
  unknownGuard<<<1, 96>>>(o, n);
  unknownGrid<<<n, 32>>>(o);
}
// __umul24 drops the top byte of each operand, so every lane reads element 0.
__global__ void narrow(int *o) { *o = five[__umul24((threadIdx.x + 1) << 24, 1)]; }
