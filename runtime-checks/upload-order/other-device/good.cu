// nvcc -arch=native good.cu
// Outcome: right
// Needs: 2 GPUs
#include "../../lesson.h"

__constant__ float gain;

__global__ void amplify(float *answer) { *answer = 10 * gain; }

int main() {
  const float value = 3;
  cudaSetDevice(1);
  cudaMemcpyToSymbol(gain, &value, sizeof value);
  float *answer = newAnswer();
  amplify<<<1, 1>>>(answer);
  return verdict(answer, 30);
}
