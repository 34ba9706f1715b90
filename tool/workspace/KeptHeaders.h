// Carries precompiled headers from one run to the next, so that an edit costs only the user's own
// code.
#pragma once

#include "tool/frontend/SharedHeaders.h"
#include "tool/workspace/Analysis.h"

namespace cuconst {

class KeptHeaders {
public:
  KeptHeaders(const Run &run, DependencyCheck &check)
      : run(run), check(check), room(uint64_t{run.settings.cacheMegabytes} << 19) {}

  /// Fills their file, if the cache has them and their sources are untouched.
  std::optional<HeaderIndex> load(const SharedHeaders &headers);
  /// Stores built headers, and those that they build on.
  void store(const SharedHeaders &headers);

private:
  const Run &run;
  DependencyCheck &check;
  /// In bytes. Half of the cache stays for the results.
  uint64_t room;
  std::set<const SharedHeaders *> stored;
};

} // namespace cuconst
