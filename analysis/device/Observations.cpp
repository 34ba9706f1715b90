#include "analysis/device/Observations.h"

#include "llvm/ADT/STLExtras.h"

namespace cuconst {

void ObservedRead::takeWorse(const ObservedRead &other) {
  const ObservedRead before = {{.ways = ways,
                                .requests = requests,
                                .broadcasts = broadcasts,
                                .scatteredShare = scatteredShare,
                                .spread = spread,
                                .isCopiedToShared = isCopiedToShared,
                                .divergesOnEachTrip = divergesOnEachTrip,
                                .broadcastsOnEachTrip = broadcastsOnEachTrip},
                               isFolded,
                               isUnsettled};
  if (name.data() == nullptr || other.rank() > rank())
    *this = other;
  else if (lanes.empty() && other.seenWays == seenWays)
    lanes = other.lanes;
  ways = {std::max(before.ways.min, other.ways.min), std::max(before.ways.max, other.ways.max)};
  requests = before.requests;
  broadcasts = before.broadcasts;
  scatteredShare = before.scatteredShare;
  spread = before.spread;
  isCopiedToShared = before.isCopiedToShared || other.isCopiedToShared;
  divergesOnEachTrip = before.divergesOnEachTrip || other.divergesOnEachTrip;
  broadcastsOnEachTrip = before.broadcastsOnEachTrip || other.broadcastsOnEachTrip;
  isFolded = before.isFolded || other.isFolded;
  isUnsettled = before.isUnsettled || other.isUnsettled;
}

void Sightings::include(const Sightings &other) {
  writes.insert(other.writes.begin(), other.writes.end());
  misalignments.insert(other.misalignments.begin(), other.misalignments.end());
  reasons.insert(other.reasons.begin(), other.reasons.end());
  pointersRead.insert(other.pointersRead.begin(), other.pointersRead.end());
  castReads.insert(other.castReads.begin(), other.castReads.end());
  readAsBits.insert_range(other.readAsBits);
  escaped.insert_range(other.escaped);
  entered.insert_range(other.entered);
  skipped.insert_range(other.skipped);
}

void Extents::add(const AccessKey &key, const Overrun &overrun) {
  Overrun &farthest = overruns.try_emplace(key, overrun).first->second;
  if (std::pair(!overrun.isConditional, std::abs(overrun.offset)) >
      std::pair(!farthest.isConditional, std::abs(farthest.offset)))
    farthest = overrun;
}

void Extents::include(const Extents &other) {
  for (const auto member :
       {&Extents::surelyRead, &Extents::possiblyRead, &Extents::discarded, &Extents::onlyCopied})
    for (const auto &[key, bytes] : other.*member) {
      ReadBytes &mine = (this->*member).try_emplace(key, bytes.symbol).first->second;
      for (const auto &[begin, end] : bytes.ranges)
        mine.add(begin, end);
    }
  unconditional.insert_range(other.unconditional);
  for (const auto &[key, overrun] : other.overruns)
    add(key, overrun);
}

bool Observations::anyRead(llvm::function_ref<bool(const ObservedRead &)> test) const {
  return llvm::any_of(llvm::make_second_range(reads), test);
}

} // namespace cuconst
