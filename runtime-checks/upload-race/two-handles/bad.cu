// nvcc -arch=native bad.cu
// Lesson: Handles with a stream each, and one symbol
// Outcome: wrong
#include "../../lesson.h"
#include <thread>

struct Amplifier {
  cudaStream_t stream;
  float gain;
};
__constant__ float gain;

__global__ void amplify(float *answer) { atomicAdd(answer, 10 * gain); }

// It waits for its own stream, which does not keep another handle's thread away.
void process(Amplifier *handle, float *answer) {
  cudaMemcpyToSymbolAsync(gain, &handle->gain, 4, 0, cudaMemcpyHostToDevice, handle->stream);
  // The pause makes the race always end the same way.
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  amplify<<<1, 1, 0, handle->stream>>>(answer);
  cudaStreamSynchronize(handle->stream);
}

int main() {
  float *answer = newAnswer();
  *answer = 0;
  Amplifier quiet{nullptr, 3}, loud{nullptr, 5};
  cudaStreamCreate(&quiet.stream);
  cudaStreamCreate(&loud.stream);
  std::thread first(process, &quiet, answer);
  std::thread second(process, &loud, answer);
  first.join();
  second.join();
  return verdict(answer, 80);
}
