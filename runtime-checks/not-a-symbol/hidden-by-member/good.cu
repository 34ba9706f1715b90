// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__constant__ float gain;

__global__ void amplify(float *answer) { *answer = 10 * gain; }

struct Amplifier {
  float gain = 3;
  void upload() { cudaMemcpyToSymbol(::gain, &gain, sizeof gain); }
};

int main() {
  Amplifier().upload();
  float *answer = newAnswer();
  amplify<<<1, 1>>>(answer);
  return verdict(answer, 30);
}
