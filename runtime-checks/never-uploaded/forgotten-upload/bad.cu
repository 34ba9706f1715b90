// nvcc -arch=native bad.cu
// Lesson: A forgotten upload
// Outcome: wrong
#include "../../lesson.h"

__constant__ float gain;

__global__ void amplify(float *answer) { *answer = 10 * gain; }

int main() {
  float *answer = newAnswer();
  amplify<<<1, 1>>>(answer);
  return verdict(answer, 30);
}
