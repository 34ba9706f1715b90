// The checks that the program has.
#pragma once

#include "analysis/findings/Check.h"

namespace cuconst {

llvm::ArrayRef<const Check *> allChecks();
const Check *findCheck(llvm::StringRef name);

} // namespace cuconst
