// A cross-check of the lowering: Clang's AST matchers list each use of a constant symbol, so that
// one that the lowering has passed over cannot leave the symbol "fully checked".
#pragma once

#include "analysis/lowering/Tables.h"

namespace cuconst::lowering {

/// `definitions` holds the user's functions and function templates, which have all been lowered.
void addStrayMentions(Tables &tables, llvm::ArrayRef<const clang::FunctionDecl *> definitions);

} // namespace cuconst::lowering
