// The one answer to "does this function matter?". A function matters if it touches a symbol, or
// leads to one that does.
#pragma once

#include "analysis/ir/Code.h"
#include "analysis/models/Registry.h"

namespace cuconst {

/// The registry's row for a function that has no body of the user's.
const Api *apiOf(const Function &function);

/// In its own body: host code names a symbol or calls an API that takes one, or device code names
/// a constant.
bool touchesSymbol(Routine routine);

/// It calls cudaDeviceReset, and is no error handler that goes on to exit.
bool resetsDevice(Routine routine);

/// It is cudaSetDevice, or is named like a library's wrapper of it and has no body here.
bool choosesDevice(const Function &function);

/// It is a known way to take a lock, or has no body here and is named like one.
bool mayTakeLock(const Function &function);

} // namespace cuconst
