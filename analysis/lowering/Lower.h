// Turns the user's code in a parsed unit into a Module.
#pragma once

#include "analysis/ir/Code.h"

namespace clang {
class ASTContext;
class Decl;
class SourceLocation;
} // namespace clang

namespace cuconst {

struct ParsedUnit {
  clang::ASTContext &context;
  /// The top-level declarations outside system headers.
  std::vector<clang::Decl *> declarations;
  llvm::ArrayRef<clang::SourceLocation> errors;
  /// False if the unit was parsed as plain C or C++ only by a guess.
  bool languageIsKnown = true;
};

Module lower(const ParsedUnit &unit);

} // namespace cuconst
