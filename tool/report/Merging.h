// Shows one finding for a mistake that several checks have reported.
#pragma once

#include "tool/report/Report.h"

namespace cuconst {

/// Drops each finding whose root causes an earlier check's findings have too. This comes after
/// NOLINT and the baseline, so that an accepted finding hides no other.
void mergeByRootCause(std::vector<Reported> &findings);

} // namespace cuconst
