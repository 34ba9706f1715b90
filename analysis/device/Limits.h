// How much work goes into the runs of device code.
#pragma once

#include "analysis/machine/Budget.h"

namespace cuconst {

inline constexpr uint64_t StepsInRun = 250'000;
/// For all regions of one launch together.
inline constexpr uint64_t StepsInLaunch = 300'000;
inline constexpr unsigned MaxRuns = 512;
/// Runs of a part that say no more than that of the whole.
inline constexpr unsigned MaxFutileRuns = 8;
/// A kernel below this is not worth a slice.
inline constexpr uint64_t CheapSteps = 2'500;
/// For a run that only looks at which bytes are read.
inline constexpr uint64_t StepsInBriefRun = 24'000;
/// For all of a program's runs of LaunchReads.h. After that, a kernel may read any byte.
inline constexpr uint64_t StepsInExactRuns = 4'000'000;
inline constexpr unsigned MaxTrips = 300;
/// Beyond this many sets of arguments for one block shape, only what they share counts.
inline constexpr size_t MaxContexts = 4;

/// After so many instances of a kernel template, one is not run if its reads are all fixed, and
/// earlier instances have them too.
inline constexpr unsigned MaxFixedInstances = 16;

/// Unrolls nothing, which is enough to show that reads are uniform.
inline Budget quickBudget(uint64_t steps) {
  return {.steps = steps, .stepsInLoop = steps, .trips = 1, .undecidedTrips = 1};
}

/// A second undecided trip shows that a grid-stride loop ends there, if the grid covers its data.
inline Budget unrollingBudget(uint64_t steps) {
  return {.steps = steps, .stepsInLoop = steps / 2, .trips = MaxTrips, .undecidedTrips = 2};
}

} // namespace cuconst
