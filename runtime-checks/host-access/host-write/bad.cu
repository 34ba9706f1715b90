// nvcc -arch=native bad.cu
// Lesson: A write on the host
// Outcome: wrong
#include "../../lesson.h"

__constant__ float weights[4];

__global__ void last(float *answer) { *answer = weights[3]; }

int main() {
  for (int i = 0; i < 4; ++i)
    weights[i] = i + 1;
  float *answer = newAnswer();
  last<<<1, 1>>>(answer);
  return verdict(answer, 4);
}
