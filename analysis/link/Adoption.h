// Joins the two passes over a unit that tests __CUDA_ARCH__.
#pragma once

#include "analysis/ir/Code.h"

namespace cuconst {

/// Gives the host's module what it needs to know of device code: the kernels and their parameters,
/// the functions that a linker sees, and which variables exist and are used. So the host pass need
/// not read the bodies of device functions.
void adoptDeviceDeclarations(Module &host, const Module &device);

} // namespace cuconst
