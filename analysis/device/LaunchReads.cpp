#include "analysis/device/LaunchReads.h"

#include "analysis/device/Launches.h"
#include "analysis/device/Limits.h"

namespace cuconst {

std::vector<Bytes> BytesRead::possibleIn(Bytes bytes) const {
  std::vector<Bytes> parts;
  for (const Bytes each : possible)
    if (each.overlaps(bytes))
      parts.push_back(each & bytes);
  return parts;
}

static std::vector<Bytes> without(const ReadBytes &bytes,
                                  llvm::ArrayRef<const ReadBytes *> others) {
  ReadBytes removed;
  for (const ReadBytes *other : others)
    for (const auto &[begin, end] : other->ranges)
      removed.add(begin, end);
  std::vector<Bytes> left;
  for (auto [first, end] : bytes.ranges) {
    int64_t begin = std::max<int64_t>(first, 0);
    for (const auto &[from, to] : removed.ranges)
      if (from < end && to > begin) {
        if (from > begin)
          left.push_back({begin, from});
        begin = to;
      }
    if (begin < end)
      left.push_back({begin, end});
  }
  return left;
}

/// The entries for that symbol; with `where`, only those of that place.
static std::vector<const ReadBytes *> entriesOf(const std::map<AccessKey, ReadBytes> &places,
                                                unsigned symbol, Site where = {}) {
  std::vector<const ReadBytes *> entries;
  for (const auto &[key, bytes] : places)
    if (key.symbol == symbol && (!where || key.where == where))
      entries.push_back(&bytes);
  return entries;
}

LaunchReads LaunchReader::observe(const Launch &launch, const KnownValues &values) {
  LaunchReads reads;
  const FunctionRef entry = program.graph.resolve(launch.kernel).onDevice();
  const std::optional<Observations> seen =
      steps < StepsInExactRuns && entry->body
          ? observeExactly({program, effects}, entry, launch, values, steps)
          : std::nullopt;
  for (const SymbolRead &read : facts.readsOf(launch.kernel)) {
    const unsigned index = read.symbol->index;
    BytesRead &bytes = reads.bySymbol[index] = {.where = read.where};
    const auto skipsReader = [&](const Function *callee) {
      return effects.of(*callee).reads.test(index);
    };
    if (!seen || seen->sightings.escaped.contains(read.symbol) ||
        llvm::any_of(seen->sightings.skipped, skipsReader)) {
      bytes.possible = {Bytes()};
    } else {
      for (const ReadBytes *possible : entriesOf(seen->extents.possiblyRead, index))
        bytes.possible = without(*possible, entriesOf(seen->extents.discarded, index));
    }
    if (!seen)
      continue;
    const Extents &extents = seen->extents;
    bytes.isSurelyRead = extents.unconditional.contains(read.symbol);
    for (const auto &[key, sure] : extents.surelyRead) {
      const auto observed = seen->reads.find(key);
      if (key.symbol != index ||
          (observed != seen->reads.end() && observed->second.isCopiedToShared))
        continue;
      std::vector<const ReadBytes *> unused = entriesOf(extents.discarded, index);
      llvm::append_range(unused, entriesOf(extents.onlyCopied, index, key.where));
      for (const Bytes part : without(sure, unused))
        bytes.sure.push_back({part, key.where});
    }
  }
  if (seen)
    llvm::append_range(reads.overruns, llvm::make_second_range(seen->extents.overruns));
  return reads;
}

const LaunchReads &LaunchReader::readsOf(const Launch &launch, const KnownValues &values) {
  const auto [entry, isNew] = known.try_emplace({launch.kernel.function, launch.grid, launch.block,
                                                 launch.arguments, launch.pointers, values});
  if (isNew)
    entry->second = observe(launch, values);
  return entry->second;
}

} // namespace cuconst
