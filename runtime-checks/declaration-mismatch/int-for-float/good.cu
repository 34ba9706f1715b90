// nvcc -arch=native good.cu kernel.cu -rdc=true
// Outcome: right
#include "../../lesson.h"

extern __constant__ float gain;

void amplifyOnDevice(float *answer);

int main() {
  const float value = 3;
  cudaMemcpyToSymbol(gain, &value, sizeof value);
  float *answer = newAnswer();
  amplifyOnDevice(answer);
  return verdict(answer, 30);
}
