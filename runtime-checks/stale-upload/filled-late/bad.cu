// nvcc -arch=native bad.cu
// Lesson: The table is filled after its upload
// Outcome: wrong
#include "../../lesson.h"

__constant__ float squares[4];

__global__ void last(float *answer) { *answer = squares[3]; }

int main() {
  float table[4] = {};
  cudaMemcpyToSymbol(squares, table, sizeof table);
  for (int k = 0; k < 4; ++k)
    table[k] = k * k;
  float *answer = newAnswer();
  last<<<1, 1>>>(answer);
  return verdict(answer, 9);
}
