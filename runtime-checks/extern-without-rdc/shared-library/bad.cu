// nvcc -arch=native -rdc=true -Xcompiler -fPIC -shared library.cu -o libgain.so
// nvcc -arch=native -rdc=true bad.cu ./libgain.so -o a.out
// Lesson: The definition is in a shared library
// Outcome: no program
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
