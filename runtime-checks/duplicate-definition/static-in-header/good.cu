// nvcc -arch=native good.cu setter.cu
// Outcome: right
#include "../../lesson.h"
#include "gain.cuh"

void amplifyOnDevice(float *answer);
void setGain(float value);

int main() {
  const float value = 3;
  setGain(value);
  float *answer = newAnswer();
  amplifyOnDevice(answer);
  return verdict(answer, 30);
}
