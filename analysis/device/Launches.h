// Chooses the runs that tell how a kernel reads constant memory in each of its launches.
#pragma once

#include "analysis/device/KernelMemo.h"
#include "analysis/device/WarpRun.h"

namespace cuconst {

struct ObservedLaunch {
  /// It may stand for several, and then has what they share.
  Launch launch;
  Observations seen;
};

/// `launches` may be empty: then nothing is known of the block or the arguments.
std::vector<ObservedLaunch> observeLaunches(const DeviceCode &code, Routine entry,
                                            llvm::ArrayRef<const Launch *> launches);

/// Those of its runs that a KernelMemo can hold.
std::vector<PlannedRun> planRuns(const DeviceCode &code, Routine entry,
                                 llvm::ArrayRef<const Launch *> launches);

} // namespace cuconst
