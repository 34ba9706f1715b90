// nvcc -arch=native bad.cu -D__HIP_PLATFORM_NVIDIA__
// Lesson: Past the end, in HIP on NVIDIA's back end
// Outcome: cudaErrorInvalidValue
// Needs: HIP's headers
#include "../../lesson.h"
#include <hip/hip_runtime.h>

__constant__ float taps[4];

__global__ void last(float *answer) { *answer = taps[3]; }

int main() {
  const float values[8] = {1, 2, 3, 4, 5, 6, 7, 8};
  hipMemcpyToSymbol(HIP_SYMBOL(taps), values, sizeof values);
  float *answer = newAnswer();
  hipLaunchKernelGGL(last, 1, 1, 0, 0, answer);
  return verdict(answer, 4);
}
