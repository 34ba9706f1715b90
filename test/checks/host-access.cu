// RUN: %verify %s
#include <cstdio>
__constant__ float gain, written[4], staged[4], mirrored[4];
__constant__ const float fixed = 2;
__constant__ float preset = 2;
__host__ __device__ float amplify(float x) { return x * gain; } // finds host-access
__host__ __device__ float onDeviceOnly(float x) { return x * gain; }
__host__ __device__ float guarded(float x) {
#ifdef __CUDA_ARCH__
  return x * gain;
#else
  return x;
#endif
}
__global__ void use(float *out) { *out = onDeviceOnly(guarded(written[0] + staged[0] + mirrored[0])); }

float host(float v) {
  cudaMemcpyToSymbol(gain, &v, sizeof gain);
  written[0] = v; // finds host-access
  staged[0] = v;
  cudaMemcpyToSymbol(staged, staged, sizeof staged);
  cudaMemcpyFromSymbol(mirrored, mirrored, sizeof mirrored);
  std::printf("%f", preset); // finds host-access
  return amplify(v) + guarded(v) + fixed + staged[0] + mirrored[0];
}
