// Shows how two short texts differ, as the body of a unified diff.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace cuconst {

/// The removed and added lines, with two unchanged ones around them. The time is quadratic.
std::string lineDifference(llvm::ArrayRef<llvm::StringRef> before,
                           llvm::ArrayRef<llvm::StringRef> after);

} // namespace cuconst
