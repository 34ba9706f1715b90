// Stands in for HIP's runtime headers. On NVIDIA's GPUs, HIP is CUDA under other names.
#pragma once
#pragma clang system_header

#include <cuda.h>
#include <cuda_runtime.h>

#define HIP_SYMBOL(symbol) (&symbol)
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...)                               \
  kernel<<<grid, block, shared, stream>>>(__VA_ARGS__)

// That back end takes a symbol's address. AMD's also takes the variable, which the templates allow.
#define CUCONST_HIP_SYMBOL_CALLS(Symbol, head)                                                     \
  head cudaError_t hipMemcpyToSymbol(Symbol, const void *, size_t, size_t = 0,                     \
                                     cudaMemcpyKind = cudaMemcpyHostToDevice);                     \
  head cudaError_t hipMemcpyToSymbolAsync(Symbol, const void *, size_t, size_t = 0,                \
                                          cudaMemcpyKind = cudaMemcpyHostToDevice,                 \
                                          cudaStream_t = 0);                                       \
  head cudaError_t hipMemcpyFromSymbol(void *, Symbol, size_t, size_t = 0,                         \
                                       cudaMemcpyKind = cudaMemcpyDeviceToHost);                   \
  head cudaError_t hipMemcpyFromSymbolAsync(void *, Symbol, size_t, size_t = 0,                    \
                                            cudaMemcpyKind = cudaMemcpyDeviceToHost,               \
                                            cudaStream_t = 0);                                     \
  head cudaError_t hipGetSymbolAddress(void **, Symbol);                                           \
  head cudaError_t hipGetSymbolSize(size_t *, Symbol);

#ifdef __cplusplus
CUCONST_HIP_SYMBOL_CALLS(const void *, )
template <class T> struct CuconstHipVariable {
  typedef T Type;
};
template <class T> struct CuconstHipVariable<T *> {};
#define CUCONST_HIP_TEMPLATE template <class T, class = typename CuconstHipVariable<T>::Type>
CUCONST_HIP_SYMBOL_CALLS(const T &, CUCONST_HIP_TEMPLATE)
cudaError_t hipMemcpyWithStream(void *, const void *, size_t, cudaMemcpyKind, cudaStream_t);
#endif

#include <cuconst-hip-twins.h>
