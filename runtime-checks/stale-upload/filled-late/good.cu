// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__constant__ float squares[4];

__global__ void last(float *answer) { *answer = squares[3]; }

int main() {
  float table[4] = {};
  for (int k = 0; k < 4; ++k)
    table[k] = k * k;
  cudaMemcpyToSymbol(squares, table, sizeof table);
  float *answer = newAnswer();
  last<<<1, 1>>>(answer);
  return verdict(answer, 9);
}
