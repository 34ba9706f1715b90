// nvcc -arch=native good.cu -lnvrtc
// Outcome: right
#include "../../lesson.h"
#include <nvrtc.h>
#include <vector>

const char *source = R"(
__constant__ float factors[4] = {1, 2, 3, 4};

extern "C" __global__ void multiply(float *answer) {
  float product = 1;
  for (int k = 0; k < 4; ++k)
    product *= factors[k];
  *answer = product;
}
)";

int main() {
  nvrtcProgram program;
  nvrtcCreateProgram(&program, source, "multiply.cu", 0, nullptr, nullptr);
  nvrtcCompileProgram(program, 0, nullptr);
  size_t size = 0;
  nvrtcGetPTXSize(program, &size);
  std::vector<char> ptx(size);
  nvrtcGetPTX(program, ptx.data());

  cudaLibrary_t library;
  cudaKernel_t multiply;
  cudaLibraryLoadData(&library, ptx.data(), nullptr, nullptr, 0, nullptr, nullptr, 0);
  cudaLibraryGetKernel(&multiply, library, "multiply");
  float *answer = newAnswer();
  void *arguments[] = {&answer};
  cudaLaunchKernel(multiply, 1, 1, arguments);
  return verdict(answer, 24);
}
