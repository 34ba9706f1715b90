// nvcc -arch=native good.cu -lcuda
// Outcome: right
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
  if (const CUresult error = cuMemcpyHtoD(address, values, size)) {
    const char *name;
    cuGetErrorName(error, &name);
    return std::puts(name);
  }
  float *answer = newAnswer();
  last<<<1, 1>>>(answer);
  return verdict(answer, 4);
}
