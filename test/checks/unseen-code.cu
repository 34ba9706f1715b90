// Unseen code affects only what it can touch, and gives a gap there.
// RUN: %verify %s
//--- app/main.cu
#include <cstdio>
static __constant__ float late, handed, raced, fine;
#define KERNEL(name, value) __global__ void name(float *o) { *o = value; }
KERNEL(readLate, late) KERNEL(readHanded, handed) KERNEL(readRaced, raced) KERNEL(readFine, fine)
void libraryCall();
void libraryUpload(const void *symbol);
static double busy(double x) {
  for (int i = 0; i < 1000; ++i)
    for (int j = 0; j < 1000; ++j) x = x * 0.5 + i * j;
  return x;
}
int main() {
  const float one = 1, two = 2;
  libraryCall();
  readLate<<<1, 1>>>(nullptr);
  for (int i = 0; i < 50; ++i) printf("%f", busy(i));
  libraryCall();
  cudaMemcpyToSymbol(late, &one, 4); // finds upload-order

  libraryUpload(&handed); // gap unseen-code
  readHanded<<<1, 1>>>(nullptr);

  cudaMemcpyToSymbol(fine, &one, 4);
  libraryCall();
  readFine<<<1, 1>>>(nullptr);

  cudaStream_t a, b;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  cudaMemcpyToSymbolAsync(raced, &one, 4, 0, cudaMemcpyHostToDevice, a);
  readRaced<<<1, 1, 0, a>>>(nullptr);
  void libraryWait(cudaStream_t);
  libraryWait(a); // gap unseen-code
  cudaMemcpyToSymbolAsync(raced, &two, 4, 0, cudaMemcpyHostToDevice, b);
}
