// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__global__ void wait() { takeTime(); }
__global__ void amplify(float gain, float *answer) { *answer = 10 * gain; }

// Its signature promises that calls on different streams are independent.
void amplifyAsync(float value, float *answer, cudaStream_t stream) {
  amplify<<<1, 1, 0, stream>>>(value, answer);
}

int main() {
  float *answers[2] = {newAnswer(), newAnswer()};
  cudaStream_t streams[2];
  for (cudaStream_t &stream : streams)
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  // Loading a kernel at its first launch would wait for the other stream.
  cudaFuncAttributes loaded;
  cudaFuncGetAttributes(&loaded, amplify);
  wait<<<1, 1, 0, streams[0]>>>();
  amplifyAsync(3, answers[0], streams[0]);
  amplifyAsync(5, answers[1], streams[1]);
  return verdict(answers[0], 30);
}
