#include "analysis/device/KernelCosts.h"

#include "llvm/ADT/STLExtras.h"

namespace cuconst {

static constexpr uint64_t StepsInRun = 250'000;
/// For all warps of one launch together.
static constexpr uint64_t StepsInLaunch = 300'000;
/// A quick run below this can be repeated with its loops unrolled at no great cost.
static constexpr uint64_t CheapSteps = StepsInLaunch / 128 + 1;
static constexpr int64_t MaxWarps = 2048;
/// Beyond this many sets of arguments for one block shape, only what they share counts.
static constexpr size_t MaxContexts = 4;

/// Fills in what the launch leaves open: x is as large a multiple of 32 as a block can hold.
static Extent assumeBlock(const Function &entry, Extent block) {
  const int64_t most = entry.maxThreads ? entry.maxThreads : 1024;
  if (!block[1])
    block[1] = block[0] % WarpSize ? std::clamp<int64_t>(most / block[0], 1, WarpSize) : 1;
  block[2] = std::max<int64_t>(block[2], 1);
  if (!block[0]) {
    const int64_t room = std::max<int64_t>(1, most / block[1] / block[2]);
    block[0] = most < WarpSize ? most : std::max<int64_t>(WarpSize, room / WarpSize * WarpSize);
  }
  return block;
}

static bool anyRead(const Observations &seen, llvm::function_ref<bool(const ReadCost &)> test) {
  return llvm::any_of(llvm::make_second_range(seen.reads), test);
}

static Observations observeLaunch(DeviceCode &code, const Function &entry, const Launch &launch) {
  const Extent block = assumeBlock(entry, launch.block);
  const int64_t warps = llvm::divideCeil(block[0] * block[1] * block[2], WarpSize);
  uint64_t stepsInWarp = 0;
  const auto run = [&](Warp warp, uint64_t steps, bool isQuick) {
    warp.launch = &launch;
    warp.block = block;
    Observations seen = WarpRun(code.module, warp, steps, isQuick, code.withParameters).run(entry);
    stepsInWarp = std::max(stepsInWarp, seen.steps);
    return seen;
  };
  const auto runEach = [&](const Extent &grid, uint64_t steps, bool byBlock) {
    Observations all;
    for (int64_t i = 0; i < grid[0] * grid[1] * grid[2] * warps; ++i) {
      const int64_t at = i / warps;
      const Extent position{at % grid[0], at / grid[0] % grid[1], at / grid[0] / grid[1]};
      all.include(
          run({.index = i % warps, .blockIndex = byBlock ? std::optional(position) : std::nullopt},
              steps, false));
    }
    return all;
  };
  const auto isByPosition = [](const ReadCost &read) {
    return read.seenWays > 1 && !(read.sources & FromData);
  };

  // A cheap kernel may be unrolled below, so a sketch cannot stand for it.
  Observations quick = run({}, code.sketch ? CheapSteps : StepsInRun, true);
  if (code.sketch && quick.steps >= CheapSteps) {
    if (auto seen = WarpRun(code.module, {&launch, block}, StepsInRun, true, false)
                        .runSketch(entry, *code.sketch))
      return std::move(*seen);
    stepsInWarp = 0;
    quick = run({}, StepsInRun, true);
  }
  const bool hasCasts = llvm::any_of(quick.entered, [](const Function *function) {
    return llvm::any_of(function->nodes, [](const Node &node) { return node.op == Op::Reread; });
  });
  const bool isCheap = quick.steps < CheapSteps;
  if (!anyRead(quick, [](const ReadCost &read) { return read.seenWays > 1; }) &&
      !(hasCasts && isCheap))
    return quick;
  // One run can stand for all warps only if each is a stretch of one row of the block.
  if (block[0] % WarpSize && quick.steps * warps > StepsInLaunch * 8)
    return runEach({1, 1, 1}, quick.steps * 2, false);
  Observations best = quick;
  if (block[0] % WarpSize)
    best = runEach({1, 1, 1}, std::max(quick.steps * 2, StepsInLaunch / warps), false);
  else if (isCheap || anyRead(quick, isByPosition))
    best = run({}, std::clamp(quick.steps * 4, StepsInRun / 2, StepsInRun), false);
  const bool isUnsettled = anyRead(best, [&](const ReadCost &read) {
    return isByPosition(read) &&
           (read.ways.min < read.ways.max || best.steps * warps < StepsInLaunch / 8);
  });
  if (block[0] % WarpSize == 0 && isUnsettled && best.steps * warps <= StepsInLaunch)
    best = runEach({1, 1, 1}, StepsInRun / 2, false);

  if (!anyRead(best, [&](const ReadCost &read) {
        return isByPosition(read) && read.ways.min < read.ways.max;
      }))
    return best;
  // Where the number of the block decides, run every block, or else a few as witnesses.
  const Extent &grid = launch.grid;
  const bool isKnown = !llvm::is_contained(grid, 0);
  const auto canAfford = [&](const Extent &part) {
    return part[0] <= MaxWarps && part[1] <= MaxWarps && part[2] <= MaxWarps &&
           part[0] * part[1] * part[2] * warps <= MaxWarps &&
           stepsInWarp * warps * part[0] * part[1] * part[2] <= StepsInLaunch;
  };
  if (isKnown && canAfford(grid))
    return runEach(grid, StepsInRun / 2, true);
  const Extent first{std::clamp<int64_t>(grid[0], 1, 4), std::clamp<int64_t>(grid[1], 1, 2), 1};
  if (canAfford(first))
    for (const auto &[key, witness] : runEach(first, StepsInRun / 2, true).reads)
      if (const auto read = best.reads.find(key);
          read != best.reads.end() && witness.ways.min > read->second.ways.min) {
        read->second.ways.min = std::min(witness.ways.min, read->second.ways.max);
        read->second.lanes = witness.lanes;
      }
  return best;
}

Observations observeEntry(DeviceCode &code, const Function &entry,
                          llvm::ArrayRef<const Launch *> launches) {
  std::map<Extent, std::map<std::pair<Extent, std::vector<KnownBytes>>, const Launch *>> byShape;
  for (const Launch *launch : launches) {
    const Extent &block = launch->block;
    // A block that is too large does not start.
    if (llvm::all_of(block, [](int64_t size) { return size <= 1024; }) &&
        std::max<int64_t>(block[0], 1) * std::max<int64_t>(block[1], 1) *
                std::max<int64_t>(block[2], 1) <=
            1024)
      byShape[block].try_emplace({launch->grid, launch->arguments}, launch);
  }
  static const Launch unseen;
  if (byShape.empty())
    return observeLaunch(code, entry, unseen);
  Observations all;
  for (const auto &contexts : llvm::make_second_range(byShape)) {
    const Launch *first = contexts.begin()->second;
    if (contexts.size() <= MaxContexts && all.steps < StepsInLaunch) {
      for (const Launch *launch : llvm::make_second_range(contexts))
        all.include(observeLaunch(code, entry, *launch));
      continue;
    }
    Launch common = *first;
    for (const Launch *launch : llvm::make_second_range(contexts)) {
      llvm::erase_if(common.arguments, [&](const KnownBytes &known) {
        return !llvm::is_contained(launch->arguments, known);
      });
      if (launch->grid != common.grid)
        common.grid = {};
    }
    Observations shared = observeLaunch(code, entry, common);
    for (ReadCost &read : llvm::make_second_range(shared.reads))
      read.launch = first;
    all.include(shared);
  }
  return all;
}

} // namespace cuconst
