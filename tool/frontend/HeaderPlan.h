// Chooses which system headers to precompile, and for which units.
#pragma once

#include "tool/frontend/Arguments.h"
#include "tool/frontend/SharedHeaders.h"

#include <deque>

namespace cuconst {

struct PendingUnit {
  size_t index = 0;
  const Input *input = nullptr;
  Arguments arguments;
  std::string key;
  /// The cache has its result.
  bool isDone = false;
  /// The last of the chain of headers that it may use; null for none.
  const SharedHeaders *headers = nullptr;
};

/// With a cache, precompiled headers are kept for later runs. This says which are then precompiled
/// even for one unit: the prelude and large libraries, or all.
enum class Keeping : uint8_t { None, Heavy, All };

/// Units with equal shared arguments get a tree with the prelude at its root. Of what several of
/// them include, a path through it adds Thrust and CUB, then the standard headers, then the rest.
/// A unit that has headers already starts from those.
/// `mayGetMore`: a later round may parse another CUDA unit, which would share the prelude.
std::deque<SharedHeaders> planHeaders(std::vector<PendingUnit> &units, Keeping keeping,
                                      bool mayGetMore);

} // namespace cuconst
