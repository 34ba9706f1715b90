// nvcc -arch=native bad.cu
// Lesson: A write through a pointer
// Outcome: cudaErrorLaunchFailure
#include "../../lesson.h"

__constant__ float weights[4] = {1, 2, 3, 4};

__device__ void twice(float *value) { *value *= 2; }

__global__ void update(float *answer) {
  twice(&weights[3]);
  *answer = weights[3];
}

int main() {
  float *answer = newAnswer();
  update<<<1, 1>>>(answer);
  return verdict(answer, 8);
}
