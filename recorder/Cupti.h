// The few parts of CUPTI's and the driver's binary interface that the recorder uses. They are
// declared here so that building the linter needs no CUPTI.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace cuconst::recorder {

enum Domain : uint32_t { DriverCalls = 1, RuntimeCalls = 2 }; // NOLINT(performance-enum-size)

/// CUpti_CallbackData
struct CallbackData {
  uint32_t isExit;
  const char *function;
  /// A structure of the call's parameters, in their order.
  const void *parameters;
  const int *status;
  /// For a launch, the kernel's mangled name.
  const char *kernel;
  void *context;
};

/// Reads the members of such a structure in turn.
class Parameters {
public:
  explicit Parameters(const void *first) : bytes(static_cast<const char *>(first)) {}

  template <class T = uint64_t> T next() {
    T value;
    offset = (offset + alignof(T) - 1) / alignof(T) * alignof(T);
    std::memcpy(static_cast<void *>(&value), bytes + offset,
                sizeof(T)); // NOLINT(*-sizeof-expression)
    offset += sizeof(T);    // NOLINT(*-sizeof-expression)
    return value;
  }
  /// What the call has written through the next parameter.
  uint64_t result() {
    const auto *place = next<const uint64_t *>();
    return place ? *place : 0;
  }

private:
  const char *bytes;
  size_t offset = 0;
};

} // namespace cuconst::recorder
