// nvcc -arch=native bad.cu
// Lesson: A const symbol with a default
// Outcome: wrong
#include "../../lesson.h"

__constant__ const float gain = 1;

__global__ void amplify(float *answer) { *answer = 10 * gain; }

int main() {
  const float value = 3;
  cudaMemcpyToSymbol(gain, &value, sizeof value);
  float *answer = newAnswer();
  amplify<<<1, 1>>>(answer);
  return verdict(answer, 30);
}
