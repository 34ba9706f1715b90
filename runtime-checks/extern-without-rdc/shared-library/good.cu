// nvcc -arch=native -rdc=true -lib library.cu -o libgain.a
// nvcc -arch=native -rdc=true good.cu libgain.a -o a.out
// Outcome: right
#include "../../lesson.h"

extern __constant__ float gain;
void setGain(float value);

__global__ void amplify(float *answer) { *answer = 10 * gain; }

int main() {
  setGain(3);
  float *answer = newAnswer();
  amplify<<<1, 1>>>(answer);
  return verdict(answer, 30);
}
