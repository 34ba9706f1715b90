// nvcc -arch=native bad.cu
// Lesson: A helper that also runs on the host
// Outcome: wrong
#include "../../lesson.h"

__constant__ float gain;

__host__ __device__ float amplify(float signal) { return signal * gain; }

int main() {
  const float value = 3;
  cudaMemcpyToSymbol(gain, &value, sizeof value);
  const float answer = amplify(10);
  return verdict(&answer, 30);
}
