// RUN: %verify %s --min-ways=4
// RUN: %verify %s --min-ways=4 --cuda-path=%cuda12
//--- nvcc/a.cu
// flags: --extended-lambda -Xcompiler -fopenmp -arch=sm_80
#include <omp.h>
#if !defined(__NVCC__) || __CUDACC_VER_MAJOR__ < 12 || defined(__CUDA__) || !defined(_OPENMP)
#error not nvcc
#endif
extern const uint3 threadIdx;
static inline unsigned long long __rdtsc() { return time(nullptr); }
__constant__ signed char t[64] = {200};
__managed__ int pick;
inline int onlyOnHost() { return max(1, 2) + min(1.f, 2.) + rsqrtf(4); }
template <class T> __host__ __device__ T both(T x) { return x + onlyOnHost(); }
template <class F> bool isOnDevice(F) { return __nv_is_extended_device_lambda_closure_type(F); }

__global__ void copied(int *o) { auto id = threadIdx; *o = both(t[id.x]) + t[pick]; } // finds divergent-index 32
__global__ void spaced(int *o) { *o = t[threadIdx.y]; } // finds divergent-index 4
__global__ void lane(int *o) {
  unsigned id;
  asm("mov.u32 %0, %laneid;" : "=r"(id));
  __nv_atomic_add(o, t[id / 2], __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE); // finds divergent-index 16
}
struct Counter { int count; __device__ Counter() : count(0) {} };
__global__ void constructed(int *o) { __shared__ Counter counter; *o = t[counter.count + threadIdx.x % 4]; } // finds divergent-index 4
void describe(cudaKernelNodeParams &node) { node.gridDim = node.blockDim = 1; }
struct Stream { template <class T> Stream &operator<<(T); };
void launch(int *o) {
  spaced << <1, dim3(8, 8) >> >(o);
  spaced<< < 1, 32 >>>(o);
  Stream().operator<< <int>(isOnDevice([] __device__ {}));
}
//--- nested/a.cu
// flags: -rdc=true
__constant__ int t[64] = {1};
__global__ void child(int *o) { *o = t[threadIdx.x]; } // finds divergent-index 32
__global__ void parent(int *o) { cudaStream_t s; cudaStreamCreateWithFlags(&s, 1); child<<<1, 32, 0, s>>>(o); }
//--- sides/a.cu
__constant__ int t[64] = {1};
struct Table { __host__ __device__ int size() const; __device__ int at(int i) const; };
int Table::size() const { return 64; }
int Table::at(int i) const { return t[i % size()]; } // finds divergent-index 32
__global__ void use(int *o) { *o = Table().at(threadIdx.x); }
void launch(int *o) { use<<<1, Table().size()>>>(o); }
//--- own-names/a.cu
#include <x86intrin.h>
cudaTextureObject_t texture;
struct surface { int area; };
__constant__ unsigned long long start;
void upload() { auto now = __rdtsc(); cudaMemcpyToSymbol(&start, &now, 8); } // finds symbol-argument
//--- legacy/a.cu
// flags: -std=c++03
#include <sm_20_atomic_functions.h>
#include <sm_30_intrinsics.h>
#include <texture_fetch_functions.h>
texture<uchar4, 2, cudaReadModeNormalizedFloat> image;
texture<int> keys;
surface<void, 2> canvas;
__constant__ int t[64] = {1};
__global__ void old(int *o) {
  surf2Dwrite(tex2D(image, 0.f, 0.f).x, canvas, 0, 0);
  *o = __shfl(*o, 0) + __ballot(1) + t[tex1Dfetch(keys, threadIdx.x)]; // finds divergent-lookup 1..32
}
int bind(int *p, cudaArray *array, const cudaDeviceProp &properties) {
  image.filterMode = cudaFilterModeLinear;
  cudaBindTexture(0, keys, p, 4);
  cudaBindTextureToArray(image, array);
  cudaUnbindTexture(keys);
  cudaThreadSynchronize();
  return properties.clockRate + properties.deviceOverlap;
}
//--- passes/a.cu
// flags: -gencode arch=compute_80,code=sm_80
#define IS_NEW (__CUDA_ARCH__ >= 700)
__constant__ int t[64] = {1};
#ifdef __CUDA_ARCH__
__device__ int swapped(int x) { return x; }
#else
#define swapped(x) (x)
#endif
static const int onHost[] = {swapped(1)};
__global__ void branches(int *o) {
#if IS_NEW
  *o = t[threadIdx.x & 7]; // finds divergent-index 8
#else
  *o = t[threadIdx.x];
#endif
}
//--- broken/a.cu
// partial
#include <absent/library.h>
typedef absent_real real;
struct Lost { absent_t first; float second; };
__constant__ real unknown[4];
__constant__ Lost lost;
__constant__ float known[4];
template <class T> void upload(T *v) { cudaMemcpyToSymbol(&known, v, 4); } // finds symbol-argument
void guesses(double *d, real *r) {
  cudaMemcpyToSymbol(unknown, d, 32); // gap parse-error
  cudaMemcpyToSymbol(lost, d, 64); // gap parse-error
  cudaMemcpyToSymbol(known, r, 8 * sizeof(real));
  upload(d);
}
void recovered(int *v) {
  absent::Timer timer;
  ABSENT_CHECK(cudaMemcpyToSymbol("known", v, 4)); // finds string-symbol
}
