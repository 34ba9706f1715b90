// Launches that read one unit's copy of a symbol after another unit's copy has had newer data.
#pragma once

#include "analysis/evidence/Evidence.h"

namespace cuconst {

struct LaggingCopy {
  /// The last upload to the copy that is read, and the later one to the other copy.
  const Event *older = nullptr;
  const Event *update = nullptr;
  /// The upload that `update` replaces, or null.
  const Event *replaced = nullptr;
  Site read;
};

std::vector<LaggingCopy> findLaggingCopies(const Evidence &evidence, const Trace &trace,
                                           const Ordering &ordering);

} // namespace cuconst
