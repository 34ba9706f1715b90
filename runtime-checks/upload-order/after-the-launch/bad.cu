// nvcc -arch=native bad.cu
// Lesson: The upload after the launch
// Outcome: wrong
#include "../../lesson.h"

__constant__ float gain;

__global__ void amplify(float *answer) { *answer = 10 * gain; }

int main() {
  const float value = 3;
  float *answer = newAnswer();
  amplify<<<1, 1>>>(answer);
  cudaMemcpyToSymbol(gain, &value, sizeof value);
  return verdict(answer, 30);
}
