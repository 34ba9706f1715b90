// Notices whether a unit reads differently on the device.
#pragma once

#include "clang/Lex/Preprocessor.h"

namespace cuconst {

/// Sets `isTested` as soon as a condition in the user's code depends on __CUDA_ARCH__.
void watchForArchitecture(clang::Preprocessor &preprocessor, bool &isTested);

} // namespace cuconst
