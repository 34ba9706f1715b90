// nvcc -arch=native bad.cu
// Lesson: An element for each thread
// Outcome: slow
#include "../../lesson.h"

__constant__ float weights[1024];

__global__ void sum(int rounds, float *answer) {
  float total = 0;
  for (int round = 0; round < rounds; ++round)
    total += weights[(threadIdx.x + round) % 256];
  if (total > *answer)
    *answer = total;
}

int main() {
  float ones[1024];
  for (float &one : ones)
    one = 1;
  cudaMemcpyToSymbol(weights, ones, sizeof ones);
  float *answer = newAnswer();
  timed([&] { sum<<<2048, 256>>>(1000, answer); });
  return verdict(answer, 1000);
}
