// RUN: %verify %s
//--- app/upload.cpp
#include <cuda_runtime.h>
void upload(const void *symbol, const void *from, size_t bytes) { cudaMemcpyToSymbol(symbol, from, bytes); }
void copy(void *to, const void *from) { cudaMemcpy(to, from, 4, cudaMemcpyHostToDevice); }
//--- app/plain.c
#include <cuda_runtime_api.h>
void named(const int *v) { cudaMemcpyToSymbol("arr", v, 4, 0, cudaMemcpyHostToDevice); } // finds string-symbol
//--- app/main.cu
void upload(const void *symbol, const void *from, size_t bytes);
void copy(void *to, const void *from);
void unseen(const void *symbol);
__constant__ int arr[4];
int main() {
  int v[8] = {};
  upload(arr, v, 16);
  upload(&arr[1], v, 4); // finds symbol-argument
  upload(arr, v, 32); // finds copy-size
  copy(arr, v); // finds host-address
  unseen(arr + 1); // gap unseen-code
}
