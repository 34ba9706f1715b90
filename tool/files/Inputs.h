// The paths on which this process's results depend. A run never overwrites one of them, and the
// language server watches them all.
#pragma once

#include "llvm/ADT/StringSet.h"

namespace cuconst {

/// Notes a file that was read or looked for in vain, or a folder that was listed.
void noteInput(llvm::StringRef path);
const llvm::StringSet<> &notedInputs();

} // namespace cuconst
