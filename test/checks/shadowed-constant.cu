// RUN: %verify %s
__constant__ float hidden, readElsewhere, computed;
__global__ void use(float *out) {
  const float hidden = 1; // finds shadowed-constant
  const float readElsewhere = 1;
  const float computed = *out;
  *out = hidden + readElsewhere + ::readElsewhere + computed;
}

void uploads(const float *v) {
  cudaMemcpyToSymbol(hidden, v, 4);
  cudaMemcpyToSymbol(readElsewhere, v, 4);
  cudaMemcpyToSymbol(computed, v, 4);
}
