// nvcc -arch=native bad.cu
// Lesson: One symbol for two objects
// Outcome: wrong
#include "../../lesson.h"

__constant__ float gain;

__global__ void amplify(float *answer) { *answer = 10 * gain; }

struct Amplifier {
  explicit Amplifier(float value) { cudaMemcpyToSymbol(gain, &value, sizeof value); }
  void run(float *answer) { amplify<<<1, 1>>>(answer); }
};

int main() {
  Amplifier quiet(3);
  Amplifier loud(5);
  float *answer = newAnswer();
  quiet.run(answer);
  return verdict(answer, 30);
}
