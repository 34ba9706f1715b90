// RUN: %verify %s
//--- header/c.cuh
static __constant__ int c; // finds duplicate-definition
static __constant__ int own, unread, preset = 3;
//--- header/main.cu
#include "c.cuh"
void run(int v);
__global__ void mine(int *o) { *o = own; }
int main() {
  int v = 1;
  cudaMemcpyToSymbol(c, &v, 4);
  cudaMemcpyToSymbol(own, &v, 4);
  cudaMemcpyToSymbol(unread, &v, 4);
  mine<<<1, 1>>>(nullptr);
  run(v);
}
//--- header/kernel.cu
#include "c.cuh"
__global__ void use(int *o) { *o = c + own + preset; }
void run(int v) { cudaMemcpyToSymbol(own, &v, 4); use<<<1, 1>>>(nullptr); }
//--- link/a.cu
// flags: -rdc=true
__constant__ int twice;
inline __constant__ int merged;
//--- link/b.cu
// flags: -rdc=true
__constant__ int twice; // finds duplicate-definition
inline __constant__ int merged;
//--- another-program/main.cu
// flags: -rdc=true
__constant__ float twice = 1;
int main() {}
