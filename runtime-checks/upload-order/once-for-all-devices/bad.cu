// nvcc -arch=native bad.cu
// Lesson: One flag for all devices
// Outcome: wrong
// Needs: 2 GPUs
#include "../../lesson.h"

__constant__ float gain;

__global__ void amplify(float *answer) { *answer = 10 * gain; }

float *amplifyOn(int device) {
  cudaSetDevice(device);
  static bool isUploaded = false;
  if (!isUploaded) {
    const float value = 3;
    cudaMemcpyToSymbol(gain, &value, sizeof value);
    isUploaded = true;
  }
  float *answer = newAnswer();
  amplify<<<1, 1>>>(answer);
  return answer;
}

int main() {
  amplifyOn(0);
  return verdict(amplifyOn(1), 30);
}
