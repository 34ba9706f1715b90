// Chooses which warps of a launch to run, so that the worst one is among them.
#pragma once

#include "analysis/device/WarpRun.h"

namespace cuconst {

struct DeviceCode {
  const Module &module;
  bool withParameters = false;
  /// Is tried first, if there is one.
  std::optional<Sketch> sketch;
};

/// `launches` may be empty: then nothing is known of the block or the arguments.
Observations observeEntry(DeviceCode &code, const Function &entry,
                          llvm::ArrayRef<const Launch *> launches);

} // namespace cuconst
