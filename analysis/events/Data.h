// The bytes of an upload, as far as they can be told from those of another.
#pragma once

#include "analysis/ir/Bytes.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <vector>

namespace cuconst {

struct Data {
  struct Piece {
    /// In the symbol.
    Bytes bytes;
    /// Equal for equal values.
    uint64_t fingerprint = 0;
    /// It is one scalar. Otherwise another fingerprint need not mean another value: a table that a
    /// loop has filled gets a new one each time.
    bool isExact = false;
    std::optional<int64_t> value;
  };

  /// Equal for two uploads of the same data.
  uint64_t fingerprint = 0;
  /// In order, without those that hold zero. Nothing where the run does not know the contents.
  std::optional<std::vector<Piece>> pieces;
  /// Every byte has a known value.
  bool isKnown = false;
  /// It may have changed although its fingerprint has not, as code that we cannot see has its
  /// source.
  bool isVolatile = false;
  /// A real run has uploaded it from the device's memory, which the recorder does not read.
  bool isUnrecorded = false;
  /// It depends on the arguments of an entry point, or on the number of a thread.
  bool isCallers = false;
  bool isPerThread = false;

  /// True if these bytes are zero, or have not been given a value.
  bool isBlankAt(Bytes bytes) const;
};

enum class Difference : uint8_t {
  None,
  /// Nothing shows either way.
  Unknown,
  /// They were computed apart, and may still be equal.
  Likely,
  Sure,
};

/// Compares only those bytes.
Difference differenceOf(const Data &a, const Data &b, llvm::ArrayRef<Bytes> ranges);

} // namespace cuconst
