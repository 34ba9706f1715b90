// nvcc -arch=native bad.cu
// Lesson: Half of a double
// Outcome: wrong
#include "../../lesson.h"

__constant__ double gain;

__global__ void amplify(float *answer) { *answer = 10 * gain; }

int main() {
  const double value = 3;
  cudaMemcpyToSymbol(gain, &value, sizeof(float));
  float *answer = newAnswer();
  amplify<<<1, 1>>>(answer);
  return verdict(answer, 30);
}
