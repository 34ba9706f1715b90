// What the three divergent-* checks share: saying what reads cost, and what cures that.
#pragma once

#include "analysis/evidence/Advice.h"
#include "analysis/evidence/Check.h"

namespace cuconst {

/// Reports each piece of advice whose worst read is of that kind.
void reportDivergence(const Evidence &evidence, Divergence kind, Findings &out);

std::string describeWays(Ways ways);

} // namespace cuconst
