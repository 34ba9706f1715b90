// Gathers divergent reads into pieces of advice, and decides which are worth giving.
#pragma once

#include "analysis/results/Results.h"

#include <map>

namespace cuconst {

enum class Divergence : uint8_t { ByPosition, ByData, OfParameter };

/// The divergent reads of one declaration in one function.
struct ReadGroup {
  /// The worst at each place.
  std::map<Location, const DeviceRead *> reads;
  const DeviceRead *worst = nullptr;
  const DeviceRun *worstRun = nullptr;
  std::map<const DeviceRun *, Requests> requestsByRun;
  Spread spread = Spread::Nowhere;
  /// In most warps, every lane of one of the reads can have an address of its own.
  bool isScattered = false;

  /// In the costliest launch.
  Cost cost() const;
};

/// Groups that stand in one line, or share their cause and their table or function. The first is
/// the worst.
using Advice = std::vector<ReadGroup>;

std::vector<Advice> adviceOn(const Results &results, Divergence kind);

/// The declarations that some launch would read more slowly from global memory, and the
/// keywords of those declarations.
std::set<Location> servedByBroadcast(const DeviceFacts &device);

} // namespace cuconst
