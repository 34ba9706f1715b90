// Lets a lesson that needs two GPUs run on one: each "device" is a context, which has its own copy
// of every symbol, as a device has.
#pragma once

#include <cuda.h>

inline cudaError_t setContext(int device) {
  static CUcontext contexts[2];
  if (!contexts[0]) {
    cudaSetDevice(0);
    cuCtxGetCurrent(&contexts[0]);
    cuCtxCreate(&contexts[1], nullptr, 0, 0);
  }
  return static_cast<cudaError_t>(cuCtxSetCurrent(contexts[device]));
}

#define cudaSetDevice setContext
