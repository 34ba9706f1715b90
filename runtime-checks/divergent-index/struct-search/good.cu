// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

struct Station {
  int code;
  float height;
};
__device__ Station stations[1024];

__global__ void find(int code, int count, float *answer) {
  for (int i = threadIdx.x; i < count; i += 32)
    if (stations[i].code == code + blockIdx.x)
      *answer = stations[i].height;
}

int main() {
  Station list[1024];
  for (int i = 0; i < 1024; ++i)
    list[i] = {i, 0.5f * i};
  cudaMemcpyToSymbol(stations, list, sizeof list);
  float *answer = newAnswer();
  timed([&] { find<<<200000, 32>>>(1023, 1024, answer); });
  return verdict(answer, 511.5);
}
