// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__global__ void wait() { takeTime(); }
__global__ void amplify(float gain, float *answer) { *answer = 10 * gain; }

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
    wait<<<1, 1, 0, streams[i]>>>();
    amplify<<<1, 1, 0, streams[i]>>>(gains[i], answers[i]);
  }
  return verdict(answers[0], 30);
}
