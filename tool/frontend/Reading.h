// Notes which parts of the user's files the preprocessor reads, and which headers it does not find.
#pragma once

#include "analysis/lowering/Lower.h"

#include <map>

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace cuconst {

/// One inclusion of one of the user's files.
struct ReadFile {
  struct Range {
    uint32_t begin = 0;
    uint32_t end = 0;
    auto operator<=>(const Range &) const = default;
  };

  Path file;
  /// What conditions left out, in order.
  std::vector<Range> skipped;

  bool skips(uint32_t offset) const;
  auto operator<=>(const ReadFile &) const = default;
  auto fields() { return std::tie(file, skipped); }
};

struct UnfoundHeader {
  std::string name;
  Location where;
  bool isAngled = false;
  /// A `__constant__` comes before its #include.
  bool followsSymbol = false;
};

struct Reading {
  std::vector<ReadFile> files;
  std::vector<UnfoundHeader> unfound;
  std::vector<LoggedName> names;
  bool isInUserFile = false;

  /// For each inclusion, its place in `files`.
  std::map<clang::FileID, size_t> indices;

  bool skips(clang::FileID file, uint32_t offset) const;
  /// Fills `names`. The parser's tokens are to be passed here.
  void log(const clang::Token &token);
};

/// Fills all but `names`.
void watchReading(clang::Preprocessor &preprocessor, Reading &reading);

} // namespace cuconst
