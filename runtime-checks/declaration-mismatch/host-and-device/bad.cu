// nvcc -arch=native bad.cu
// Lesson: A layout that depends on __CUDA_ARCH__
// Outcome: wrong
#include "../../lesson.h"

struct Settings {
#ifndef __CUDA_ARCH__
  int hostOnly;
#endif
  float gain;
};
__constant__ Settings settings[2];

__global__ void amplify(float *answer) { *answer = 10 * settings[0].gain; }

int main() {
  Settings made{};
  made.gain = 3;
  cudaMemcpyToSymbol(settings, &made, sizeof made);
  float *answer = newAnswer();
  amplify<<<1, 1>>>(answer);
  return verdict(answer, 30);
}
