// RUN: %verify %s
#include <memory>
#include <vector>
struct Filter { const float *taps; const char *label; };
struct Shape { __host__ __device__ virtual float area() const { return 1; } };
using Operation = float (*)(float);
__constant__ const float *pointer;
__constant__ Filter filter;
__constant__ Operation operation;
__constant__ __align__(8) char shape[sizeof(Shape)];
__device__ float twice(float x) { return 2 * x; }
__device__ Operation twiceOnDevice = twice;
float halve(float x) { return x / 2; }
__global__ void use(float *out) { *out = *pointer + *filter.taps + operation(1) + ((Shape *)shape)->area(); } // gap unseen-code

void uploads(const std::vector<float> &vector, const float *unseen) {
  float data[2] = {1, 2};
  cudaMemcpyToSymbol(pointer, data, sizeof data); // finds pointer-contents
  const float *onHost = data;
  cudaMemcpyToSymbol(pointer, &onHost, sizeof onHost); // finds pointer-contents
  Filter made{vector.data(), "low pass"};
  cudaMemcpyToSymbol(filter, &made, sizeof made); // finds pointer-contents
  Operation chosen = halve;
  cudaMemcpyToSymbol(operation, &chosen, sizeof chosen); // finds pointer-contents
  Shape square;
  cudaMemcpyToSymbol(shape, &square, sizeof square); // finds pointer-contents

  float *onDevice;
  cudaMalloc(&onDevice, 8);
  cudaMemcpyToSymbol(pointer, onDevice, sizeof onDevice); // finds pointer-contents
  cudaMemcpyToSymbol(pointer, &onDevice, sizeof onDevice);
  cudaMemcpyToSymbol(pointer, &unseen, sizeof unseen);
  made.taps = onDevice;
  cudaMemcpyToSymbol(filter, &made, sizeof made);
  cudaMemcpyFromSymbol(&chosen, twiceOnDevice, sizeof chosen);
  cudaMemcpyToSymbol(operation, &chosen, sizeof chosen);
}

__constant__ Filter patched;
__constant__ struct Both { Filter onHost, onDevice; } both;
__global__ void useMore(float *out) { *out = *patched.taps + *both.onDevice.taps; }

void deepCopies(float *onDevice) {
  const auto owned = std::make_unique<float[]>(4);
  Filter made{owned.get(), nullptr};
  cudaMemcpyToSymbol(filter, &made, sizeof made); // finds pointer-contents
  cudaMemcpyToSymbol(patched, &made, sizeof made);
  cudaMemcpyToSymbol(patched, &onDevice, sizeof onDevice, offsetof(Filter, taps));
  const Both pair{made, {onDevice, nullptr}};
  cudaMemcpyToSymbol(both, &pair, sizeof pair);
}

__constant__ struct Slots { float *at[4]; } even, odd;
__global__ void strided(float *out, int n) {
  for (int i = 0; i < n; ++i)
    *out += *even.at[2 * i] + *odd.at[2 * i + 1];
}

void everyOther(float *onDevice) {
  float onHost[1];
  const Slots slots{{onDevice, onHost, onDevice, onHost}};
  cudaMemcpyToSymbol(even, &slots, sizeof slots);
  cudaMemcpyToSymbol(odd, &slots, sizeof slots); // finds pointer-contents
}
