// Launches that read one unit's copy of a symbol after another unit's copy has had newer data.
#pragma once

#include "analysis/results/GraphState.h"

namespace cuconst {

struct LaggingCopy {
  /// The last upload to the copy that is read, and the later one to the other copy.
  const Event *older = nullptr;
  const Event *update = nullptr;
  /// Before the update, the two copies held the same data.
  bool wereEqual = false;
  Difference difference = Difference::Likely;
  Site read;
};

std::vector<LaggingCopy> findLaggingCopies(const GraphState &state);

} // namespace cuconst
