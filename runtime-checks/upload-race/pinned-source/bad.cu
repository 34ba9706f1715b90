// nvcc -arch=native bad.cu
// Lesson: A pinned source that is reused early
// Outcome: wrong
#include "../../lesson.h"

__constant__ float gain;

__global__ void amplify(float *answer) { *answer = 10 * gain; }
__global__ void wait() { takeTime(); }

int main() {
  float *answer = newAnswer();
  float *pinned = nullptr;
  cudaMallocHost(&pinned, sizeof(float));
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  // Loading the symbol at its first use would wait for the stream.
  size_t size = 0;
  cudaGetSymbolSize(&size, gain);
  wait<<<1, 1, 0, stream>>>();
  *pinned = 3;
  cudaMemcpyToSymbolAsync(gain, pinned, sizeof(float), 0, cudaMemcpyHostToDevice, stream);
  *pinned = 5;
  amplify<<<1, 1, 0, stream>>>(answer);
  // For the next launch.
  cudaMemcpyToSymbolAsync(gain, pinned, sizeof(float), 0, cudaMemcpyHostToDevice, stream);
  return verdict(answer, 30);
}
