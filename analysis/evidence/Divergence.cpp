#include "analysis/evidence/Divergence.h"

namespace cuconst {
namespace {

constexpr size_t MaxNotedReads = 200;

struct Group {
  const Symbol *symbol = nullptr;
  /// The worst at each place.
  std::map<Location, const DeviceRead *> reads;
};

auto cost(const DeviceRead *read) { return std::pair(read->seenWays, read->ways.min); }

std::string describeCause(const DeviceRead &read) {
  if (read.isByData)
    return "its index depends on per-thread data";
  if (!read.dependsOnShape)
    return "its index depends on the lane";
  return read.shape.empty()
             ? "its index depends on the lane, assuming that blockDim.x is a multiple of 32"
             : text("its index depends on the lane in a block of {0}", read.shape);
}

/// Whether the keyword alone can change, with nothing lost by it.
bool canMoveToGlobal(const Evidence &evidence, const Symbol &symbol,
                     const std::set<Location> &readUniformly) {
  // Clang puts a const __device__ variable back in constant memory.
  return !readUniformly.contains(symbol.location()) &&
         !(symbol->isConst && symbol.unit->build.isByClang) &&
         llvm::all_of(evidence.named(symbol->name), [&](const Symbol *other) {
           return llvm::all_of(other->declarations, [&](const Declaration &declared) {
             return declared.location() == symbol.location() ||
                    (other != &symbol && declared->isDefined);
           });
         });
}

} // namespace

std::string describeWays(Ways ways) {
  if (ways.min == ways.max)
    return counted(ways.max, "way");
  return ways.min > 1 ? text("{0} to {1} ways", ways.min, ways.max)
                      : text("up to {0} ways", ways.max);
}

void reportDivergence(const Evidence &evidence, Divergence kind, Findings &out) {
  std::map<std::pair<Location, Location>, Group> groups;
  std::set<Location> readUniformly;
  for (const Unit &unit : evidence.program.analysed())
    for (const DeviceRead &read : unit.summary->device.reads) {
      if (read.ways.max == 1)
        readUniformly.insert(read.declaration);
      if (read.seenWays < evidence.options.minWays ||
          read.symbol.empty() != (kind == Divergence::OfParameter) ||
          (read.isCopiedToShared && !evidence.options.reportsSharedCopies))
        continue;
      Group &group = groups[{read.declaration, read.function}];
      group.symbol = read.symbol.empty() ? nullptr : evidence.program.symbolOf(unit, read.symbol);
      if (const DeviceRead *&worst = group.reads[read.where]; !worst || cost(&read) > cost(worst))
        worst = &read;
    }

  for (const Group &group : llvm::make_second_range(groups)) {
    const auto reads = llvm::make_second_range(group.reads);
    const DeviceRead &worst =
        **llvm::max_element(reads, [](auto *a, auto *b) { return cost(a) < cost(b); });
    if (kind != Divergence::OfParameter && worst.isByData != (kind == Divergence::ByData))
      continue;
    Finding &finding =
        out.add(worst.where, group.symbol,
                text("this read of '{0}'{1} is serialised {2}, because {3}; {4}, copy it to "
                     "__shared__ memory, or use a uniform index",
                     worst.name, worst.isInLoop ? " in a loop" : "", describeWays(worst.ways),
                     describeCause(worst),
                     kind == Divergence::OfParameter ? "pass a pointer to global memory"
                                                     : "declare it __device__"));
    finding.warning();
    finding.symbol = worst.name;
    finding.declaration = worst.declaration;
    finding.ways = worst.ways;
    finding.lanes = worst.lanes;
    if (worst.cause.line != worst.where.line || worst.cause.file != worst.where.file)
      finding.note(worst.cause, "the index starts to differ among lanes here");
    finding.note(worst.load, "the element is read here");
    if (!worst.isByData && !worst.shape.empty())
      finding.note(worst.launch, "launched here");
    for (const DeviceRead *other : reads)
      if (other != &worst && finding.notes.size() < MaxNotedReads)
        finding.notes.push_back(
            {other->where, text("also read here, {0}", describeWays(other->ways))});
    if (const Symbol *symbol = group.symbol;
        symbol && canMoveToGlobal(evidence, *symbol, readUniformly))
      finding.offer({symbol->site(symbol->variable->keyword)
                         .replace(symbol->variable->hasDeviceKeyword ? "" : "__device__")});
  }
}

} // namespace cuconst
