// Chooses which warps of a launch to run, so that the worst one is among them.
#pragma once

#include "checks/analysis/evaluation/WarpRun.h"

namespace cuconst {

/// `launches` may be empty: then nothing is known of the block or the arguments.
Observations observeEntry(const Module &module, const Function &entry,
                          llvm::ArrayRef<const Launch *> launches, bool withParameters);

} // namespace cuconst
