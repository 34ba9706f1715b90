// RUN: %verify %s
#include <cstdint>
#include <vector>
__constant__ float reals[8], one;
__constant__ float4 quads[2];
__constant__ uint16_t halves[8];
__constant__ uint32_t words[8];

void uploads(const double *d, const float *f, const uint8_t *bytes, const int *ints, const std::vector<double> &v, int n) {
  uint32_t lengths[8] = {};
  uint64_t state[4] = {};
  cudaMemcpyToSymbol(reals, d, sizeof reals); // finds copy-type
  cudaMemcpyToSymbol(one, d, sizeof one); // finds copy-type
  cudaMemcpyToSymbol(reals, v.data(), n * sizeof(double)); // finds copy-type
  cudaMemcpyToSymbol(reals, ints, sizeof reals); // finds copy-type
  cudaMemcpyToSymbol(halves, lengths, n * sizeof(uint32_t)); // finds copy-type
  cudaMemcpyToSymbol(quads, f, sizeof quads);
  cudaMemcpyToSymbol(words, bytes, sizeof words);
  cudaMemcpyToSymbol(words, ints, sizeof words);
  cudaMemcpyToSymbol(words, state, sizeof state);
}
