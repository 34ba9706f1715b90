// A trace as text, for --dump-trace and for tests.
#pragma once

#include "analysis/host/Facts.h"

namespace cuconst {

void print(const Trace &trace, const Table<Doubt> &doubts, llvm::raw_ostream &out);

} // namespace cuconst
