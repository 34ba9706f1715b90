// The stand-in's device. `nm -S` of this program, saved as "symbols", tells where each symbol lies.
#include "stand-in.h"

#include <cstdio>
#include <cstring>
#include <list>
#include <map>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

extern char __start_symbols[], __stop_symbols[];

struct Stream {
  std::vector<std::function<void()>> pending;
};

namespace {

using Bytes = std::vector<char>;

/// From the start of each block to its size.
struct Blocks : std::map<const char *, size_t> {
  bool holds(const void *pointer) const {
    auto block = upper_bound(static_cast<const char *>(pointer));
    return block != begin() && (--block, pointer < block->first + block->second);
  }
};

struct Device {
  const Bytes initial{__start_symbols, __stop_symbols};
  Bytes image = initial;
  Blocks symbols, memory, pinned;
  std::list<Stream> streams;
  const char *firstError = nullptr;

  Device() {
    memory[image.data()] = image.size();
    FILE *listing = std::fopen("symbols", "r");
    char line[4096], type;
    size_t start, size;
    while (std::fgets(line, sizeof line, listing))
      if (std::sscanf(line, "%16zx %16zx %c", &start, &size, &type) == 3 &&
          start - size_t(__start_symbols) < image.size())
        symbols[reinterpret_cast<const char *>(start)] = size;
    std::fclose(listing);
  }

  char *copyOf(const void *symbol) {
    return image.data() + (static_cast<const char *>(symbol) - __start_symbols);
  }
};

/// A program's static constructors can call the runtime.
Device &device() {
  static Device theDevice;
  return theDevice;
}

cudaError_t record(cudaError_t error, const char *name) {
  if (!device().firstError)
    device().firstError = name;
  return error;
}
#define FAIL(error) record(error, #error)

cudaError_t allocate(Blocks &blocks, void **result, size_t size) {
  char *block = new char[size]();
  blocks[block] = size;
  *result = block;
  return cudaSuccess;
}

} // namespace

cudaError_t cudaMalloc(void **result, size_t size) {
  return allocate(device().memory, result, size);
}

cudaError_t cudaMallocHost(void **result, size_t size) {
  return allocate(device().pinned, result, size);
}

cudaError_t cudaMemcpy(void *destination, const void *source, size_t count, cudaMemcpyKind kind) {
  const bool toDevice = kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice;
  const bool fromDevice = kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice;
  if ((toDevice && !device().memory.holds(destination)) ||
      (fromDevice && !device().memory.holds(source)))
    return FAIL(cudaErrorInvalidValue);
  std::memcpy(destination, source, count);
  return cudaSuccess;
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *source, size_t count,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  const auto found = device().symbols.find(static_cast<const char *>(symbol));
  if (found == device().symbols.end())
    return FAIL(cudaErrorInvalidSymbol);
  if (kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost)
    return FAIL(cudaErrorInvalidMemcpyDirection);
  if (offset + count > found->second ||
      (kind == cudaMemcpyDeviceToDevice && !device().memory.holds(source)))
    return FAIL(cudaErrorInvalidValue);
  char *destination = device().copyOf(symbol) + offset;
  const char *bytes = static_cast<const char *>(source);
  if (stream && device().pinned.holds(source))
    stream->pending.push_back([=] { std::memcpy(destination, bytes, count); });
  else if (stream && !stream->pending.empty())
    stream->pending.push_back([=, staged = Bytes(bytes, bytes + count)] {
      std::memcpy(destination, staged.data(), count);
    });
  else
    std::memcpy(destination, bytes, count);
  return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void **result, const void *symbol) {
  if (!device().symbols.count(static_cast<const char *>(symbol)))
    return FAIL(cudaErrorInvalidSymbol);
  *result = device().copyOf(symbol);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *result, unsigned) {
  *result = &device().streams.emplace_back();
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  if (stream) {
    for (const auto &work : stream->pending)
      work();
    stream->pending.clear();
  }
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize() {
  for (Stream &stream : device().streams)
    cudaStreamSynchronize(&stream);
  return cudaSuccess;
}

cudaError_t cudaDeviceReset() {
  cudaDeviceSynchronize();
  std::memcpy(device().image.data(), device().initial.data(), device().initial.size());
  return cudaSuccess;
}

void stand_in::launch(cudaStream_t stream, std::function<void()> kernel) {
  const auto onDevice = [kernel] {
    const Bytes shadows(__start_symbols, __stop_symbols);
    std::memcpy(__start_symbols, device().image.data(), shadows.size());
    kernel();
    std::memcpy(__start_symbols, shadows.data(), shadows.size());
  };
  if (stream)
    stream->pending.push_back(onDevice);
  else
    onDevice();
}

bool stand_in::reaches(const void *pointer) {
  if (device().memory.holds(pointer) || device().pinned.holds(pointer))
    return true;
  FAIL(cudaErrorIllegalAddress);
  return false;
}

void stand_in::run(int (*program)()) {
  device();
  if (fork() == 0) {
    const int status = program();
    std::puts(device().firstError ? device().firstError : status ? "wrong" : "right");
    std::fflush(stdout);
    _exit(0);
  }
  int status = 0;
  wait(&status);
  if (status != 0) {
    std::puts("crash");
    std::fflush(stdout);
  }
}
