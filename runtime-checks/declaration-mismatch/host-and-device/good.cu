// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

struct Settings {
  int hostOnly;
  float gain;
};
__constant__ Settings settings[2];

__global__ void amplify(float *answer) { *answer = 10 * settings[0].gain; }

int main() {
  Settings made{};
  made.gain = 3;
  cudaMemcpyToSymbol(settings, &made, sizeof made);
  float *answer = newAnswer();
  amplify<<<1, 1>>>(answer);
  return verdict(answer, 30);
}
