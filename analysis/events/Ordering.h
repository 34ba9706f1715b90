// Which later events can start before a piece of work on a stream has finished.
#pragma once

#include "analysis/events/EventGraph.h"

namespace cuconst {

class Ordering {
public:
  explicit Ordering(const EventGraph &graph) : graph(graph) {}

  using Visitor = llvm::function_ref<void(const Event &later, Condition paths)>;
  /// Visits each later event with the paths on which it does not wait for `first`. It may stop once
  /// all of `streams` wait; without any, it goes on until the host does.
  void forEachUnordered(const Event &first, llvm::ArrayRef<const Event *> streams,
                        Visitor visit) const;

  /// Some walk was cut short, as the walks together have taken too long.
  bool isExhausted() const;

private:
  const EventGraph &graph;
  /// For each event, the paths that reach it or any later one, or more than those.
  mutable std::vector<Condition> remaining;
  mutable uint64_t steps = 0;
};

} // namespace cuconst
