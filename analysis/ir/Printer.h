// The language as text, for --dump-ir and for tests.
#pragma once

#include "analysis/ir/Code.h"

#include "llvm/Support/raw_ostream.h"

namespace cuconst {

/// Its symbols, and each function that has a body.
void print(const Module &module, llvm::raw_ostream &out);

} // namespace cuconst
