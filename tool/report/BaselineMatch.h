// Pairs the entries of a baseline with today's findings and gaps, though the code has moved.
#pragma once

#include "tool/report/Baseline.h"

namespace cuconst {

/// Takes what the baseline lists out of the report, and puts in the entries that are left over.
/// Of several findings alike, the last ones are new.
void applyBaseline(Baseline baseline, const Result &result, Report &report);

} // namespace cuconst
