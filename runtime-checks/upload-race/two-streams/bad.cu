// nvcc -arch=native bad.cu
// Lesson: One symbol for two streams
// Outcome: wrong
#include "../../lesson.h"

__constant__ float gain;

__global__ void wait() { takeTime(); }
__global__ void amplify(float *answer) { *answer = 10 * gain; }

int main() {
  const float gains[2] = {3, 5};
  float *answers[2] = {newAnswer(), newAnswer()};
  cudaStream_t streams[2];
  for (cudaStream_t &stream : streams)
    cudaStreamCreate(&stream);
  // Loading a kernel at its first launch would wait for the other stream.
  cudaFuncAttributes loaded;
  cudaFuncGetAttributes(&loaded, amplify);
  for (int i = 0; i < 2; ++i) {
    cudaMemcpyToSymbolAsync(gain, &gains[i], sizeof(float), 0, cudaMemcpyHostToDevice, streams[i]);
    wait<<<1, 1, 0, streams[i]>>>();
    amplify<<<1, 1, 0, streams[i]>>>(answers[i]);
  }
  return verdict(answers[0], 30);
}
