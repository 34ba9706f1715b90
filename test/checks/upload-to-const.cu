// RUN: %verify %s
__constant__ const float folded = 1, table[4] = {1, 2, 3, 4};
__constant__ float preset = 1;
__global__ void use(float *out, int i) { *out = folded + table[i] + preset; }

void uploads(const float *v) {
  cudaMemcpyToSymbol(folded, v, 4); // finds upload-to-const
  cudaMemcpyToSymbol(table, v, 16);
  cudaMemcpyToSymbol(preset, v, 4);
}
