// Which events of a trace are sure to follow which: in the code, and on the GPU's streams.
#pragma once

#include "analysis/host/Facts.h"

namespace cuconst {

class Ordering {
public:
  explicit Ordering(const Trace &trace);

  /// A run that reaches `later` has passed `earlier`, unless it met an error on the way.
  bool leadsTo(const Event &earlier, const Event &later) const;
  /// The GPU has finished `earlier` by the time that `later` starts. Where we cannot tell which
  /// stream or event a call means, it counts as waiting for everything.
  bool finishesBefore(const Event &earlier, const Event &later) const;
  /// The BeginCapture that is open at the event, if any.
  const Event *captureAt(const Event &event) const { return captures[indexOf(event)]; }

private:
  /// For each stream, how many of its operations are known to be finished.
  using Clock = llvm::SmallDenseMap<uint64_t, unsigned, 4>;
  size_t indexOf(const Event &event) const { return &event - trace.events.data(); }

  const Trace &trace;
  std::vector<Clock> clocks;
  /// The last event, up to each, at which the host waited for everything.
  std::vector<size_t> barriers;
  std::vector<const Event *> captures;
};

} // namespace cuconst
