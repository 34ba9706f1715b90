// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__global__ void amplify(float gain, float *answer) { *answer = 10 * gain; }

struct Amplifier {
  explicit Amplifier(float value) : gain(value) {}
  void run(float *answer) { amplify<<<1, 1>>>(gain, answer); }
  float gain;
};

int main() {
  Amplifier quiet(3);
  Amplifier loud(5);
  float *answer = newAnswer();
  quiet.run(answer);
  return verdict(answer, 30);
}
