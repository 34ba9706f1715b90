// An overview of a program's constant symbols: size, copies, uploads and readers.
#pragma once

#include "analysis/results/Results.h"

namespace cuconst {

struct MappedRead {
  std::string kernel;
  Location where;
  /// Nothing where code that we cannot see picks the element.
  std::optional<Ways> ways;
  Cost cost;
  auto operator<=>(const MappedRead &) const = default;
  auto fields() { return std::tie(kernel, where, ways, cost); }
};

/// A program that holds a symbol, and the executable or library in which each of its copies lies.
struct MappedProgram {
  std::string name;
  std::vector<std::string> copies;
  auto operator<=>(const MappedProgram &) const = default;
  auto fields() { return std::tie(name, copies); }
};

/// One declaration, with all the copies that it gives.
struct MappedSymbol {
  std::string name;
  std::string type;
  Location where;
  int64_t size = 0;
  bool hasInitialiser = false;
  bool isRead = false;
  /// The unit that holds each copy.
  std::vector<Path> copies;
  std::vector<Location> uploads;
  std::vector<MappedRead> reads;
  std::vector<MappedProgram> programs;
  /// What a library's callers must do first, as sentences.
  std::vector<std::string> preconditions;
  auto fields() {
    return std::tie(name, type, where, size, hasInitialiser, isRead, copies, uploads, reads,
                    programs, preconditions);
  }
};

std::vector<MappedSymbol> mapSymbols(const Results &results);
/// Joins the entries for the same declaration, and sorts them.
std::vector<MappedSymbol> mergeMap(std::vector<MappedSymbol> symbols);

} // namespace cuconst
