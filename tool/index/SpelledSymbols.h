// Finds the names that `__constant__` declares, in text that may never be parsed.
#pragma once

#include "analysis/ir/Location.h"

#include "llvm/ADT/StringRef.h"

namespace cuconst {

struct Position {
  uint32_t offset = 0;
  uint32_t line = 1;
  uint32_t column = 1;

  Location in(llvm::StringRef file) const { return {{file.str()}, line, column}; }
};

/// Counts lines as Clang does. It is quick while the offsets that it is asked for rise.
class LineCounter {
public:
  explicit LineCounter(llvm::StringRef source) : source(source) {}
  Position at(size_t offset);

private:
  llvm::StringRef source;
  Position last;
};

struct SpelledSymbol {
  std::string name;
  Position position;
  bool isExtern = false;
  bool isInString = false;
  auto fields() { return std::tie(name, position, isExtern, isInString); }
};

/// The variables of the declaration that has a `__constant__` at that offset.
std::vector<SpelledSymbol> symbolsDeclaredAt(const std::string &source, size_t offset,
                                             LineCounter &lines);

/// For a part of the source that is no C++ itself, such as a string or a Python module.
std::vector<SpelledSymbol> symbolsInText(const std::string &source, size_t begin, size_t end,
                                         LineCounter &lines);

/// Whether `name(` is an attribute or an operator, and so no declarator.
bool isAttributeLike(llvm::StringRef name);

} // namespace cuconst
