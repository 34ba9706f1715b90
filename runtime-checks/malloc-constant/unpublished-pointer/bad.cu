// nvcc -arch=native bad.cu
// Lesson: cudaMalloc into a constant pointer
// Outcome: cudaErrorIllegalAddress
#include "../../lesson.h"

__constant__ float *samples;

__global__ void last(float *answer) { *answer = samples[3]; }

int main() {
  const float values[4] = {1, 2, 3, 4};
  cudaMalloc(&samples, sizeof values);
  cudaMemcpy(samples, values, sizeof values, cudaMemcpyHostToDevice);
  float *answer = newAnswer();
  last<<<1, 1>>>(answer);
  return verdict(answer, 4);
}
