// The user's own text of a call, from which fixes are built.
#pragma once

#include "analysis/lowering/Body.h"

namespace cuconst::lowering {

class CallSpelling : Part {
public:
  CallSpelling(Body &body, const clang::Expr &call);

  PlaceId callee(const clang::Expr &name);
  PlaceId argument(const clang::Expr &expr, bool isSymbol = false);
  PlaceId statement();

private:
  clang::CharSourceRange editable(clang::SourceRange range) const;
  std::string nameForGlobal(llvm::StringRef name, clang::SourceLocation use) const;

  const clang::SourceManager &sources = context.getSourceManager();
  /// The call is written out where it stands, and is the same text in every build.
  const clang::Expr &call;
  bool isEditable = false;
};

} // namespace cuconst::lowering
