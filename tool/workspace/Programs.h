// Links the units into programs and judges each, and parses the units that a program turns out to
// need.
#pragma once

#include "analysis/evidence/Verdict.h"
#include "tool/workspace/Analysis.h"

namespace cuconst {

/// By a digest of all that they rest on. A program that is met again is not judged again.
using Verdicts = std::map<std::string, Verdict>;

/// Adds the findings, gaps and map of every program to the analysis.
void judgePrograms(const Run &run, Verdicts &known, Analysis &analysis);

} // namespace cuconst
