// Stands in for a CUDA program, the driver and CUPTI at once. It loads the recorder as the driver
// does, and then makes the calls that its arguments name, for this source:
//   __constant__ int table[2];
//   __global__ void read(int *out) { *out = table[1]; }
#include "recorder/Cupti.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <string_view>

using namespace cuconst::recorder;

static constexpr uint64_t TableAddress = 0x1000;
static void (*callback)(void *, Domain, uint32_t, const CallbackData *);
static bool refuses = false;

#pragma GCC visibility push(default)
extern "C" int cuptiSubscribe(void **, decltype(callback) function, void *) {
  callback = function;
  return refuses;
}
extern "C" int cuptiEnableDomain(uint32_t, void *, Domain) { return 0; }
extern "C" int cuModuleGetGlobal_v2(uint64_t *address, uint64_t *size, void *, const char *) {
  *address = TableAddress;
  *size = 2 * sizeof(int);
  return 0;
}
#pragma GCC visibility pop

template <class Given>
static void call(const char *function, Given parameters, const char *kernel = nullptr) {
  const int status = 0;
  const CallbackData data{1, function, &parameters, &status, kernel, &callback};
  callback(nullptr, DriverCalls, 0, &data);
}

static void upload(uint64_t element) {
  // As the runtime does, it asks for the address and not for the size.
  struct LookUp {
    const uint64_t *address, *size;
    void *module;
    const char *name;
  };
  call("cuModuleGetGlobal_v2", LookUp{&TableAddress, nullptr, nullptr, "table"});
  struct Copy {
    uint64_t to;
    const int *from;
    size_t count;
  };
  const int value = 7;
  call("cuMemcpyHtoD_v2", Copy{TableAddress + element * sizeof value, &value, sizeof value});
}

static void launch(const char *kernel) {
  struct Launch {
    void *function;
    uint32_t shape[6], shared;
    void *stream, *arguments;
  };
  call("cuLaunchKernel", Launch{nullptr, {1, 1, 1, 1, 1, 1}, 0, nullptr, nullptr}, kernel);
}

int main(int count, char **words) {
  refuses = count > 1 && std::string_view(words[1]) == "refuse";
  void *recorder = dlopen(std::getenv("CUDA_INJECTION64_PATH"), RTLD_NOW);
  reinterpret_cast<int (*)()>(dlsym(recorder, "InitializeInjection"))();
  if (refuses)
    return 0;
  struct Retain {
    decltype(callback) **context;
    int device;
  };
  auto *context = &callback;
  call("cuDevicePrimaryCtxRetain", Retain{&context, 0});
  std::puts("the program's own output");
  for (int index = 1; index < count; ++index) {
    const std::string_view word = words[index];
    if (word == "first" || word == "second")
      upload(word == "second");
    else if (word == "reset")
      call("cuDevicePrimaryCtxReset_v2", 0);
    else if (word.starts_with("_Z"))
      launch(words[index]);
    else if (word == "kill")
      std::raise(SIGKILL);
    else if (word == "fail")
      return 3;
    else
      for (int left = std::atoi(words[index]); left > 0; --left)
        launch("_Z4readPi");
  }
}
