// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__constant__ float wind[2];
float windOnHost[2];

__global__ void drift(float *answer) { *answer = 10 * wind[0] + wind[1]; }

void computeWind(int step) {
  windOnHost[0] = step;
  windOnHost[1] = 5;
}

void uploadWind() { cudaMemcpyToSymbol(wind, windOnHost, sizeof wind); }

int main() {
  computeWind(0);
  uploadWind();
  float *answer = newAnswer();
  for (int step = 1; step <= 3; ++step) {
    computeWind(step);
    uploadWind();
    drift<<<1, 1>>>(answer);
  }
  return verdict(answer, 35);
}
