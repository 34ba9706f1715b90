// Makes the one module that is kept of a unit.
#pragma once

#include "analysis/ir/Code.h"

namespace cuconst {

/// Joins the passes, and leaves out what no run will enter: inline functions that nothing calls,
/// and, unless `keepsAllKernels`, the bodies of kernels that cannot reach a constant. `device` is
/// the unit as lowered with `__CUDA_ARCH__` defined, if its code tests that.
Module assemble(const Module &host, const Module *device, const Path &mainFile,
                bool keepsAllKernels);

} // namespace cuconst
