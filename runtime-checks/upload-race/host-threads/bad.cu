// nvcc -arch=native bad.cu
// Lesson: One symbol for two host threads
// Outcome: wrong
#include "../../lesson.h"
#include <thread>

__constant__ float gain;

__global__ void amplify(float *answer) { atomicAdd(answer, 10 * gain); }

void work(float value, float *answer) {
  cudaMemcpyToSymbol(gain, &value, sizeof value);
  // The pause makes the race always end the same way.
  std::this_thread::sleep_for(std::chrono::milliseconds(500));
  amplify<<<1, 1>>>(answer);
  cudaDeviceSynchronize();
}

int main() {
  float *answer = newAnswer();
  *answer = 0;
  std::thread quiet(work, 3.0f, answer);
  std::thread loud(work, 5.0f, answer);
  quiet.join();
  loud.join();
  return verdict(answer, 80);
}
