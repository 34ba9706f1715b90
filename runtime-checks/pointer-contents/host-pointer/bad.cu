// nvcc -arch=native bad.cu
// Lesson: A host pointer inside a struct
// Outcome: cudaErrorIllegalAddress
#include "../../lesson.h"

struct Filter {
  int length;
  const float *taps;
};
__constant__ Filter filter;

__global__ void last(float *answer) { *answer = filter.taps[filter.length - 1]; }

int main() {
  const float values[4] = {1, 2, 3, 4};
  const Filter made{4, values};
  cudaMemcpyToSymbol(filter, &made, sizeof made);
  float *answer = newAnswer();
  last<<<1, 1>>>(answer);
  return verdict(answer, 4);
}
