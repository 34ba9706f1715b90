// nvcc -arch=native bad.cu
// Lesson: The second part comes too late
// Outcome: wrong
#include "../../lesson.h"

__constant__ float line[2];

__global__ void evaluate(float *answer) { *answer = 10 * line[0] + line[1]; }

void setSlope(float slope) { cudaMemcpyToSymbol(line, &slope, sizeof slope); }
void setBias(float bias) { cudaMemcpyToSymbol(line, &bias, sizeof bias, sizeof(float)); }

int main() {
  float *answer = newAnswer();
  setSlope(3);
  evaluate<<<1, 1>>>(answer);
  setBias(5);
  return verdict(answer, 35);
}
