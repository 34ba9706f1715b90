// Brings a project's units to findings: from the cache, or by parsing them.
#pragma once

#include "analysis/driver/SymbolMap.h"
#include "analysis/findings/Finding.h"
#include "analysis/ir/Gap.h"
#include "analysis/recording/Recording.h"
#include "tool/cache/Cache.h"
#include "tool/frontend/HeaderPool.h"
#include "tool/frontend/Parse.h"

namespace cuconst {

struct Analysis {
  /// One for each of the project's inputs.
  std::vector<UnitResult> units;
  /// For each program, its parsed units.
  std::vector<std::vector<size_t>> programs;
  /// Of every check, before suppressions, and in no order.
  std::vector<Finding> findings;
  std::vector<MappedSymbol> map;
  /// Before suppressions, and in no order.
  std::vector<Gap> gaps;
  /// The `__constant__` variables that the user's files spell, parsed or not.
  std::vector<Gap::Subject> symbols;
  /// As in a ProgramResult.
  llvm::DenseSet<NameHash> calledWhereInactive;
  /// For --run: as in a ReplayResult, over all processes and programs; and the replays that failed.
  std::set<Location> exercised;
  std::set<std::string> launchedKernels;
  std::set<std::string> matchedKernels;
  std::vector<std::string> failedReplays;
  /// For --dump-ir and --dump-trace.
  std::string dump;
  size_t cached = 0;
  /// For --verbose: which units lost time to a shortcut that did not suit them.
  std::set<std::string> retries;
};

/// Is told how far a step has come, as in "parsed", 3, 8, "unit".
using Progress =
    std::function<void(const char *done, size_t finished, size_t total, const char *what)>;

/// What the steps of one analysis share.
struct Run {
  const Project &project;
  const Settings &settings;
  const Drafts &drafts;
  Cache &cache;
  const Progress &onProgress;
  HeaderPool &headers;
  /// The -D and -U flags of the variant that is being tried, if one is.
  std::vector<std::string> variant = {};
  llvm::ArrayRef<Recording> recordings = {};
};

/// Fills `units`, and parses those that name symbols.
void analyseUnits(const Run &run, Analysis &analysis);
/// Parses these units, or takes them from the cache.
void parseUnits(const Run &run, const std::set<size_t> &units, Analysis &analysis);
/// Fills the rest, and parses the other units that the programs need.
void analysePrograms(const Run &run, Analysis &analysis);

/// Whether the unit belongs to the share that --shard names.
bool isInShard(const Input &input, const Project &project, const Settings &settings);

} // namespace cuconst
