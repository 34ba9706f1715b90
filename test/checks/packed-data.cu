// RUN: %verify %s
// How kernels use a symbol's bytes decides whether an upload of another type is wrong.
#include <cstring>
__constant__ int words[4], bits[4], punned[4], numbers[4], pieces[4];
__constant__ int2 halves;
struct Job { const char *name; const float *data; };
__constant__ Job named, filled;

__global__ void unpack(float *out) {
  memcpy(out, words, sizeof *out);
  union { int whole; float real; } pun = {punned[0]};
  out[1] = __int_as_float(bits[0]) + __hiloint2double(halves.y, halves.x) + pun.real + numbers[0];
  out[2] = named.name ? 1 : filled.data[0];
}

void upload(const float *reals, const double *wide) {
  cudaMemcpyToSymbol(words, reals, sizeof words);
  cudaMemcpyToSymbol(bits, reals, sizeof bits);
  cudaMemcpyToSymbol(punned, reals, sizeof punned);
  cudaMemcpyToSymbol(halves, wide, sizeof halves);
  cudaMemcpyToSymbol(numbers, reals, sizeof numbers); // finds copy-type
  const float onHost[1] = {};
  const Job job{"only tested", onHost};
  cudaMemcpyToSymbol(named, &job, sizeof job);
  cudaMemcpyToSymbol(filled, &job, sizeof job); // finds pointer-contents
  constexpr int WordSize = 4;
  const int four[4] = {};
  for (int i = 0; i < 4; ++i)
    cudaMemcpyToSymbol(pieces, &four[i], WordSize, i * WordSize);
}
