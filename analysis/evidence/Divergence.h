// What the three divergent-* checks share: grouping reads, and saying what they cost.
#pragma once

#include "analysis/evidence/Check.h"

namespace cuconst {

enum class Divergence : uint8_t { ByPosition, ByData, OfParameter };

/// Reports each symbol and function whose worst read is of that kind.
void reportDivergence(const Evidence &evidence, Divergence kind, Findings &out);
std::string describeWays(Ways ways);

} // namespace cuconst
