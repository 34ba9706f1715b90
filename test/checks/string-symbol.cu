// RUN: %verify %s
#include <cuda.h>
#include <string>
#define UPLOAD(name, v) cudaMemcpyToSymbol(#name, v, 4)
__constant__ int c;
void byName(const char *name, const int *v) { cudaMemcpyToSymbol(name, v, 4); }

void uploads(const int *v, void **address, CUmodule module, CUdeviceptr *pointer) {
  cudaMemcpyToSymbol("c", v, 4); // finds string-symbol
  cudaGetSymbolAddress(address, "missing"); // finds string-symbol
  UPLOAD(c, v); // finds string-symbol
  const char *name = "c";
  cudaMemcpyToSymbol(name, v, 4); // finds string-symbol
  byName("c", v); // finds string-symbol
  cuModuleGetGlobal(pointer, nullptr, module, "c");
}

__constant__ char greeting[6];
void text() { cudaMemcpyToSymbol(greeting, "hello", 6); }
