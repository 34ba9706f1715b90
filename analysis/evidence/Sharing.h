// Symbols that hold one user's data although several can run at once: threads, or the unknown
// callers of a library.
#pragma once

#include "analysis/evidence/Evidence.h"

namespace cuconst {

struct Sharing {
  enum Kind : uint8_t { ByThreads, ByStreams, ByHandles, ByObjects };
  Kind kind = ByThreads;
  Routine entry;
  const Event *upload = nullptr;
  const Event *launch = nullptr;
  /// If it has a site, whether the symbol is shared hangs on this.
  Doubt doubt;
};

/// At most one for each launch, as all that it reads has one cure.
std::vector<Sharing> findSharing(const Evidence &evidence);

} // namespace cuconst
