// A run over a region gives bounds that hold for each of its warps. A region whose bounds are not
// tight is split, and its parts keep those bounds until they have had runs of their own.
//
// For a stencil that is cut short at the ends of 4096 blocks of 8 warps:
//
//   all warps          1 to 9 ways   split into the first block, the last, and those between
//   blocks 1 to 4094   1 way         done: this is nearly all of the launch
//   block 4095         1 way         done
//   block 0            1 to 9 ways   split into warps, of which the first has 9 ways
#include "analysis/device/Regions.h"

#include "analysis/device/Limits.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace cuconst {
namespace {

/// Where the launch leaves sizes open, likely counts are for this many blocks on an axis, and this
/// many warps in a block.
constexpr double LikelyBlocks = 64;
constexpr int64_t LikelyWarps = 4;

struct Region {
  Warps warps;
  /// Of the launch's warps.
  double share = 1;
  /// It lies on the border of a grid that has an inside.
  bool isEdge = false;
  /// Its own, or else those of a region around it.
  std::shared_ptr<const Observations> seen;
  bool hasOwnRun = false;
};

bool isUnsettled(const Region &region) {
  return region.seen->anyRead([](const ObservedRead &read) { return read.isUnsettled; });
}

bool haveSameBounds(const Observations &a, const Observations &b) {
  return llvm::equal(a.reads, b.reads, [](const auto &x, const auto &y) {
    return x.second.ways == y.second.ways && x.second.requests.min == y.second.requests.min &&
           x.second.requests.max == y.second.requests.max;
  });
}

std::vector<Region> splitByWarp(const Region &whole) {
  const int64_t warps = whole.warps.inBlock();
  const int64_t counted = whole.warps.isBlockKnown() ? warps : std::min(warps, LikelyWarps);
  std::vector<Region> parts(warps, whole);
  for (auto [index, part] : llvm::enumerate(parts)) {
    part.warps.index = index;
    part.share = *part.warps.index < counted ? whole.share / static_cast<double>(counted) : 0;
  }
  return parts;
}

/// Takes `blocks` of one axis out of `rest`, at whose start or end they lie.
Region cutOff(Region &rest, size_t axis, Interval blocks) {
  Interval &left = rest.warps.blocks[axis];
  const bool isKnown = rest.warps.launch->grid[axis] != 0;
  Region part = rest;
  part.warps.blocks[axis] = blocks;
  part.share *= isKnown ? static_cast<double>(blocks.size()) / static_cast<double>(left.size())
                        : 1 / LikelyBlocks;
  rest.share -= part.share;
  left = blocks.first == left.first ? Interval{blocks.last + 1, left.last}
                                    : Interval{left.first, blocks.first - 1};
  return part;
}

/// The borders of the grid that the region still has, and what is left; or nothing.
std::vector<Region> peel(Region rest) {
  std::vector<Region> parts;
  for (const size_t axis : {0, 1, 2}) {
    const Interval blocks = rest.warps.blocks[axis];
    const int64_t extent = rest.warps.launch->grid[axis];
    const bool isWhole = blocks.size() == (extent ? extent : MaxBlocks[axis]);
    if (!rest.seen->usesBlockIndex[axis] || !isWhole || blocks.size() < 3)
      continue;
    parts.emplace_back(cutOff(rest, axis, {0, 0})).isEdge = true;
    if (extent)
      parts.emplace_back(cutOff(rest, axis, {blocks.last, blocks.last})).isEdge = true;
  }
  if (!parts.empty())
    parts.push_back(std::move(rest));
  return parts;
}

std::vector<Region> halve(Region rest) {
  for (const size_t axis : {2, 1, 0})
    if (const Interval blocks = rest.warps.blocks[axis];
        rest.seen->usesBlockIndex[axis] && rest.warps.launch->grid[axis] && blocks.size() > 1) {
      Region half = cutOff(rest, axis, {blocks.first, blocks.first + blocks.size() / 2 - 1});
      return {std::move(half), std::move(rest)};
    }
  return {};
}

/// Empty if the region cannot be split.
std::vector<Region> split(Region whole) {
  whole.hasOwnRun = false;
  std::vector<Region> parts = peel(whole);
  if (parts.empty() && !whole.warps.index && whole.warps.inBlock() > 1)
    parts = splitByWarp(whole);
  return parts.empty() ? halve(whole) : parts;
}

Spread spreadOf(const ObservedRead &read, const Region &region, const Warps &all) {
  const auto isFirst = [](Interval blocks) { return blocks.last == 0; };
  if (llvm::all_of(region.warps.blocks, isFirst) && !llvm::all_of(all.blocks, isFirst))
    return std::min(read.spread, Spread::FirstBlock);
  return region.isEdge ? std::min(read.spread, Spread::Edges) : read.spread;
}

Observations average(llvm::ArrayRef<Region> regions, const Warps &all) {
  Observations mean;
  for (const Region &region : regions) {
    mean.sightings.include(region.seen->sightings);
    mean.work += region.share * region.seen->work;
    mean.slowPlaces = std::max(mean.slowPlaces, region.seen->slowPlaces);
    for (const auto &[key, read] : region.seen->reads) {
      ObservedRead &total = mean.reads[key];
      total.takeWorse(read);
      total.requests.likely += region.share * read.requests.likely;
      total.broadcasts += region.share * read.broadcasts;
      total.scatteredShare += region.share * read.scatteredShare;
      total.spread = std::max(total.spread, spreadOf(read, region, all));
    }
  }
  // Where shares are guesses, the mean is only known to lie between the extremes.
  const bool areSharesKnown = all.isBlockKnown() && !llvm::is_contained(all.launch->grid, 0);
  for (auto &[key, total] : mean.reads) {
    Requests &bounds = total.requests;
    bounds.min = areSharesKnown ? 0 : INFINITY;
    for (const Region &region : regions) {
      const auto found = region.seen->reads.find(key);
      const Requests own = found == region.seen->reads.end() ? Requests() : found->second.requests;
      bounds.min =
          areSharesKnown ? bounds.min + region.share * own.min : std::min(bounds.min, own.min);
      bounds.max =
          areSharesKnown ? bounds.max + region.share * own.max : std::max(bounds.max, own.max);
    }
  }
  return mean;
}

} // namespace

Observations averageOver(const DeviceCode &code, FunctionRef entry, const Warps &all,
                         uint64_t steps) {
  uint64_t spent = 0;
  unsigned runs = 0;
  unsigned futileRuns = 0;
  const auto run = [&](Region &region) {
    auto seen = std::make_shared<const Observations>(
        WarpRun(code, region.warps, unrollingBudget(steps)).run(entry));
    std::swap(seen, region.seen);
    region.hasOwnRun = true;
    spent += region.seen->steps;
    ++runs;
    futileRuns += seen && isUnsettled(region) && haveSameBounds(*seen, *region.seen);
  };
  // One run can stand for all warps only if each is a stretch of one row of the block.
  std::vector<Region> open =
      all.block[0] % WarpSize ? splitByWarp({all}) : std::vector<Region>{{all}};
  llvm::for_each(open, run);
  // A run of the first block alone has numbers in the place of `blockIdx`, and cannot tell a clamp.
  std::set<AccessKey> clamped;
  for (const Region &region : open)
    for (const auto &[key, read] : region.seen->reads)
      if (read.spread == Spread::Edges)
        clamped.insert(key);
  // Whatever it costs, there is room for a run of the grid's inside.
  const uint64_t allowance = std::max(StepsInLaunch, 2 * spent);
  const unsigned futileAllowance = MaxFutileRuns + open.size();
  std::vector<Region> done;
  while (!open.empty() && spent < allowance && runs < MaxRuns && futileRuns < futileAllowance) {
    const auto next = llvm::max_element(open, [](const Region &a, const Region &b) {
      return std::pair(!a.hasOwnRun, a.share) < std::pair(!b.hasOwnRun, b.share);
    });
    if (!next->hasOwnRun) {
      run(*next);
      continue;
    }
    Region region = std::move(*next);
    open.erase(next);
    const std::vector<Region> parts = isUnsettled(region) ? split(region) : std::vector<Region>();
    llvm::append_range(open, parts);
    if (parts.empty())
      done.push_back(std::move(region));
  }
  llvm::append_range(done, open);
  Observations mean = average(done, all);
  for (auto &[key, read] : mean.reads)
    if (clamped.contains(key) && read.spread <= Spread::Edges)
      read.requests.likely = read.scatteredShare = 0;
  mean.steps = spent;
  return mean;
}

} // namespace cuconst
