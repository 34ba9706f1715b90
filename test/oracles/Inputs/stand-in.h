// A stand-in for CUDA's runtime, with which the host compiler builds and runs a CUDA program.
//
// All symbols lie in one section, which holds their shadows. The device's copies are an image of it.
// Work on a stream is done as late as CUDA allows, so a race ends the wrong way every time.
#pragma once

#include <cstddef>
#include <functional>

#define __constant__ __attribute__((section("symbols")))
#define __global__
#define __device__
#define __host__

enum cudaError_t {
  cudaSuccess,
  cudaErrorInvalidValue,
  cudaErrorInvalidSymbol,
  cudaErrorInvalidMemcpyDirection,
  cudaErrorIllegalAddress,
};
enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault,
};
using cudaStream_t = struct Stream *;
constexpr unsigned cudaStreamNonBlocking = 1;

cudaError_t cudaMalloc(void **result, size_t size);
cudaError_t cudaMallocHost(void **result, size_t size);
cudaError_t cudaMemcpy(void *destination, const void *source, size_t count, cudaMemcpyKind kind);
cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *source, size_t count,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t cudaGetSymbolAddress(void **result, const void *symbol);
/// Every such stream is non-blocking.
cudaError_t cudaStreamCreateWithFlags(cudaStream_t *result, unsigned flags);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaDeviceReset();

inline cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *source, size_t count,
                                      size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbolAsync(symbol, source, count, offset, kind, nullptr);
}

// As in cuda_runtime.h, anything but a `const void *` is taken by reference.
template <class T>
cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *source, size_t count, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void *)&symbol, source, count, offset, kind);
}
template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *source, size_t count,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = nullptr) {
  return cudaMemcpyToSymbolAsync((const void *)&symbol, source, count, offset, kind, stream);
}
template <class T> cudaError_t cudaGetSymbolAddress(void **result, const T &symbol) {
  return cudaGetSymbolAddress(result, (const void *)&symbol);
}
template <class T> cudaError_t cudaMalloc(T **result, size_t size) {
  return cudaMalloc((void **)result, size);
}
template <class T> cudaError_t cudaMallocHost(T **result, size_t size) {
  return cudaMallocHost((void **)result, size);
}

namespace stand_in {

void launch(cudaStream_t stream, std::function<void()> kernel);
/// Records cudaErrorIllegalAddress unless the device could follow the pointer.
bool reaches(const void *pointer);
inline bool reaches(double) { return true; }

/// `kernel<<<1, 1, 0, stream>>>(x)` is written as `kernel % Chevrons{1, 1, 0, stream}(x)`.
struct Chevrons {
  int grid, block, shared = 0;
  cudaStream_t stream = nullptr;

  template <class Call> struct Bound {
    Call call;
    template <class Kernel> friend void operator%(Kernel *kernel, Bound bound) {
      bound.call(kernel);
    }
  };

  template <class... Arguments> auto operator()(Arguments... arguments) const {
    auto call = [=, stream = stream](auto *kernel) {
      if ((reaches(arguments) && ...))
        launch(stream, [=] { kernel(arguments...); });
    };
    return Bound<decltype(call)>{call};
  }
};

/// Runs a program in a process of its own, and prints its outcome: the first error of a call,
/// or else "right" if `program` returns 0, "wrong" or "crash".
void run(int (*program)());

} // namespace stand_in
