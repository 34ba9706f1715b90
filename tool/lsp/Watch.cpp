#include "tool/lsp/Watch.h"

#include "llvm/Support/FileSystem.h"

namespace cuconst {

Watch::Stamp Watch::stampOf(const std::string &path) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status))
    return {};
  return {status.getSize(), status.getLastModificationTime().time_since_epoch().count(),
          status.getUniqueID().getFile()};
}

void Watch::add(const std::string &path) {
  if (!stamps.contains(path))
    stamps[path] = stampOf(path);
}

void Watch::addRead(const std::string &path, std::chrono::system_clock::time_point start) {
  if (stamps.contains(path))
    return;
  const Stamp now = stampOf(path);
  // The kernel stamps files with a clock that lags by up to one tick.
  const auto written = std::chrono::nanoseconds(std::get<1>(now)) + std::chrono::milliseconds(10);
  stamps[path] = written >= start.time_since_epoch() ? Stamp() : now;
}

bool Watch::hasChanged() {
  bool isChanged = false;
  for (auto &[path, stamp] : stamps) {
    const Stamp now = stampOf(path);
    isChanged |= std::exchange(stamp, now) != now;
  }
  return isChanged;
}

} // namespace cuconst
