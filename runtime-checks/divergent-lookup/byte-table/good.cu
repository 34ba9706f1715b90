// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__device__ unsigned char substitute[256];

__global__ void encipher(const unsigned char *text, int rounds, float *answer) {
  unsigned char letter = text[threadIdx.x];
  for (int round = 0; round < rounds; ++round)
    letter = substitute[letter];
  if (letter == 0)
    *answer = threadIdx.x;
}

int main() {
  unsigned char next[256];
  for (int i = 0; i < 256; ++i)
    next[i] = i + 1;
  cudaMemcpyToSymbol(substitute, next, sizeof next);
  unsigned char *text = nullptr;
  cudaMalloc(&text, sizeof next);
  cudaMemcpy(text, next, sizeof next, cudaMemcpyHostToDevice);
  float *answer = newAnswer();
  timed([&] { encipher<<<2048, 256>>>(text, 1024, answer); });
  return verdict(answer, 255);
}
