// What one source file's tokens say, without preprocessing it.
#pragma once

#include "analysis/link/Linking.h"
#include "tool/index/SpelledSymbols.h"

namespace cuconst {

struct Include {
  std::string name;
  bool isAngled = false;
  /// It stands in an #if other than the file's include guard.
  bool isConditional = false;
  /// An #include_next.
  bool isNext = false;
  /// Of its name.
  Position position;
  auto fields() { return std::tie(name, isAngled, isConditional, isNext, position); }
};

struct Branch;

struct SpelledMacro {
  NameHash name = 0;
  std::vector<NameHash> body;
  bool namesSymbols = false;
  bool launches = false;
  /// It stands in an #if other than the file's include guard.
  bool isConditional = false;
  Id<Branch> branch;
  /// The header that its body spells, if it could be one.
  Include header;
  auto fields() {
    return std::tie(name, body, namesSymbols, launches, isConditional, branch, header);
  }
};

/// The lines between an #if, #elif or #else and the next directive of its chain.
struct Branch {
  /// Of its own directive, and of the next.
  Position begin;
  uint32_t end = 0;
  /// As an #if would spell it; empty for an #else.
  std::string condition;
  /// The branch around it, and the one before it in its chain.
  Id<Branch> outer;
  Id<Branch> previous;
  bool isGuard = false;
  /// It is an `#if 0`, or lies in one.
  bool isComment = false;
  /// These three leave out the branches inside it. `used` is as in FileNames.
  bool namesSymbols = false;
  std::vector<NameHash> used;
  std::vector<NameHash> usedOnHost;
  auto fields() {
    return std::tie(begin, end, condition, outer, previous, isGuard, isComment, namesSymbols, used,
                    usedOnHost);
  }
};

/// The text of a raw string that holds a kernel and a constant, to be compiled at run time.
struct EmbeddedSource {
  uint32_t begin = 0;
  uint32_t end = 0;

  /// Blanks the rest of the file, so that lines and columns stay.
  void isolate(std::string &source) const;
};

/// Both sides of every #if count.
struct LexicalIndex {
  std::string digest;
  size_t size = 0;
  std::vector<Include> includes;
  /// The macros that an #include expands.
  std::vector<NameHash> computedIncludes;
  std::vector<SpelledMacro> definitions;
  /// In the order in which they begin.
  Table<Branch> branches;
  /// The identifiers in its conditions, sorted.
  std::vector<NameHash> tested;
  FileNames names;
  /// Also those in strings.
  std::vector<SpelledSymbol> symbols;
  std::vector<EmbeddedSource> embeddedSources;
  /// The identifiers that look like HIP's, sorted.
  std::vector<std::string> hipNames;
  /// Outside a macro's definition, it has `__constant__` or an API that takes a symbol.
  bool namesSymbols = false;
  /// Its code has more of HIP's names than of CUDA's.
  bool speaksHip = false;
  bool definesMain = false;
  bool launches = false;
  bool hasTextureReferences = false;
  bool testsArchitecture = false;
  /// It spells a name that Thrust 3 removed; it adds to Thrust's namespace.
  bool usesOldThrust = false;
  bool extendsThrust = false;
  /// Why its text tells nothing; empty if it does.
  std::string problem;
  /// The file's stamp when it was read; 0 if it cannot be trusted.
  uint64_t stamp = 0;

  bool uses(NameHash word) const;
  /// The innermost one; None outside every #if.
  Id<Branch> branchAt(uint32_t offset) const;
  auto fields() {
    return std::tie(digest, size, includes, computedIncludes, definitions, branches, tested, names,
                    symbols, embeddedSources, hipNames, namesSymbols, speaksHip, definesMain,
                    launches, hasTextureReferences, testsArchitecture, usesOldThrust, extendsThrust,
                    problem, stamp);
  }
};

LexicalIndex lexicalIndexOf(const std::string &source);

/// Whether the text has __CUDA_ARCH__, or another macro that only the device's pass defines.
bool namesArchitecture(llvm::StringRef text);

} // namespace cuconst
