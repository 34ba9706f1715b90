// Places in source files, and edits to them.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace cuconst {

/// An absolute file name, without symbolic links.
struct Path {
  std::string name;
  auto operator<=>(const Path &) const = default;
  auto fields() { return std::tie(name); }
};

struct Line {
  Path file;
  unsigned line = 0;
  auto operator<=>(const Line &) const = default;
  auto fields() { return std::tie(file, line); }
};

struct Location {
  Path file;
  unsigned line = 0;
  unsigned column = 0;
  /// The lines of the macros that the text came through; a NOLINT counts on any of them.
  std::vector<Line> macros;

  explicit operator bool() const { return line != 0; }
  bool operator==(const Location &other) const { return (*this <=> other) == 0; }
  std::strong_ordering operator<=>(const Location &other) const {
    return std::tie(file, line, column) <=> std::tie(other.file, other.line, other.column);
  }
  auto fields() { return std::tie(file, line, column, macros); }
};

struct Note {
  Location where;
  std::string message;
  auto operator<=>(const Note &) const = default;
  auto fields() { return std::tie(where, message); }
};

struct Edit {
  Path file;
  unsigned offset = 0;
  unsigned length = 0;
  std::string text;
  auto operator<=>(const Edit &) const = default;
  auto fields() { return std::tie(file, offset, length, text); }
};

/// Bounds on the number of distinct addresses that the worst warp reads at once.
struct Ways {
  unsigned min = 1;
  unsigned max = 1;
  auto operator<=>(const Ways &) const = default;
  auto fields() { return std::tie(min, max); }
};

/// Bounds on the extra requests of an average warp in one launch: the ways less one, summed over
/// the reads that run.
struct Cost {
  uint64_t min = 0;
  /// Nothing where no bound is known.
  std::optional<uint64_t> max = 0;

  auto operator<=>(const Cost &) const = default;
  auto fields() { return std::tie(min, max); }
};

} // namespace cuconst
