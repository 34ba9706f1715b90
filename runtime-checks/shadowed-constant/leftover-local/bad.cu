// nvcc -arch=native bad.cu
// Lesson: A leftover local
// Outcome: wrong
#include "../../lesson.h"

__constant__ float gain;

__global__ void amplify(float *answer) {
  const float gain = 1;
  *answer = 10 * gain;
}

int main() {
  const float value = 3;
  cudaMemcpyToSymbol(gain, &value, sizeof value);
  float *answer = newAnswer();
  amplify<<<1, 1>>>(answer);
  return verdict(answer, 30);
}
