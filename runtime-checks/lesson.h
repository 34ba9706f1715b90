// What every lesson shares: a place for the kernel's answer, a stopwatch, and the verdict.
#pragma once

#include <cstdio>

/// A number that both the host and kernels can reach. It starts as -1.
inline float *newAnswer() {
  float *answer = nullptr;
  cudaMallocManaged(&answer, sizeof *answer);
  *answer = -1;
  return answer;
}

/// Prints the best of five times.
template <class Launch> void timed(Launch launch) {
  cudaEvent_t start;
  cudaEvent_t stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  float best = 1e9f;
  for (int run = 0; run < 5; ++run) {
    float milliseconds = 0;
    cudaEventRecord(start);
    launch();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&milliseconds, start, stop);
    best = milliseconds < best ? milliseconds : best;
  }
  std::printf("%.3f ms, ", best);
}

/// Keeps a kernel busy for about 50 ms, so that a race always ends the same way.
__device__ inline void takeTime() {
  for (const long long start = clock64(); clock64() - start < 100000000;) {
  }
}

/// Prints the error of any CUDA call or kernel so far, or else whether the answer is right.
inline int verdict(const float *answer, float expected) {
  const cudaError_t earlier = cudaGetLastError();
  const cudaError_t later = cudaDeviceSynchronize();
  if (earlier != cudaSuccess || later != cudaSuccess) {
    std::printf("%s\n", cudaGetErrorName(earlier != cudaSuccess ? earlier : later));
    return 1;
  }
  std::printf("%s: got %g, expected %g\n", *answer == expected ? "right" : "wrong", *answer,
              expected);
  return *answer != expected;
}
