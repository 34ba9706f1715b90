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
std::vector<ObservedLaunch> observeLaunches(const DeviceCode &code, FunctionRef entry,
                                            llvm::ArrayRef<const Launch *> launches);

/// Runs the one launch for the bytes that it reads, and adds to `steps`. Gives nothing if the
/// kernel is too long for that.
std::optional<Observations> observeExactly(const DeviceCode &code, FunctionRef entry,
                                           const Launch &launch, const KnownValues &values,
                                           uint64_t &steps);

/// Those of its runs that a KernelMemo can hold.
std::vector<PlannedRun> planRuns(const DeviceCode &code, FunctionRef entry,
                                 llvm::ArrayRef<const Launch *> launches);

} // namespace cuconst
