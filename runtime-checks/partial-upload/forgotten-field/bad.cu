// nvcc -arch=native bad.cu
// Lesson: A field that the host never fills
// Outcome: wrong
#include "../../lesson.h"

struct Line {
  float slope, offset;
};
__constant__ Line line;

__global__ void evaluate(float *answer) { *answer = 10 * line.slope + line.offset; }

int main() {
  Line value;
  value.slope = 3;
  cudaMemcpyToSymbol(line, &value, sizeof value);
  float *answer = newAnswer();
  evaluate<<<1, 1>>>(answer);
  return verdict(answer, 35);
}
