// Reads with one cause are one finding, and __device__ is offered only where it helps.
// RUN: %verify %s
// RUN: %exits 1 cuconst-lint %s -- | FileCheck %s
// RUN: cuconst-lint --diff %s -- > %t.diff || true
// RUN: FileCheck %s --check-prefix=FIX --implicit-check-not='{{^\+_}}' < %t.diff
// RUN: %exits 1 cuconst-lint --min-ways=4 %s -- | grep -c ' warning: ' | grep -x 11

// FIX: {{^}}+__device__ int red[256]
// FIX: {{^}}+__device__ int green[256]
// FIX: {{^}}+__device__ int blue[256]
// FIX: {{^}}+__device__ int common[256]
// FIX: {{^}}+__device__ int mostlyScattered[256]
__constant__ int red[256] = {1};
__constant__ int green[256] = {1};
__constant__ int blue[256] = {1};
__constant__ int common[256] = {1};
__constant__ int mostlyScattered[256] = {1};
__constant__ int mostlyUniform[256] = {1};
__constant__ int uniformElsewhere[256] = {1};
__constant__ int hoisted[256] = {1};
__constant__ int declaredTwice[256] = {1};
__constant__ int paired[256] = {1}, scale = 1;
#ifdef OTHER_BUILD
extern __constant__ int declaredTwice[256];
#endif

__global__ void oneLine(int *o) {
  const float sample = o[threadIdx.x];
  const int key = __float2int_rn(fabsf(sample));
  // CHECK: :[[@LINE+2]]:8: warning: this read of 'red' {{.*}}, like those of 'green' and 'blue', because
  // CHECK: :[[@LINE-3]]:24: note: the index starts to differ among lanes here
  *o = red[key] + green[key] + blue[key]; // finds divergent-lookup 1..32
}

__device__ int first(int i) { return common[i]; } // finds divergent-index 32
// CHECK: :[[@LINE+1]]:{{.*}} note: also read here, 32 ways: about 31 extra requests in each warp
__device__ int second(int i) { return common[i + 32]; }
__global__ void oneReason(int *o) {
  const int lane = threadIdx.x;
  *o = first(lane) + second(lane);
}

// CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}; declare it __device__,
__global__ void gains(int *o) { *o = mostlyScattered[0] + mostlyScattered[threadIdx.x]; } // finds divergent-index 32
__global__ void loses(int *o) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}; read a second copy in __device__ memory here,
  int sum = mostlyUniform[threadIdx.x] * o[0]; // finds divergent-index 32
  for (int k = 0; k < 100; ++k)
    sum = sum * 3 + mostlyUniform[k];
  *o = sum;
}
__global__ void scatters(int *o) { *o = uniformElsewhere[threadIdx.x]; } // finds divergent-index 32
__global__ void broadcasts(int *o) { *o = uniformElsewhere[7]; }
__global__ void keptInRegister(int *o, int n) { for (int k = 0; k < n; ++k) o[k] += hoisted[threadIdx.x]; } // finds divergent-index 32
__global__ void sharedKeyword(int *o) { *o = paired[threadIdx.x] * scale; } // finds divergent-index 32
__global__ void otherBuild(int *o) { *o = declaredTwice[threadIdx.x]; } // finds divergent-index 32
