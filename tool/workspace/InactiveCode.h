// The code in a unit's files that its macros turned off.
#pragma once

#include "tool/frontend/Parse.h"
#include "tool/index/MacroFlags.h"

namespace cuconst {

/// The text of a branch without the branches inside it, or a whole file that was never included.
struct Stretch {
  llvm::StringRef file;
  const LexicalIndex *lexicalIndex = nullptr;
  /// None for what stands outside the file's conditions.
  Id<Branch> branch;

  const Branch &described() const { return lexicalIndex->branches[branch]; }
  llvm::ArrayRef<NameHash> used() const {
    return branch ? described().used : lexicalIndex->names.used;
  }
  llvm::ArrayRef<NameHash> usedOnHost() const {
    return branch ? described().usedOnHost : lexicalIndex->names.used;
  }
  bool namesSymbols() const {
    return branch ? described().namesSymbols : lexicalIndex->namesSymbols;
  }
  auto operator<=>(const Stretch &other) const {
    return std::tie(lexicalIndex, branch) <=> std::tie(other.lexicalIndex, other.branch);
  }
};

/// The stretch that holds an offset.
Stretch stretchAt(llvm::StringRef file, const LexicalIndex &lexicalIndex, uint32_t offset);

struct Inactivity {
  /// The innermost directive that turns it off, and its text, such as "#if defined FAST".
  Location where;
  std::string directive;
  FlagFix flagFix;

  /// No command can turn it on.
  bool isForGood() const {
    return flagFix.needsSource && !flagFix.needsPlatform && flagFix.flags.empty();
  }
};

class InactiveCode {
public:
  /// The unit has been parsed.
  InactiveCode(const Input &input, const UnitResult &result);

  /// All of them but those in an `#if 0`, with the index of the file among the include closure's.
  void
  forEachStretch(llvm::function_ref<void(size_t file, const Stretch &, bool isActive)> visit) const;
  /// Nothing where no condition is the cause, as in a header that calls itself a system header.
  std::optional<Inactivity> explain(size_t file, Id<Branch> branch) const;
  /// Fills in the identifiers of the inactive code that another command could turn on.
  void addWords(BlindSpots &spots) const;

private:
  bool isActive(size_t file, Id<Branch> branch) const;
  bool isSettled(const LexicalIndex &lexicalIndex, Id<Branch> branch) const;
  Owner ownerOf(llvm::StringRef macro) const;

  const Input &input;
  /// For each of the include closure's files, its inclusions.
  std::vector<llvm::ArrayRef<ReadFile>> inclusions;
  /// The macros that the unit's files define whatever the command says. Filled on first use.
  mutable std::optional<llvm::DenseSet<NameHash>> fixedMacros;
};

} // namespace cuconst
