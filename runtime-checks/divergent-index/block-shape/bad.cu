// nvcc -arch=native bad.cu
// Lesson: A row for each thread, in a narrow block
// Outcome: slow
#include "../../lesson.h"

__constant__ float weights[1024];

// A warp is 32 threads in a row of the block, and wraps around where the rows are shorter.
__global__ void sum(int rounds, float *answer) {
  float total = 0;
  for (int round = 0; round < rounds; ++round)
    total += weights[threadIdx.y + round % 256];
  if (total > *answer)
    *answer = total;
}

int main() {
  float ones[1024];
  for (float &one : ones)
    one = 1;
  cudaMemcpyToSymbol(weights, ones, sizeof ones);
  float *answer = newAnswer();
  timed([&] { sum<<<2048, dim3(4, 64)>>>(1000, answer); });
  return verdict(answer, 1000);
}
