// nvcc -arch=native bad.cu
// Lesson: A word at an odd offset
// Outcome: cudaErrorMisalignedAddress
#include "../../lesson.h"

__constant__ __align__(4) unsigned char packet[16] = {9, 7, 0, 0, 0};

// Each record has a tag of one byte, and then a length of four.
__global__ void length(int record, float *answer) {
  const unsigned value = *reinterpret_cast<const unsigned *>(packet + 8 * record + 1);
  *answer = value;
}

int main() {
  float *answer = newAnswer();
  length<<<1, 1>>>(0, answer);
  return verdict(answer, 7);
}
