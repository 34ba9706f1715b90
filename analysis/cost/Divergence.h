// What the three divergent-* checks share: saying what reads cost, and what fixes that.
#pragma once

#include "analysis/cost/Advice.h"
#include "analysis/findings/Check.h"

namespace cuconst {

/// Reports each piece of advice whose worst read is of that kind.
void reportDivergence(const Results &results, Divergence kind, Findings &out);

std::string describeWays(Ways ways);

} // namespace cuconst
