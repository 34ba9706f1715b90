// Where a unit did not parse, and which names were lost there.
#pragma once

#include "analysis/lowering/Traits.h"

namespace cuconst::lowering {

/// An identifier that the parser read, that the tree does not account for, and that could mean a
/// variable, a function or a class.
struct UnparsedName {
  clang::FileIDAndOffset position;
  const clang::IdentifierInfo *identifier = nullptr;
};

class Faults {
public:
  explicit Faults(const ParsedUnit &unit);

  bool any() const { return !unit.errors.empty(); }
  /// An error in a file that the range includes counts at the #include.
  size_t countIn(clang::SourceRange range) const;
  /// The error that best explains why something at that position was lost.
  const ParseFault &cause(clang::FileIDAndOffset position) const;

  /// In the order of the text.
  llvm::ArrayRef<UnparsedName> recoveryFor(clang::SourceRange range) const;
  /// Those outside all functions, in runs that no declaration interrupts.
  llvm::ArrayRef<std::vector<UnparsedName>> unparsedOutside() const { return outside; }
  /// The user's globals, functions and constructors of that name, in any scope.
  llvm::ArrayRef<const clang::NamedDecl *> named(const clang::IdentifierInfo *identifier) const;

  clang::FileIDAndOffset positionOf(clang::SourceLocation location) const;

private:
  struct Error {
    clang::FileIDAndOffset position;
    const ParseFault *fault = nullptr;
  };

  void findUnparsedNames();
  template <class Entry>
  llvm::ArrayRef<Entry> within(const std::vector<Entry> &sorted, clang::SourceRange range) const;

  const ParsedUnit &unit;
  const clang::SourceManager &sources;
  std::vector<Error> errors;
  std::vector<UnparsedName> lost;
  std::vector<std::vector<UnparsedName>> outside;
  llvm::DenseMap<const clang::IdentifierInfo *, llvm::SmallVector<const clang::NamedDecl *, 1>>
      byName;
};

} // namespace cuconst::lowering
