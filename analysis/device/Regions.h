// Averages a launch's reads over its warps, from runs of a few regions of it.
#pragma once

#include "analysis/device/WarpRun.h"

namespace cuconst {

/// `steps` is the budget of each run.
Observations averageOver(const DeviceCode &code, FunctionRef entry, const Warps &all,
                         uint64_t steps);

} // namespace cuconst
