// The ways and the requests of one warp's reads.
#include "analysis/device/WarpRun.h"

#include "analysis/machine/NumberRows.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace cuconst {

/// A pass over a loop on widened values stands for this many trips. With the first trip and two or
/// three passes, a loop of unknown length counts as about ten trips.
static constexpr double TripsInPass = 4;
/// The hardware loads at most this many bytes at once, and at least a word.
static constexpr int64_t WidestLoad = 8;
static constexpr int64_t WordSize = 4;
/// A table with more entries is not taken for the weights of a stencil.
static constexpr int64_t MaxStencil = 1024;
/// The likely ways of a lookup by a label.
static constexpr unsigned LabelsInWarp = 2;

double WarpRun::weight() const { return wideningLoops ? std::pow(TripsInPass, wideningLoops) : 1; }

void WarpRun::countWork() {
  seen.work += static_cast<double>(budget.spent - stepsCounted) * weight();
  stepsCounted = budget.spent;
}

/// Whether `size` bytes at `offset` may include the byte at `position`.
static bool mayCover(const Number &offset, int64_t size, int64_t position) {
  if (position < offset.low || offset.sources & FromUnseen)
    return position >= offset.low;
  const auto reaches = [&](int64_t start) {
    const Wide gap = Wide{position} - start;
    return offset.term ? (gap % offset.step + offset.step) % offset.step < size
                       : gap >= 0 && gap < size;
  };
  return position < Wide{offset.high} + size &&
         (!offset.exact ||
          llvm::any_of(rowsOf(offset), [&](const Row &row) { return llvm::any_of(row, reaches); }));
}

/// The offsets in a warp that has that many ways; empty if they are not known.
static std::vector<int64_t> lanesWith(unsigned ways, const Number &offset, const Active &active) {
  std::vector<int64_t> offsets;
  if (!offset.exact || !offset.rows)
    return offsets;
  for (const Row &row : *offset.rows)
    for (const LaneMask lanes : active.options)
      if (countDistinct(row, lanes) == ways) {
        const int64_t least = std::min<int64_t>(0, std::ranges::min(row));
        for (unsigned lane = 0; lane < WarpSize; ++lane)
          offsets.push_back(lanes >> lane & 1 ? row[lane] - least : -1);
        return offsets;
      }
  return offsets;
}

/// Whether knowing the warp or the block could decide a test on the path.
static bool hasUndecidedTestOfPosition(const Decision *path) {
  for (; path && path->undecided; path = path->parent)
    if (const SourceSet sources = path->condition.sources;
        sources & (FromPosition | FromBlock) && !(sources & FromData))
      return true;
  return false;
}

/// In `radius[elementOf[type[i]]]` the index is an attribute of an attribute, and is trusted to fit
/// the table. A sample or a hash would have to be cut down to fit.
bool WarpRun::isPickedByLabel(const Value &address) const {
  return indirectLoads.contains(address.origin) && address.number.high >= INT32_MAX;
}

/// True for the load of `job.mask` in `job.mask ? a : b`, which does not follow the pointer.
bool WarpRun::isOnlyTestedForNull(Site load) const {
  const Function &function = *frame->functionRef.function;
  bool isTested = false;
  for (const Node &user : function.nodes)
    for (const auto &[position, operand] : llvm::enumerate(function.operandsOf(user))) {
      if (function.nodes[operand].op != Op::Load || function.nodes[operand].place != load.place ||
          function.nodes[operand].type != Address)
        continue;
      isTested = (user.op == Op::If && position == 0) ||
                 (user.op == Op::Convert && user.type == Bool) ||
                 (user.op == Op::Binary && isComparison(user.detailAs<Operator>()));
      if (!isTested)
        return false;
    }
  return isTested;
}

ObservedRead WarpRun::describeRead(const Value &address, int64_t size, Site site) const {
  const Object &object = objects[address.object];
  const Number &offset = address.number;
  // An operator that takes `table[i]` by reference is not the line to change.
  const Frame *owner = frame;
  while (address.isPickedThere && address.named && owner && owner->serial != address.frame)
    owner = owner->caller;
  const bool isInCallee = owner && owner != frame;
  ObservedRead read{{.symbol = constantAt(address),
                     .name = *object.name,
                     .declaration = object.site,
                     .where = isInCallee ? address.named : site,
                     .function = (owner ? owner : frame)->functionRef.site(),
                     .load = isInCallee ? site : Site{},
                     .cause = address.origin,
                     .ways = countWays(offset, state.active),
                     .isByData = (offset.sources & FromData) != 0,
                     .isByLabel = isPickedByLabel(address),
                     .isInLoop = loops > 0}};
  read.isFolded = offset.value() && !offset.sources;
  if (object.size > 0 && !offset.isConcrete()) {
    // Reads are taken to stay inside their object.
    const int64_t last = std::min(object.size - size, offset.high);
    const int64_t stride = std::max<int64_t>(size, offset.exact ? 1 : offset.grain);
    read.ways.max = std::clamp<int64_t>(1 + last / stride, 1, read.ways.max);
  }
  const bool isUnseen = offset.sources & FromUnseen || (state.path && state.path->isUnseen);
  read.ways.min = undecidedLoops || isUnseen ? 1 : std::min(read.ways.min, read.ways.max);
  read.seenWays = isUnseen ? 1 : read.ways.max;
  if (read.seenWays > 1) {
    const bool isUncertain = read.ways.min < read.ways.max || (state.path && state.path->undecided);
    read.isUnsettled = read.isByData ? hasUndecidedTestOfPosition(state.path) : isUncertain;
  }
  return read;
}

/// In `weights[max(-radius, -x) + radius]`, lanes differ only where `x` is near an end of the grid.
/// Elsewhere the side that follows `x` would leave the table.
bool WarpRun::isClampedAtEdge(const Value &address, int64_t size) const {
  const SourceSet sources = address.number.sources;
  if (!(sources & FromClamp) || sources & FromData)
    return false;
  const int64_t entries = objects[address.object].size / size;
  double threads = static_cast<double>(warps.threads());
  for (const size_t axis : {0, 1, 2})
    threads *=
        static_cast<double>(warps.launch->grid[axis] ? warps.launch->grid[axis] : MaxBlocks[axis]);
  return entries <= (loops ? MaxStencil : int64_t{WarpSize}) &&
         threads > 4.0 * static_cast<double>(entries);
}

Spread WarpRun::spreadOf(const Value &address, int64_t size) const {
  if (isClampedAtEdge(address, size))
    return Spread::Edges;
  const SourceSet sources = address.number.sources;
  const bool stepsAtBoundary = sources & FromBoundary && !(sources & (FromPosition | FromData));
  const bool isInThinSlice = state.path && state.path->isRare;
  return stepsAtBoundary || isInThinSlice ? Spread::Boundaries : Spread::Anywhere;
}

void WarpRun::countRequests(ObservedRead &total, const ObservedRead &read, const Value &address,
                            int64_t size, bool isOneOfSeveral) {
  const auto countBroadcast = [&] {
    total.broadcasts += weight();
    total.broadcastsOnEachTrip |= wideningLoops > 0;
  };
  if (read.ways.max == 1)
    return countBroadcast();
  // Constant memory does not change, so the compiler may keep what the same address gave before.
  const uint64_t request = combine(address.identity(), state.active.possible());
  const bool isRepeated = lastRequests.contains(request);
  if (const auto [last, isNew] = lastRequest.try_emplace(&total, request); !isNew)
    lastRequests.erase(lastRequests.find(std::exchange(last->second, request)));
  lastRequests.insert(request);

  const auto loads = [&](int64_t width) {
    return size > WidestLoad ? static_cast<double>(llvm::divideCeil(size, width)) : 1;
  };
  total.requests.max += wideningLoops ? INFINITY : (read.ways.max - 1) * loads(WordSize);
  const bool isSure = !isOneOfSeveral && !wideningLoops && !(state.path && state.path->undecided);
  const bool isFirst = allRequests.insert(request).second;
  if (isSure && isFirst)
    total.requests.min += read.ways.min - 1;
  if (read.seenWays == 1)
    return;
  const Spread spread = spreadOf(address, size);
  total.spread = std::max(total.spread, spread);
  if (isRepeated || spread != Spread::Anywhere)
    return countBroadcast();
  // All of a warp's labels may well be the same.
  if (read.isByLabel)
    countBroadcast();
  else
    total.divergesOnEachTrip |= wideningLoops > 0;
  const unsigned likelyWays = read.isByLabel ? LabelsInWarp : read.seenWays;
  total.requests.likely += (likelyWays - 1) * loads(WidestLoad) * weight();
  if (read.seenWays >= std::min<int64_t>(WarpSize, warps.threads()))
    total.scatteredShare = 1;
}

uint32_t WarpRun::recordRead(const Value &address, int64_t size, Site site, bool isOneOfSeveral) {
  const Number &offset = address.number;
  ObservedRead read = describeRead(address, size, site);
  const bool isOnUnseenPath = state.path && state.path->isUnseen;
  if (slice && (!offset.isUniform() || offset.sources & FromUnseen || isOnUnseenPath))
    giveUp();
  if (const Symbol *symbol = read.symbol) {
    ReadBytes &bytes =
        seen.extents.possiblyRead.try_emplace(keyOf({}, *symbol), symbol).first->second;
    if (offset.sources & FromUnseen)
      bytes.add(0, Unbounded);
    else if (warps.values && offset.isConcrete() && offset.rows)
      for (const Row &row : *offset.rows)
        for (LaneMask lanes = state.active.possible(); lanes; lanes &= lanes - 1)
          bytes.add(saturate(row[std::countr_zero(lanes)]),
                    saturate(Wide{row[std::countr_zero(lanes)]} + size));
    else
      bytes.add(saturate(offset.low), saturate(Wide{offset.high} + size));
    for (const PointerSlot &slot : objects[address.object].type->pointers)
      if (!seen.sightings.pointersRead.contains({symbol, slot.offset}) &&
          mayCover(offset, size, slot.offset) && !isOnlyTestedForNull(site))
        seen.sightings.pointersRead.emplace(symbol, slot.offset);
    if (offset.reason && !read.hasKnownWays())
      blame(*symbol, reasons[offset.reason]);
  }
  ObservedRead &total =
      seen.reads[{read.where, read.declaration, read.symbol ? read.symbol->index : 0}];
  if (read.rank() > total.rank())
    read.lanes = lanesWith(read.ways.max, offset, state.active);
  total.takeWorse(read);
  countRequests(total, read, address, size, isOneOfSeveral);
  if (read.seenWays > 1 && !read.isByData)
    unstored.insert(&total);
  readsById.push_back(&total);
  return readsById.size() - 1;
}

void WarpRun::recordUnseenRead(Value address, Site site) {
  address.number.sources |= FromUnseen;
  recordRead(address, 1, site);
}

} // namespace cuconst
