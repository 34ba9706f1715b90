// Recognises the conditions that set a thin part of the grid apart. What diverges only there
// costs an average warp next to nothing. None of this affects the bounds on ways or on cost.
#pragma once

#include "analysis/machine/Number.h"

namespace cuconst {

/// Whether a choice between the two is one between a position in the grid and a limit.
bool isClamp(const Number &a, const Number &b);

/// Marks the result of the comparison `a op b`. With `x` a position in a wide grid:
///
///   x < limit     lanes disagree only in the warps on that limit: FromBoundary, not FromPosition
///   x == limit    the same, and it is rarely true
///   !(x == limit) is rarely false
void markBoundary(Number &result, Operator op, const Number &a, const Number &b);

/// That of `condition ? a : b`, which is also how `&&` and `||` are run.
std::optional<bool> rareOutcomeOfChoice(const Number &condition, const Number &a, const Number &b);

} // namespace cuconst
