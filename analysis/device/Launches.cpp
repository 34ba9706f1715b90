#include "analysis/device/Launches.h"

#include "analysis/device/Limits.h"
#include "analysis/device/Regions.h"

#include "llvm/ADT/STLExtras.h"

namespace cuconst {

/// Fills in what the launch leaves open: x is as large a multiple of 32 as a block can hold.
static Extent assumeBlock(const Function &entry, Extent block) {
  const int64_t most = entry.maxThreads ? entry.maxThreads : MaxThreads;
  if (!block[1])
    block[1] = block[0] % WarpSize ? std::clamp<int64_t>(most / block[0], 1, WarpSize) : 1;
  block[2] = std::max<int64_t>(block[2], 1);
  if (!block[0]) {
    const int64_t room = std::max<int64_t>(1, most / block[1] / block[2]);
    block[0] = most < WarpSize ? most : std::max<int64_t>(WarpSize, room / WarpSize * WarpSize);
  }
  return block;
}

static Warps allWarpsOf(const Function &entry, const Launch &launch) {
  Warps all{&launch, assumeBlock(entry, launch.block)};
  for (const size_t axis : {0, 1, 2})
    all.blocks[axis].last = (launch.grid[axis] ? launch.grid[axis] : MaxBlocks[axis]) - 1;
  return all;
}

/// One run for all warps, with no loop unrolled.
static Observations includeClosure(const DeviceCode &code, FunctionRef entry, const Warps &all) {
  const auto runSlice = [&] {
    return WarpRun(code, all, quickBudget(StepsInRun)).runSlice(entry, *code.relevantToSlice);
  };
  if (code.relevantToSlice && code.takesShortcuts) {
    Observations cheap = WarpRun(code, all, quickBudget(CheapSteps)).runBriefly(entry);
    if (cheap.steps < CheapSteps)
      return cheap;
    if (std::optional<Observations> sliced = runSlice())
      return std::move(*sliced);
  }
  Observations whole = WarpRun(code, all, quickBudget(StepsInRun)).run(entry);
  const bool wasTooLong = whole.steps > StepsInRun;
  if (code.relevantToSlice && !code.takesShortcuts && wasTooLong)
    return runSlice().value_or(std::move(whole));
  return whole;
}

/// The first and the last warp that surely exist. Indices mostly have their extremes there.
static llvm::SmallVector<Warps, 2> cornersOf(const Warps &all) {
  Warps first = all;
  Warps last = all;
  first.blocks = last.blocks = {};
  if (!all.isBlockKnown())
    return {first};
  first.index = 0;
  last.index = all.inBlock() - 1;
  bool isApart = all.inBlock() > 1;
  for (const size_t axis : {0, 1, 2})
    if (const int64_t blocks = all.launch->grid[axis]; blocks > 1) {
      last.blocks[axis] = {blocks - 1, blocks - 1};
      isApart = true;
    }
  return isApart ? llvm::SmallVector<Warps, 2>{first, last} : llvm::SmallVector<Warps, 2>{first};
}

static Observations observeLaunch(const DeviceCode &code, FunctionRef entry, const Launch &launch) {
  const Warps all = allWarpsOf(*entry.function, launch);
  Observations seen = includeClosure(code, entry, all);
  Extents extents = std::move(seen.extents);
  const bool hasMoreToShow = seen.copiesToLocal || seen.anyRead([](const ObservedRead &read) {
    return read.symbol && (read.isInLoop || !read.isFolded);
  });
  if (seen.anyRead([](const ObservedRead &read) { return read.seenWays > 1; })) {
    const uint64_t inWarp = StepsInLaunch / all.inBlock();
    const uint64_t steps = all.block[0] % WarpSize
                               ? std::max(seen.steps * 2, inWarp)
                               : std::clamp(seen.steps * 4, StepsInRun / 2, StepsInRun);
    seen = averageOver(code, entry, all, steps);
  }
  if (hasMoreToShow)
    for (const Warps &corner : cornersOf(all)) {
      const Observations brief =
          WarpRun(code, corner, unrollingBudget(StepsInBriefRun)).runBriefly(entry);
      extents.include(brief.extents);
      seen.sightings.misalignments.insert(brief.sightings.misalignments.begin(),
                                          brief.sightings.misalignments.end());
    }
  seen.extents = std::move(extents);
  return seen;
}

std::optional<Observations> observeExactly(const DeviceCode &code, FunctionRef entry,
                                           const Launch &launch, const KnownValues &values,
                                           uint64_t &steps) {
  Warps all = allWarpsOf(*entry.function, launch);
  all.values = &values;
  const auto runBriefly = [&](const Warps &warps, Budget budget) {
    Observations seen = WarpRun(code, warps, budget).runBriefly(entry);
    steps += seen.steps;
    return seen;
  };
  Observations seen = runBriefly(all, unrollingBudget(StepsInBriefRun));
  if (seen.steps >= StepsInBriefRun)
    seen = runBriefly(all, quickBudget(StepsInRun));
  if (seen.steps >= StepsInRun)
    return std::nullopt;
  for (const Warps &corner : cornersOf(all)) {
    Extents extents = runBriefly(corner, unrollingBudget(StepsInBriefRun)).extents;
    extents.possiblyRead = {};
    seen.extents.include(extents);
  }
  return seen;
}

static bool canStart(const Launch &launch) {
  int64_t threads = 1;
  for (const int64_t size : launch.block)
    threads *= std::clamp<int64_t>(size, 1, MaxThreads + 1);
  return threads <= MaxThreads;
}

static Launch commonPartOf(llvm::ArrayRef<const Launch *> launches) {
  Launch common = *launches.front();
  for (const Launch *launch : launches) {
    llvm::erase_if(common.arguments, [&](const KnownBytes &known) {
      return !llvm::is_contained(launch->arguments, known);
    });
    if (launch->grid != common.grid)
      common.grid = {};
  }
  return common;
}

static std::vector<Launch> launchesToRun(llvm::ArrayRef<const Launch *> launches) {
  std::map<Extent, std::vector<const Launch *>> byShape;
  std::set<std::tuple<Extent, Extent, std::vector<KnownBytes>>> contexts;
  for (const Launch *launch : launches)
    if (canStart(*launch) &&
        contexts.emplace(launch->block, launch->grid, launch->arguments).second)
      byShape[launch->block].push_back(launch);
  std::vector<Launch> chosen;
  for (const std::vector<const Launch *> &alike : llvm::make_second_range(byShape))
    if (alike.size() > MaxContexts)
      chosen.push_back(commonPartOf(alike));
    else
      llvm::append_range(chosen, llvm::make_pointee_range(alike));
  if (chosen.empty())
    chosen.emplace_back();
  return chosen;
}

std::vector<ObservedLaunch> observeLaunches(const DeviceCode &code, FunctionRef entry,
                                            llvm::ArrayRef<const Launch *> launches) {
  std::vector<ObservedLaunch> observed;
  const std::optional<KernelScope> scope = code.memo ? scopeOf(code.program, entry) : std::nullopt;
  for (const Launch &launch : launchesToRun(launches)) {
    const auto run = [&] { return observeLaunch(code, entry, launch); };
    observed.push_back({launch, scope ? code.memo->recall(*scope, launch, run) : run()});
  }
  return observed;
}

std::vector<PlannedRun> planRuns(const DeviceCode &code, FunctionRef entry,
                                 llvm::ArrayRef<const Launch *> launches) {
  std::vector<PlannedRun> runs;
  if (const std::optional<KernelScope> scope = scopeOf(code.program, entry))
    for (const Launch &launch : launchesToRun(launches))
      runs.push_back(
          {*scope, launch, [&code, entry, launch] { return observeLaunch(code, entry, launch); }});
  return runs;
}

} // namespace cuconst
