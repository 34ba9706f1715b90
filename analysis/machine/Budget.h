// Every limit on a run's work, and what is said when one is reached.
#pragma once

#include "analysis/ir/Code.h"
#include "analysis/ir/Gap.h"
#include "analysis/ir/NameHash.h"
#include "analysis/ir/Reason.h"

namespace cuconst {

// Past these, a run goes on with less precise values.

/// Alternatives for the lanes of one number. More cost more time than their precision is worth.
inline constexpr size_t MaxRows = 96;
/// Objects that one pointer may lead to.
inline constexpr size_t MaxChoices = 4;
/// Values that one variable may have under different path conditions.
inline constexpr size_t MaxCases = 8;
/// Beyond this many cells an object is a table of data, not a set of variables.
inline constexpr size_t MaxCells = 160;
inline constexpr size_t MaxPointersInTable = 1024;
/// A read of at most this many different cells is followed cell by cell.
inline constexpr int64_t MaxGather = 32;
/// Values that still change after this many passes over a loop become unknown.
inline constexpr unsigned MaxRounds = 10;

// Past these, a call is not entered.

inline constexpr unsigned MaxCallDepth = 96;
/// Recursion is followed this deep; or the second, as long as the values decide every branch in it.
inline constexpr unsigned MaxReentries = 2;
inline constexpr unsigned MaxDecidedReentries = 8;
/// The functions that one virtual or indirect call may run.
inline constexpr size_t MaxTargets = 16;

/// The work that one run may do. A step is one operation.
struct Budget {
  /// After this many the run is over budget: it enters few calls, and unrolls no loop.
  uint64_t steps = 0;
  /// A loop is unrolled until it reaches one of these, and then run on widened values.
  uint64_t stepsInLoop = 0;
  unsigned trips = 0;
  unsigned undecidedTrips = 0;
  /// Once a loop has taken this many steps, what it changes becomes unknown at once, without a
  /// range. That takes two passes where ranges take five, which tells in loops that nest deeply.
  uint64_t stepsForRanges = UINT64_MAX;

  /// The run gives up at this effort, however little of it mattered.
  uint64_t mostEffort = UINT64_MAX;

  uint64_t spent = 0;
  /// The objects whose contents had to be merged. Where memory is large, these take the time.
  uint64_t merges = 0;
  /// The part of `spent` that went to code without an effect that is relevant.
  uint64_t refunded = 0;
  /// Where the run gave up, if it did.
  Site refusal;

  bool isOverBudget() const { return spent - refunded > steps; }
  /// The run gives up every path that it is on.
  bool isExhausted() const { return spent - refunded > 4 * steps || effort() > mostEffort; }
  uint64_t effort() const { return spent + 4 * merges; }
};

/// For a host run that starts in a function of so many operations.
inline Budget hostBudget(size_t operations) {
  return {.steps = 400'000 + 40 * operations,
          .stepsInLoop = 3'000,
          .trips = 33,
          .undecidedTrips = 2,
          .stepsForRanges = 3'000};
}
/// For all host runs of a program of so many operations together. It keeps the work linear in the
/// program's size. Once it is spent, each further run has enough for a small function.
inline uint64_t effortInProgram(size_t operations) { return 30'000'000 + 100 * operations; }
inline constexpr uint64_t LeastEffortInRun = 50'000;
/// On the host, one call is followed this often in a program, which keeps the work linear. A call
/// that carries a symbol is always followed, since each one may be a mistake of its own.
inline constexpr unsigned MaxVisits = 64;
/// The same where its kernels read only tables that nothing uploads: no order can be wrong there.
inline constexpr unsigned MaxVisitsForShapes = 4;
/// A loop without an effect that is relevant is no longer unrolled once all its runs have taken
/// this.
inline constexpr uint64_t StepsInIdleLoop = 30'000;
/// A host function that does not matter is run for its values if one call takes no more than the
/// first of these, and until all its calls have taken the second.
inline constexpr uint64_t StepsInAttempt = 12'000;
inline constexpr uint64_t StepsInAllAttempts = 100'000;

} // namespace cuconst
