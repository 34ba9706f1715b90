// With library bodies skipped, nothing instantiates the user's templates that only a library calls.
#pragma once

#include "analysis/ir/NameHash.h"

#include "llvm/ADT/ArrayRef.h"

namespace clang {
class Decl;
class Sema;
} // namespace clang

namespace cuconst {

/// What is left of the templates whose arguments only a library's bodies tell.
struct IdleTemplates {
  /// The name of one that could reach a symbol; empty if none could.
  std::string important;
  /// The functions of other units that they may call.
  std::vector<NameHash> calls;
};

/// Instantiates the call operators of the class templates that are given to a library.
IdleTemplates instantiateFunctors(clang::Sema &sema, llvm::ArrayRef<clang::Decl *> declarations);

} // namespace cuconst
