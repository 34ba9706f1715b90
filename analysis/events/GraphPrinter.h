// An event graph as text, for --dump-trace.
#pragma once

#include "analysis/events/EventGraph.h"

namespace cuconst {

void print(const EventGraph &graph, const Table<Reason> &reasons, llvm::raw_ostream &out);

} // namespace cuconst
