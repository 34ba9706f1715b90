// nvcc -arch=native good.cu loud-private.cu -static-global-template-stub=false
// Outcome: right
#include "../../lesson.h"
#include "private.cuh"

void amplifyLoudly(float *answer);

int main() {
  const float value = 3;
  cudaMemcpyToSymbol(gain, &value, sizeof value);
  float *answer = newAnswer();
  *answer = 0;
  amplify<<<1, 1>>>(answer);
  amplifyLoudly(answer);
  return verdict(answer, 80);
}
