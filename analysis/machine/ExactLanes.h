// Integer operations that keep what each lane holds, although a term that all share is unknown.
//
// With `i = 32 * block + lane`, the lanes of `i % 8` hold 0 to 7, whatever the block. Those of
// `i / 8` hold 0 to 3, plus a new unknown term.
#pragma once

#include "analysis/machine/Number.h"

namespace cuconst {

/// Nothing if the lanes of the result cannot be told.
std::optional<Number> applyExactly(Operator op, Scalar type, const Number &a, const Number &b);

} // namespace cuconst
