// RUN: %verify %s --checks=unused-constant
//--- app/tables.cuh
static __constant__ float forOthers[4];
//--- app/main.cu
#include "tables.cuh"
__constant__ float idle[100]; // finds unused-constant
__constant__ float ignored;   // finds unused-constant
__constant__ float used, downloaded, fetched;
__global__ void use(float *o) { *o = used; }
int main() {
  float value = 1;
  void *address;
  cudaMemcpyToSymbol(ignored, &value, sizeof value);
  cudaMemcpyToSymbol(used, &value, sizeof value);
  cudaMemcpyFromSymbol(&value, downloaded, sizeof value);
  cudaGetSymbolAddress(&address, fetched);
  use<<<1, 1>>>(nullptr);
}
