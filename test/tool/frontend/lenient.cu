// What nvcc accepts and Clang would not. Each unit must parse whole.
// RUN: %verify %s
//--- constructors/a.cu
#include <utility>
struct Angle {
  float turns;
  __host__ __device__ Angle() {
#ifndef __CUDA_ARCH__
    turns = 0;
#endif
  }
};
__constant__ Angle angle;
__constant__ std::pair<int, int> range;
void upload(int *v) { cudaMemcpyToSymbol(range, v, 12); } // finds copy-size
//--- prototype/a.cu
template <int N> struct Grid { __device__ static int cells(); };
template <> int Grid<3>::cells() { return 27; }
__global__ void spread(int *o);
__constant__ int t[32] = {1};
__global__ void spread(int *o) { *o = t[threadIdx.x] + Grid<3>::cells(); } // finds divergent-index 32
//--- array/a.cu
__constant__ int t[4];
void upload(int n) {
  int zeros[n] = {0};
  cudaMemcpyToSymbol(&t, zeros, sizeof t); // finds symbol-argument
}
//--- guide/a.cu
template <class T> struct Box { __host__ Box(T) {} };
template <class T> __host__ Box(T) -> Box<T>;
__constant__ int c;
void upload(int *v) { cudaMemcpyToSymbol(&c, v, 4); } // finds symbol-argument
//--- asm/a.cu
__constant__ int t[32] = {1};
__global__ void add(int *o, int a) {
  asm volatile("add.s32 %0, %1, %2;" : "=r"(*o) : "r"(a) "r"(t[threadIdx.x])); // finds divergent-index 32
}
//--- windows/a.cu
static int strcpy_s(char *to, size_t, const char *from) { return !strcpy(to, from); }
struct __declspec(align(16)) Row { int cells[4]; };
__constant__ Row row;
void upload(char *text) {
  Row read;
  sscanf_s(text, "%d", read.cells);
  strcpy_s(text, 2, "a");
  cudaMemcpyToSymbol(&row, &read, sizeof read); // finds symbol-argument
}
//--- samples/a.cu
#include <helper_cuda.h>
#include "helper_math.h"
__constant__ float3 light; // finds never-uploaded
__constant__ float gain;
__global__ void shade(float3 *o) { *o += normalize(light * 2.f - make_float3(gain)) * dot(light, *o); }
int main() {
  const double wide = 1;
  checkCudaErrors(cudaMemcpyToSymbol(gain, &wide, sizeof wide)); // finds copy-type
  shade<<<1, 1>>>(nullptr);
  getLastCudaError("shade");
}
//--- narrowing/a.cu
#include <type_traits>
__constant__ int c;
template <int Flags> std::enable_if_t<Flags & 2> upload(int *v) { cudaMemcpyToSymbol(&c, v, 4); } // finds symbol-argument
template <int Flags> std::enable_if_t<!(Flags & 2)> upload(int *) {}
void both(int *v) { upload<2>(v), upload<1>(v); }
//--- braces/a.cu
__constant__ int t[32] = {1};
template <class T> struct Sum { T value; __device__ Sum() : value(0) {} };
template <class T> __global__ void add(T *o) { __shared__ Sum<T> sum; *o = sum.value + t[threadIdx.y]; } // finds divergent-index 32
void launch(int *o, int n) { add<<<{n, 1}, {1, (0, 32)}>>>(o); }
