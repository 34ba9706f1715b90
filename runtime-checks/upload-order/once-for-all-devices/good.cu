// nvcc -arch=native good.cu
// Outcome: right
// Needs: 2 GPUs
#include "../../lesson.h"

__constant__ float gain;

__global__ void amplify(float *answer) { *answer = 10 * gain; }

float *amplifyOn(int device) {
  cudaSetDevice(device);
  static bool isUploaded[2] = {};
  if (!isUploaded[device]) {
    const float value = 3;
    cudaMemcpyToSymbol(gain, &value, sizeof value);
    isUploaded[device] = true;
  }
  float *answer = newAnswer();
  amplify<<<1, 1>>>(answer);
  return answer;
}

int main() {
  amplifyOn(0);
  return verdict(amplifyOn(1), 30);
}
