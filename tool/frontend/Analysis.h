// Brings a project's units to findings: from the cache, or by parsing them.
#pragma once

#include "checks/SymbolMap.h"
#include "tool/cache/Cache.h"
#include "tool/frontend/Parse.h"

namespace cuconst {

struct Analysis {
  /// One for each of the project's inputs.
  std::vector<UnitResult> units;
  /// Of every check, before suppressions, and in no order.
  std::vector<Finding> findings;
  std::vector<MappedSymbol> map;
  size_t cached = 0;
  /// For --verbose: which units lost time to a shortcut that did not suit them.
  std::set<std::string> retries;
};

/// Fills `units`.
void analyseUnits(const Project &project, const Settings &settings, Cache &cache,
                  Analysis &analysis);
/// Fills the rest, from the units' summaries alone.
void analysePrograms(const Project &project, const Settings &settings, Cache &cache,
                     Analysis &analysis);
/// Whether the unit belongs to the share that --shard names.
bool isInShard(const Input &input, const Project &project, const Settings &settings);

} // namespace cuconst
