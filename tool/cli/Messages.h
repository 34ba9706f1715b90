// What the command line says on standard error: progress, problems and the summary.
#pragma once

#include "tool/report/Report.h"

#include <chrono>

namespace cuconst {

/// Prints one line.
void say(llvm::StringRef words);

/// On a terminal it rewrites one line. In a log it adds a line now and then.
class ProgressLine {
public:
  void operator()(const char *done, size_t finished, size_t total, const char *what);
  /// Leaves the terminal's line empty for what follows.
  void clear() const;

private:
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  Clock::time_point last = start;
};

/// For --verbose.
void describeCommands(const Project &project);
/// For --run: the unproven symbols that it has exercised, and the kernels that have no source.
void describeRun(const Analysis &analysis);
/// The units with problems, the stale entries of the baseline, and a line of totals.
void summarise(const Report &report, size_t cachedUnits);

} // namespace cuconst
