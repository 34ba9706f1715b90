// nvcc -arch=native bad.cu
// Lesson: Too much in one file
// Outcome: no program
#include "../../lesson.h"

__constant__ float sines[10000] = {1};
__constant__ float cosines[10000] = {2};

__global__ void sum(int i, float *answer) { *answer = sines[i] + cosines[i]; }

int main() {
  float *answer = newAnswer();
  sum<<<1, 1>>>(0, answer);
  return verdict(answer, 3);
}
