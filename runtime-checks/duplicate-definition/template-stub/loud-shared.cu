#include "shared.cuh"

void amplifyLoudly(float *answer) {
  const float value = 5;
  cudaMemcpyToSymbol(gain, &value, sizeof value);
  amplify<<<1, 1>>>(answer);
}
