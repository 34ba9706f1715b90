// Without --min-ways, a read is reported if curing it is likely to help.
// RUN: %verify %s
// RUN: %exits 1 cuconst-lint %s -- | FileCheck %s
__constant__ float t[1024] = {1}, weights[17] = {1}, other[16] = {1};
#define GID int(blockIdx.x * blockDim.x + threadIdx.x)

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} 32 ways (about 31 extra requests in each warp), because
__global__ void everyLane(float *o) { *o = t[threadIdx.x]; } // finds divergent-index 32
// CHECK: :[[@LINE+1]]:{{.*}} 2 ways (about 16 extra requests in each warp)
__global__ void fewWaysOften(float *o) { for (int k = 0; k < 16; ++k) *o += t[2 * k + threadIdx.x % 2]; } // finds divergent-index 2
// CHECK: :[[@LINE+1]]:{{.*}} 8 ways (7 to 70 extra requests in each warp)
__global__ void hoistable(float *o) { for (int k = 0; k < 10; ++k) o[k] = t[threadIdx.x % 8]; } // finds divergent-index 8
// CHECK: :[[@LINE+1]]:{{.*}} up to 32 ways (up to 31 extra requests in each warp)
__global__ void byData(float *o, const int *i) { *o = t[i[threadIdx.x]]; } // finds divergent-lookup 1..32
// CHECK: :[[@LINE+1]]:{{.*}} (up to 3 extra requests a read, for an unknown number of trips)
__global__ void openLoop(float *o, int n) { for (int k = 0; k < n; ++k) *o += t[4 * k + threadIdx.x % 4]; } // finds divergent-index 4
// CHECK: :[[@LINE+1]]:{{.*}} 32 ways (only in the first block)
__global__ void firstOfTwo(float *o) { if (blockIdx.x == 0) for (int k = 0; k < 8; ++k) *o += t[32 * k + threadIdx.x]; } // finds divergent-index 32
// CHECK: :[[@LINE+1]]:{{.*}} 8 ways (28 to 84 extra requests in each warp)
__global__ void readAgain(float *o) { for (int k = 0; k < 12; ++k) o[k] = t[k % 4 * 8 + threadIdx.x % 8]; } // finds divergent-index 8
// CHECK: :[[@LINE+1]]:{{.*}} 32 ways (about 31 extra requests in each warp)
template <int> __global__ void gridStride(float *o, int n) { for (int i = GID; i < n; i += blockDim.x * gridDim.x) o[i] = t[i]; } // finds divergent-index 32
__global__ void onlyLabel(float *o, const int *type, const int *element) { o[GID] = t[element[type[GID]]]; } // finds divergent-lookup 1..32
__global__ void clampedIndex(float *o, int n) { o[GID] = t[min(GID, n - 1)]; } // finds divergent-index 1..32
__global__ void someLeft(float *o, const int *i) {
  const int kind = i[threadIdx.x];
  if (kind < 0 || kind >= 12)
    return;
  *o = t[kind]; // finds divergent-lookup 1..12
}
__global__ void afterBranch(float *o, const int *i) {
  const int kind = i[threadIdx.x];
  if (kind < 2)
    o[1] = 0;
  *o = t[kind]; // finds divergent-lookup 1..32
}
__global__ void computesIntoShared(float *o) {
  __shared__ float products[64];
  products[threadIdx.x] = o[threadIdx.x] * t[threadIdx.x]; // finds divergent-index 32
  *o = products[1];
}

__global__ void fewWaysOnce(float *o) { *o = t[threadIdx.x % 4]; }
__global__ void hiddenByWork(float *o) {
  float x = t[threadIdx.x % 8];
  for (int k = 0; k < 280; ++k)
    x = (x * x + 1) * x + 2;
  o[threadIdx.x] = x;
}
__global__ void hiddenByMemory(float *o) { o[64 * GID] = t[threadIdx.x % 16]; }
__global__ void labelsOfNeighbours(float *o, const int *type, const int *element, const int *list, int n) {
  float sum = t[element[type[GID]]];
  for (int k = 0; k < n; ++k) {
    const float radius = t[element[type[list[k * n + GID]]]];
    sum += 1 / (expf(-16 * (radius / o[k * n + GID] - 1)) + 1);
  }
  o[GID] = sum;
}
__constant__ void (*handlers[16])(float *);
__global__ void hiddenByCall(float *o, const int *i) { handlers[i[GID]](o); }
__global__ void firstOfMany(float *o) { if (blockIdx.x == 0) *o = t[threadIdx.x]; }
__global__ void ruledOut(float *o, const int *i) {
  const int kind = i[threadIdx.x];
  if (kind > 1 || kind < 0)
    return;
  for (int k = 0; k < 8; ++k)
    *o += t[2 * k + kind] + other[kind];
}
__global__ void converted(float *o) {
  __shared__ double2 pairs[256];
  const float low = t[threadIdx.x ^ 1];
  pairs[255 - threadIdx.x] = make_double2(2 * low, other[threadIdx.x % 16]);
  *o = pairs[int(*o)].x;
}
template <int> __global__ void window(float *o, int n, int radius) {
  for (int j = max(GID - radius, 0); j <= min(GID + radius, n - 1); ++j)
    o[GID] += weights[j - GID + radius] * o[j];
}
__global__ void windowByTest(float *o, int radius) {
  const int x = GID;
  for (int k = x < radius ? -x : -radius; k <= radius; ++k)
    o[x] += weights[k + radius];
}

__global__ void onWalls(float *o, const int *flags, int y0, int height) {
  const int y = blockIdx.y + y0;
  if (y == 0 || y == height - 1)
    o[GID] = t[flags[GID]];
}
__global__ void leavesInside(float *o, const int *flags, int wall) {
  if (blockIdx.y != wall)
    return;
  o[GID] = t[flags[GID]];
}
__global__ void offWalls(float *o, const int *flags, int wall) {
  const bool isWall = blockIdx.y == wall;
  if (!isWall)
    o[GID] = t[flags[GID]]; // finds divergent-lookup 1..32
}
__global__ void everyOtherRow(float *o, const int *flags) {
  if (blockIdx.y % 2 == 0)
    o[GID] = t[flags[GID]]; // finds divergent-lookup 1..32
}
__global__ void bySegment(float *o, const int *ends, int segments) {
  int segment = 0;
  for (int k = 0; k < segments; ++k)
    if (GID >= ends[k])
      ++segment;
  o[GID] = t[segment];
}
__global__ void bySegmentAndLane(float *o, int end) {
  o[GID] = t[threadIdx.x % 32 + (GID >= end ? 32 : 0)]; // finds divergent-index 1..32
}
__global__ void clampedCube(float *o, int width, int radius) {
  const int x = GID;
  if (x >= width) return;
  for (int i = max(-radius, -x); i <= min(radius, width - x - 1); ++i)
    for (int j = -radius; j <= radius; ++j)
      for (int k = -radius; k <= radius; ++k)
        o[x] += o[x + j * k] * t[i + radius];
}

void launch(float *o, int n, int radius) {
  clampedCube<<<(n + 31) / 32, 32>>>(o, n, radius);
  firstOfTwo<<<2, 64>>>(o);
  gridStride<0><<<4, 256>>>(o, 1024);
  firstOfMany<<<500, 64>>>(o);
  window<0><<<1024, 128>>>(o, 1 << 17, 8);
  window<1><<<n / 128, 128>>>(o, n, 8);
  window<2><<<n / 128, 128>>>(o, n, radius);
  windowByTest<<<n / 128, 128>>>(o, radius);
}
