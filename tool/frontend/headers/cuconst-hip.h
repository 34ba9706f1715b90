// Stands in for HIP's runtime headers. On NVIDIA's GPUs, HIP is CUDA under other names.
#pragma once
#pragma clang system_header

#include <cuda.h>
#include <cuda_runtime.h>

#define HIP_SYMBOL(symbol) symbol
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...)                               \
  kernel<<<grid, block, shared, stream>>>(__VA_ARGS__)

#include <cuconst-hip-twins.h>
