// RUN: %verify %s
//--- app/kernels.cu
extern "C" { __constant__ float taps[4], scale, late; }
namespace hidden { __constant__ float bias; } // gap unproven
extern "C" __global__ void filter(float *o) { *o = taps[3] * scale + hidden::bias; }
extern "C" __global__ void early(float *o) { *o = late; }
//--- app/main.cpp
#include <cuda.h>
static CUmodule module;
static CUdeviceptr addressOf(const char *name) {
  CUdeviceptr address;
  size_t size;
  cuModuleGetGlobal(&address, &size, module, name);
  return address;
}
static void launch(const char *name) {
  CUfunction kernel;
  CUdeviceptr out;
  void *arguments[] = {&out};
  cuMemAlloc(&out, 4);
  cuModuleGetFunction(&kernel, module, name);
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr);
}
int main() {
  const float five[5] = {};
  const double wide = 1;
  cuModuleLoad(&module, "kernels.ptx");
  cuMemcpyHtoD(addressOf("taps"), five, sizeof five); // finds copy-size
  cuMemcpyHtoD(addressOf("taps") + 4, five, 3 * sizeof(float));
  cuMemcpyHtoD(addressOf("scale"), &wide, sizeof(float)); // finds copy-type
  addressOf("bias"); // finds string-symbol
  launch("filter");
  launch("early");
  cuMemcpyHtoD(addressOf("late"), five, sizeof(float)); // finds upload-order
}
