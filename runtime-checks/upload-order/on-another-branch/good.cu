// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__constant__ float gain;

__global__ void amplify(float *answer) { *answer = 10 * gain; }

int main(int argc, char **) {
  float value = 3;
  if (argc > 1)
    value = 5;
  cudaMemcpyToSymbol(gain, &value, sizeof value);
  float *answer = newAnswer();
  amplify<<<1, 1>>>(answer);
  return verdict(answer, 10 * value);
}
