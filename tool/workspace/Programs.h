// Links the units into programs and analyses each, and parses the units that a program turns out to
// need.
#pragma once

#include "analysis/driver/ProgramResult.h"
#include "tool/workspace/Analysis.h"

namespace cuconst {

/// By a digest of all that they rest on. A program that is met again is not analysed again.
using ProgramResults = std::map<std::string, ProgramResult>;

/// Adds the findings, gaps and map of every program to the analysis.
void analysePrograms(const Run &run, ProgramResults &known, Analysis &analysis);

} // namespace cuconst
