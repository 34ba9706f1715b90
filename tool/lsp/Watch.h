// Notices that files have changed on the disk. It asks the disk itself, as not every editor can.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <chrono>
#include <map>
#include <string>

namespace cuconst {

class Watch {
public:
  /// The file need not exist.
  void add(const std::string &path);
  /// The same for a file that was read after `start`. If it has been written since `start`, the
  /// reader may have had the old contents, so that counts as a change.
  void addRead(const std::string &path, std::chrono::system_clock::time_point start);
  /// Whether one was written, created or removed since the last call.
  bool hasChanged();

private:
  /// Size, time and inode.
  using Stamp = std::tuple<uint64_t, int64_t, uint64_t>;
  static Stamp stampOf(const std::string &path);

  std::map<std::string, Stamp> stamps;
};

} // namespace cuconst
