// With library bodies skipped, nothing instantiates the user's templates that only a library calls.
#pragma once

#include "llvm/ADT/ArrayRef.h"

namespace clang {
class Decl;
class Sema;
} // namespace clang

namespace cuconst {

/// Instantiates the call operators of the class templates that are given to a library. Returns
/// false if a template that could matter remains, whose arguments only the library's bodies tell.
bool instantiateFunctors(clang::Sema &sema, llvm::ArrayRef<clang::Decl *> declarations);

} // namespace cuconst
