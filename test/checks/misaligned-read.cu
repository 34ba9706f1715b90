// RUN: %verify %s
__constant__ __align__(16) unsigned char bytes[256] = {1};
__constant__ __align__(16) float reals[16] = {1};

__global__ void reads(float *out, int i) {
  out[0] = *(const unsigned *)(bytes + 1); // finds misaligned-read
  out[1] = *(const unsigned *)(bytes + 4 * i + 2); // finds misaligned-read
  out[2] = ((const float4 *)(reals + 1))->x + reinterpret_cast<const double &>(reals[1]); // finds misaligned-read
  out[3] = *(const unsigned *)(bytes + 4);
  out[4] = *(const unsigned *)(bytes + i);
  unsigned word;
  memcpy(&word, bytes + 1, 4);
  out[5] = word;
}

__constant__ __align__(16) float levels[64] = {1};
__global__ void afterLoop(float4 *out) {
  int offset = 0;
  for (int level = 0; level < 3; ++level)
    offset += 2 * level + 1;
  *out = *(const float4 *)&levels[offset]; // finds misaligned-read
}
