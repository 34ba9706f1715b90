// Which events of a trace are sure to follow which: in the code, and on the GPU's streams.
#pragma once

#include "analysis/host/Trace.h"

namespace cuconst {

class Ordering {
public:
  explicit Ordering(const Trace &trace);

  /// A run that reaches `later` has passed `earlier`, unless it met an error on the way.
  bool leadsTo(const Event &earlier, const Event &later) const;
  /// The doubt on a branch that `earlier` depends on and `later` does not, if there is one.
  DoubtId doubtOnWay(const Event &earlier, const Event &later) const;
  /// They run on two threads, and nothing that we know of makes one wait for the other.
  bool areConcurrent(const Event &earlier, const Event &later) const;

  /// The GPU has finished `earlier` by the time that `later` starts. Where we cannot tell which
  /// stream or event a call means, it counts as waiting for everything; unseen code does not.
  bool finishesBefore(const Event &earlier, const Event &later) const;
  /// The last unseen code between the two that may wait, or null.
  const event::Unseen *unseenBetween(const Event &earlier, const Event &later) const;

  /// The host has waited for everything at some point after `earlier`, up to `later`.
  bool hasBarrierBetween(const Event &earlier, const Event &later) const {
    return barriers[indexOf(later)] > indexOf(earlier);
  }

private:
  /// For each stream, how many of its operations are known to be finished.
  using Clock = llvm::SmallDenseMap<uint64_t, unsigned, 4>;

  void numberGuards();
  void setClocks();
  bool encloses(uint32_t outer, uint32_t inner) const;
  size_t indexOf(const Event &event) const { return &event - trace.events.data(); }

  const Trace &trace;
  /// The guards in depth-first order: where each comes, and how many it encloses with itself.
  std::vector<uint32_t> guardPositions;
  std::vector<uint32_t> guardSizes;
  std::vector<Clock> clocks;
  /// The last event, up to each, at which the host waited for everything; and may have.
  std::vector<size_t> barriers;
  std::vector<size_t> unseenWaits;
};

} // namespace cuconst
