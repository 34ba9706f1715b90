// RUN: %verify %s
#include <array>
#include <memory>
#include <vector>
__constant__ float arr[4];
__constant__ const float *pointer;
__constant__ unsigned long long address;

void uploads(const float *p, std::vector<float> v, std::array<float, 4> a, std::unique_ptr<float[]> owned, float decayed[4]) {
  float plain[4] = {};
  cudaMemcpyToSymbol(arr, &p, sizeof arr); // finds copy-source
  cudaMemcpyToSymbol(arr, &v, sizeof arr); // finds copy-source
  cudaMemcpyToSymbol(arr, &owned, sizeof arr); // finds copy-source
  cudaMemcpyToSymbol(arr, &decayed, sizeof arr); // finds copy-source
  cudaMemcpyToSymbol(arr, &v[0], sizeof arr);
  cudaMemcpyToSymbol(arr, &a, sizeof arr);
  cudaMemcpyToSymbol(arr, &plain, sizeof arr);
  cudaMemcpyToSymbol(pointer, &p, sizeof p);
  cudaMemcpyToSymbol(address, &p, sizeof p);
}
