// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"
#include <mutex>
#include <thread>

__constant__ float gain;
std::mutex gainInUse;

__global__ void amplify(float *answer) { atomicAdd(answer, 10 * gain); }

void work(float value, float *answer) {
  const std::lock_guard<std::mutex> lock(gainInUse);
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
