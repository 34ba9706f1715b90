// nvcc -arch=native good.cu
// Outcome: right
#include "../../lesson.h"

struct Table {
  float weights[256];
};

__global__ void sum(const Table *table, int rounds, float *answer) {
  float total = 0;
  for (int round = 0; round < rounds; ++round)
    total += table->weights[(threadIdx.x + round) % 256];
  if (total > *answer)
    *answer = total;
}

int main() {
  Table table;
  for (float &weight : table.weights)
    weight = 1;
  Table *onDevice = nullptr;
  cudaMalloc(&onDevice, sizeof table);
  cudaMemcpy(onDevice, &table, sizeof table, cudaMemcpyHostToDevice);
  float *answer = newAnswer();
  timed([&] { sum<<<2048, 256>>>(onDevice, 1000, answer); });
  return verdict(answer, 1000);
}
