// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

__constant__ __align__(4) unsigned char packet[16] = {9, 7, 0, 0, 0};

// Each record has a tag of one byte, and then a length of four.
__global__ void length(int record, float *answer) {
  unsigned value;
  memcpy(&value, packet + 8 * record + 1, sizeof value);
  *answer = value;
}

int main() {
  float *answer = newAnswer();
  length<<<1, 1>>>(0, answer);
  return verdict(answer, 7);
}
