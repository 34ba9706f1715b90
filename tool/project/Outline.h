// What one source file's tokens say, without preprocessing it.
#pragma once

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace cuconst {

using Word = uint64_t;
Word wordOf(llvm::StringRef identifier);

struct Include {
  std::string name;
  bool isAngled = false;
  /// It stands in an #if other than the file's include guard.
  bool isConditional = false;
  /// An #include_next.
  bool isNext = false;
  /// Of its name.
  uint32_t offset = 0;
  auto fields() { return std::tie(name, isAngled, isConditional, isNext, offset); }
};

struct Definition {
  Word name = 0;
  std::vector<Word> body;
  bool namesSymbols = false;
  /// The header that its body spells, if it could be one.
  Include header;
  auto fields() { return std::tie(name, body, namesSymbols, header); }
};

/// Both sides of every #if count.
struct Outline {
  std::string digest;
  size_t size = 0;
  std::vector<Include> includes;
  /// The macros that an #include expands.
  std::vector<Word> computedIncludes;
  std::vector<Definition> definitions;
  /// The identifiers outside directives, sorted.
  std::vector<Word> words;
  /// Outside a macro's definition, it has `__constant__` or an API that takes a symbol.
  bool namesSymbols = false;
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

  bool uses(Word word) const;
  auto fields() {
    return std::tie(digest, size, includes, computedIncludes, definitions, words, namesSymbols,
                    definesMain, launches, hasTextureReferences, testsArchitecture, usesOldThrust,
                    extendsThrust, problem, stamp);
  }
};

Outline outlineOf(const std::string &source);

} // namespace cuconst
