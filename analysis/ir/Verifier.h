// Checks what the machine takes for granted of a module.
#pragma once

#include "analysis/ir/Code.h"

#include "llvm/Support/Error.h"

namespace cuconst {

/// Each node has the operands and the kind of `ref` that Operations.def gives it, every index lies
/// in its table, operands come before their users, and a jump lies inside the scope that it leaves.
llvm::Error verify(const Module &module);

} // namespace cuconst
