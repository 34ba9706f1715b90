// nvcc -arch=native bad.cu -lcuda
// Lesson: Past the end, through the driver API
// Outcome: CUDA_ERROR_INVALID_VALUE
#include "../../lesson.h"
#include <cuda.h>

extern "C" {
__constant__ float taps[4];
}

__global__ void last(float *answer) { *answer = taps[3]; }

int main() {
  cudaFunction_t function;
  cudaGetFuncBySymbol(&function, (const void *)last);
  CUmodule module;
  cuFuncGetModule(&module, function);

  const float values[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  CUdeviceptr address;
  size_t size;
  cuModuleGetGlobal(&address, &size, module, "taps");
  if (const CUresult error = cuMemcpyHtoD(address, values, sizeof values)) {
    const char *name;
    cuGetErrorName(error, &name);
    return std::puts(name);
  }
  float *answer = newAnswer();
  last<<<1, 1>>>(answer);
  return verdict(answer, 4);
}
