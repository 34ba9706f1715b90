// nvcc -arch=native good.cu cosine.cu -rdc=true
// Outcome: right
#include "../../lesson.h"

__device__ float sines[10000] = {1};

__device__ float cosine(int i);

__global__ void sum(int i, float *answer) { *answer = sines[i] + cosine(i); }

int main() {
  float *answer = newAnswer();
  sum<<<1, 1>>>(0, answer);
  return verdict(answer, 3);
}
