// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__constant__ float gain;

__global__ void amplify(float *answer) { *answer = 10 * gain; }

int main() {
  const float value = 3;
  float *answer = newAnswer();
  cudaMemcpyToSymbol(gain, &value, sizeof value);
  amplify<<<1, 1>>>(answer);
  return verdict(answer, 30);
}
