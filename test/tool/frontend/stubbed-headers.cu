// RUN: %verify %s
// RUN: %unpack
// RUN: %exits 1 cuconst-lint --cuda-path=%cuda12 spared/a.cu needed/a.cu -- 2>&1 | grep "1 error, 1 warning; 2 units analysed"
// RUN: %exits 1 cuconst-lint --no-cache --verbose spared/a.cu -- 2>&1 | not grep 'parsed again'
//--- spared/a.cu
#include <curand_kernel.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
__constant__ float c[64] = {1};
struct Lookup : thrust::unary_function<int, float> {
  __device__ float operator()(int key) const { return c[key]; } // finds divergent-lookup 1..32
};
void run(int *keys, float *out) {
  static_assert(sizeof precalc_xorwow_matrix == 32 * 800 * 4);
  // Only other headers of Thrust include this one's.
  thrust::transform(thrust::device, keys, keys + 64, out, Lookup());
  thrust::transform(thrust::device, keys, keys + 64, keys, thrust::identity<int>());
}
//--- needed/a.cu
#include <thrust/reduce.h>
__constant__ float c[64] = {1};
namespace library { using namespace CUB_NS_QUALIFIER; }
void run(float *out, size_t bytes) { library::DeviceReduce::Sum(out, bytes, c, out, 4); } // finds host-address
//--- own-names/a.cu
#include <cuda_fp16.h>
#include <thrust/complex.h>
using namespace thrust;
#ifdef CUDART_INF_FP16
__constant__ float identity[4];
#endif
void upload(float *from) { cudaMemcpyToSymbol(identity, from, 32); } // finds copy-size
//--- own-names/b.cu
#include <thrust/version.h>
#if THRUST_VERSION >= 300000
namespace thrust { template <class A, class R> struct unary_function {}; }
struct Functor : thrust::unary_function<int, int> {};
#endif
__constant__ int unread;
//--- extrema/old.cu
#include <thrust/device_vector.h>
__constant__ float floorOfAll; // finds never-uploaded
__global__ void clamp(float *o) { *o = thrust::max(*o, floorOfAll); }
int main() { clamp<<<1, 1>>>(nullptr); }
//--- extrema/new.cu
#include <thrust/extrema.h>
__constant__ float ceiling = 1;
__global__ void limit(float *o) { *o = thrust::min(*o, ceiling); }
