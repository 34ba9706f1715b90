// Makes Clang read what nvcc reads. It comes before every CUDA unit, in the place of Clang's own
// __clang_cuda_runtime_wrapper.h, which it adapts.
#pragma once
#pragma clang system_header

// Clang's threadIdx and its kin are classes that cannot be copied or declared again.
#define threadIdx __clang_threadIdx
#define blockIdx __clang_blockIdx
#define blockDim __clang_blockDim
#define gridDim __clang_gridDim
#include <__clang_cuda_builtin_vars.h>
#undef threadIdx
#undef blockIdx
#undef blockDim
#undef gridDim
extern const __attribute__((device)) uint3 threadIdx, blockIdx;
extern const __attribute__((device)) dim3 blockDim, gridDim;

// The wrapper includes cuRAND's header only to suit it to those classes.
#define CURAND_MTGP32_KERNEL_H
// Its texture code is slow to parse and needs C++11, and nothing here is compiled.
#define __CLANG_CUDA_TEXTURE_INTRINSICS_H__
__attribute__((device)) void __nv_tex_surf_handler(const char *, ...);

#include <cuda.h>
#if CUDA_VERSION >= 13000
// Gives cudaDeviceProp back the members that CUDA 13 removed.
#define maxTexture1DMipmap                                                                         \
  maxTexture1DMipmap, clockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode,             \
      maxTexture1DLinear, memoryClockRate, singleToDoublePrecisionPerfRatio,                       \
      cooperativeMultiDeviceLaunch
#endif

// CUDA 13.2 defines this in crt/math_functions.h, and the wrapper reads only the .hpp that uses it.
#define _NV_RSQRT_SPECIFIER

#include <__clang_cuda_runtime_wrapper.h>

#undef CURAND_MTGP32_KERNEL_H
#undef maxTexture1DMipmap

// nvcc's own implicit headers bring these in.
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>

// The wrapper has declared what these hold, and code includes them for the sake of editors.
#define __SM_20_ATOMIC_FUNCTIONS_H__
#define __SM_32_ATOMIC_FUNCTIONS_H__
#define __SM_35_ATOMIC_FUNCTIONS_H__
#define __SM_60_ATOMIC_FUNCTIONS_H__
#define __SM_20_INTRINSICS_H__
#define __SM_30_INTRINSICS_H__
#define __SM_32_INTRINSICS_H__
#define __SM_35_INTRINSICS_H__
#define __SM_61_INTRINSICS_H__

// Clang ignores __managed__ in CUDA.
#undef __managed__
#define __managed__ __attribute__((device, annotate("cuconst-managed")))
// Under GCC this name is free for the user's own function.
#define __rdtsc __cuconst_rdtsc
template <int = 0> unsigned long long __rdtsc();

#define __CUCONST_MIN_MAX(R, A, B)                                                                 \
  __host__ R min(A, B);                                                                            \
  __host__ R max(A, B);
#define __CUCONST_MIN_MAX_OF(T)                                                                    \
  __CUCONST_MIN_MAX(T, T, T)                                                                       \
  __CUCONST_MIN_MAX(unsigned T, unsigned T, unsigned T)                                            \
  __CUCONST_MIN_MAX(unsigned T, unsigned T, T)                                                     \
  __CUCONST_MIN_MAX(unsigned T, T, unsigned T)
__CUCONST_MIN_MAX_OF(int)
__CUCONST_MIN_MAX_OF(long)
__CUCONST_MIN_MAX_OF(long long)
__CUCONST_MIN_MAX(float, float, float)
__CUCONST_MIN_MAX(double, double, double)
__CUCONST_MIN_MAX(double, float, double)
__CUCONST_MIN_MAX(double, double, float)
__host__ unsigned umin(unsigned, unsigned);
__host__ unsigned umax(unsigned, unsigned);
__host__ long long llmin(long long, long long);
__host__ long long llmax(long long, long long);
__host__ unsigned long long ullmin(unsigned long long, unsigned long long);
__host__ unsigned long long ullmax(unsigned long long, unsigned long long);

#define __nv_is_extended_device_lambda_closure_type(T) false
#define __nv_is_extended_host_device_lambda_closure_type(T) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(T) false

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
#define __CUCONST_ATOMIC(NAME)                                                                     \
  template <class T> __device__ void __nv_atomic_##NAME(T *, ...);                                 \
  template <class T> __device__ T __nv_atomic_fetch_##NAME(T *, ...);
__CUCONST_ATOMIC(add)
__CUCONST_ATOMIC(sub)
__CUCONST_ATOMIC(and)
__CUCONST_ATOMIC(or)
__CUCONST_ATOMIC(xor)
__CUCONST_ATOMIC(min)
__CUCONST_ATOMIC(max)
template <class T> __device__ T __nv_atomic_load_n(T *, ...);
template <class T> __device__ T __nv_atomic_exchange_n(T *, ...);
template <class T> __device__ void __nv_atomic_load(T *, ...);
template <class T> __device__ void __nv_atomic_store(T *, ...);
template <class T> __device__ void __nv_atomic_store_n(T *, ...);
template <class T> __device__ void __nv_atomic_exchange(T *, ...);
template <class T> __device__ bool __nv_atomic_compare_exchange(T *, ...);
template <class T> __device__ bool __nv_atomic_compare_exchange_n(T *, ...);
__device__ void __nv_atomic_thread_fence(int, int = 0);

// Intrinsics that Clang's headers lack.
template <class T> __device__ T __ldca(const T *);
template <class T> __device__ T __ldlu(const T *);
template <class T, class V> __device__ void __stcg(T *, V);
template <class T, class V> __device__ void __stcs(T *, V);
template <class T, class V> __device__ void __stwb(T *, V);
__device__ float2 atomicAdd(float2 *, float2);
__device__ float4 atomicAdd(float4 *, float4);
#define __CUCONST_PAIRS(ROUNDING)                                                                  \
  __device__ float2 __fadd2_##ROUNDING(float2, float2);                                            \
  __device__ float2 __fmul2_##ROUNDING(float2, float2);                                            \
  __device__ float2 __ffma2_##ROUNDING(float2, float2, float2);
__CUCONST_PAIRS(rn)
__CUCONST_PAIRS(rz)
__CUCONST_PAIRS(ru)
__CUCONST_PAIRS(rd)

#include "cuconst-legacy.h"
#include "cuconst-windows.h"
