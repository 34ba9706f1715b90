// nvcc -arch=native bad.cu
// Lesson: The symbol as a kernel argument
// Outcome: cudaErrorIllegalAddress
#include "../../lesson.h"

__constant__ float weights[4] = {1, 2, 3, 4};

__global__ void last(const float *values, float *answer) { *answer = values[3]; }

int main() {
  float *answer = newAnswer();
  last<<<1, 1>>>(weights, answer);
  return verdict(answer, 4);
}
