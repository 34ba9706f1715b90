// The least and the greatest value that an operation can give.
#pragma once

#include "analysis/machine/NumberRows.h"

namespace cuconst {

struct Range {
  int64_t low = -Unbounded;
  int64_t high = Unbounded;
};

Range rangeOf(Scalar type);
Range resultRange(Operator op, Scalar type, const Number &a, const Number &b);
Number within(Number number, Range range);

/// An end of a range that is unbounded stays so.
inline Wide stretch(int64_t end) {
  return std::abs(saturate(end)) == Unbounded ? Wide{saturate(end)} * 2 : Wide{end};
}

/// An unsigned value whose range reaches below zero has wrapped in some lanes.
inline bool mayHaveWrapped(const Number &number, Scalar type) {
  return type.kind == Scalar::Unsigned && number.low < 0;
}

/// A size that the program tests only from above, as in `if (side > 7) return;`. Where it is
/// squared or made unsigned, we take it not to be negative.
inline bool isCappedSize(const Number &number) {
  return number.sources & FromGuard && number.isUniform() && number.low <= INT32_MIN &&
         number.high > 0 && number.high < INT32_MAX;
}

} // namespace cuconst
