// Turns the user's code in a parsed unit into a Module.
#pragma once

#include "analysis/ir/Code.h"

#include "clang/Basic/SourceLocation.h"

namespace clang {
class Decl;
class FunctionDecl;
class IdentifierInfo;
class Sema;
class VarDecl;
} // namespace clang

namespace cuconst {

struct ParseFault {
  clang::SourceLocation location;
  std::string message;
};

struct LoggedName {
  clang::SourceLocation location;
  const clang::IdentifierInfo *identifier = nullptr;
};

struct ParsedUnit {
  clang::Sema &sema;
  /// The top-level declarations outside system headers.
  std::vector<clang::Decl *> declarations;
  llvm::ArrayRef<ParseFault> errors;
  /// The identifiers that the parser was given for the user's files, with macros expanded, in
  /// order. They tell what code that did not parse could touch.
  llvm::ArrayRef<LoggedName> names;
  /// False if the unit was parsed as plain C or C++ only by a guess.
  bool languageIsKnown = true;
  /// Whether a function of a library may wait for the GPU.
  llvm::function_ref<bool(const clang::FunctionDecl &)> mayWait;
  /// Whether an #if has left out the text at that offset.
  llvm::function_ref<bool(clang::FileID, uint32_t)> isSkipped;
};

Module lower(const ParsedUnit &unit);

/// By the attributes that are written, as Clang adds some of its own.
Side sideOf(const clang::FunctionDecl &function);
/// Whether the source says `__constant__`. Clang also adds the attribute to `const` globals.
bool isDeclaredConstant(const clang::VarDecl &variable);

} // namespace cuconst
