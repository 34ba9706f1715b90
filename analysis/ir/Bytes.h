// Ranges of bytes in a symbol or in a buffer.
#pragma once

#include <algorithm>
#include <cstdint>

namespace cuconst {

/// Larger than any size, and still safe to add to.
inline constexpr int64_t Unbounded = int64_t{1} << 62;

/// From `begin` up to, and without, `end`. The default is everything.
struct Bytes {
  int64_t begin = 0;
  int64_t end = Unbounded;

  auto operator<=>(const Bytes &) const = default;
  bool isEmpty() const { return begin >= end; }
  bool contains(Bytes other) const { return begin <= other.begin && other.end <= end; }
  Bytes operator&(Bytes other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  bool overlaps(Bytes other) const { return !(*this & other).isEmpty(); }
  Bytes movedBy(int64_t distance) const {
    return {begin + distance, end >= Unbounded / 2 ? Unbounded : end + distance};
  }
};

} // namespace cuconst
