// RUN: %verify %s
#include <array>
#include <vector>
constexpr int N = 16;
__constant__ float arr[N];
__constant__ char bytes[N];
template <class T> void upload(const void *symbol, const T *from, size_t count) { cudaMemcpyToSymbol(symbol, from, count * sizeof(T)); }

void uploads(const float *p, const std::vector<float> &vector, const std::vector<char> &text, size_t size, int n) {
  float few[4] = {}, all[N] = {};
  cudaMemcpyToSymbol(arr, p, 17 * sizeof(float)); // finds copy-size
  cudaMemcpyToSymbol(arr, p, sizeof arr, 4); // finds copy-size
  cudaMemcpyToSymbol(arr, few, sizeof arr); // finds copy-size
  cudaMemcpyFromSymbol(few, arr, sizeof arr); // finds copy-size
  cudaMemcpyToSymbol(arr, p, sizeof p); // finds copy-size
  cudaMemcpyToSymbol(arr, all, N); // finds copy-size
  cudaMemcpyToSymbol(arr, vector.data(), vector.size()); // finds copy-size
  cudaMemcpyToSymbol(arr, all, sizeof all / sizeof all[0]); // finds copy-size
  cudaMemcpyToSymbol(arr, p, 0); // finds copy-size
  upload(arr, p, 20); // finds copy-size

  upload(arr, p, N);
  cudaMemcpyToSymbol(arr, few, sizeof few, 48);
  cudaMemcpyToSymbol(arr, all, 8);
  cudaMemcpyToSymbol(arr, p, size);
  cudaMemcpyToSymbol(arr, p, n * sizeof(float));
  cudaMemcpyToSymbol(bytes, text.data(), text.size()); // gap unproven
  if (N > 100)
    cudaMemcpyToSymbol(arr, p, 400);
}

void containers(bool flag) {
  std::vector<float> many(N + 1), few{1, 2}, grown(2), either(2);
  for (float &each : many)
    each = 1;
  cudaMemcpyToSymbol(arr, many.data(), many.size() * sizeof(float)); // finds copy-size
  cudaMemcpyToSymbol(arr, few.data(), sizeof arr); // finds copy-size
  cudaMemcpyToSymbol(arr, many.data(), sizeof many); // finds copy-size
  grown.insert(grown.end(), N, 1);
  if (flag)
    either.resize(N);
  cudaMemcpyToSymbol(arr, grown.data(), sizeof arr);
  cudaMemcpyToSymbol(arr, either.data(), sizeof arr);
}
