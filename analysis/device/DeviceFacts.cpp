// Decides which device code to run, and keeps what the checks need of it.
#include "analysis/device/FixedReads.h"
#include "analysis/device/Launches.h"
#include "analysis/device/Limits.h"
#include "analysis/device/Lookahead.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace cuconst {

Requests &Requests::operator+=(const Requests &other) {
  min += other.min;
  max += other.max;
  likely += other.likely;
  return *this;
}

Cost Requests::rounded() const {
  // Shares such as a third do not add up exactly.
  constexpr double Error = 1e-9;
  const auto low = static_cast<uint64_t>(min + Error * (1 + min));
  if (std::isinf(max))
    return {low, std::nullopt};
  return {low, std::max(low, static_cast<uint64_t>(std::ceil(max * (1 - Error))))};
}

void ReadBytes::add(int64_t begin, int64_t end) {
  auto next = ranges.upper_bound(begin);
  if (next != ranges.begin() && std::prev(next)->second >= begin)
    begin = (--next)->first;
  for (; next != ranges.end() && next->first <= end; next = ranges.erase(next))
    end = std::max(end, next->second);
  ranges.emplace(begin, end);
}

bool ReadBytes::overlaps(int64_t begin, int64_t end) const {
  const auto after = ranges.lower_bound(end);
  return after != ranges.begin() && std::prev(after)->second > begin;
}

const SymbolOnDevice &DeviceFacts::of(const Symbol &symbol) const {
  static const SymbolOnDevice untouched;
  const auto found = symbols.find(&symbol);
  return found == symbols.end() ? untouched : found->second;
}

bool DeviceFacts::mayRead(const Symbol &symbol, Bytes bytes) const {
  const SymbolOnDevice &use = of(symbol);
  return use.escapes || use.possiblyRead.overlaps(bytes.begin, bytes.end);
}

llvm::ArrayRef<SymbolRead> DeviceFacts::readsOf(FunctionRef kernel) const {
  const auto found = readsByKernel.find(kernel.function);
  return found == readsByKernel.end() ? llvm::ArrayRef<SymbolRead>()
                                      : llvm::ArrayRef(found->second);
}

namespace {

std::string shapeOf(const Extent &block) {
  if (llvm::is_contained(block, 0) && (!block[0] || block[0] % WarpSize))
    return "";
  std::string text = std::to_string(block[0]);
  for (size_t axis = 1; axis < 3; ++axis)
    if (block[axis] != 1 || (axis == 1 && block[2] != 1))
      text += "x" + (block[axis] ? std::to_string(block[axis]) : "N");
  return text;
}

/// One kernel's reads of one symbol: the worst place, and the worst launch.
struct Reader {
  const DeviceRead *worst = nullptr;
  Ways ways;
  Requests requests;
};

std::map<unsigned, SymbolRead> readsBySymbol(llvm::ArrayRef<ObservedLaunch> launches) {
  std::map<unsigned, Reader> readers;
  for (const ObservedLaunch &launch : launches) {
    std::map<unsigned, Requests> sums;
    for (const auto &[key, read] : launch.seen.reads) {
      if (!read.symbol)
        continue;
      sums[key.symbol] += read.requests;
      Reader &reader = readers[key.symbol];
      if (!reader.worst || read.rank() > reader.worst->rank())
        reader.worst = &read;
      reader.ways = {std::max(reader.ways.min, read.ways.min),
                     std::max(reader.ways.max, read.ways.max)};
    }
    for (const auto &[symbol, sum] : sums) {
      Requests &most = readers[symbol].requests;
      most = {std::max(most.min, sum.min), std::max(most.max, sum.max)};
    }
  }
  std::map<unsigned, SymbolRead> reads;
  for (const auto &[symbol, reader] : readers) {
    const bool areWaysKnown = reader.worst->seenWays == reader.ways.max;
    reads[symbol] = {reader.worst->symbol, reader.worst->where,
                     areWaysKnown ? std::optional(reader.ways) : std::nullopt,
                     reader.requests.rounded()};
  }
  return reads;
}

/// What the runs of one kernel template's instances have shown so far.
struct Template {
  unsigned instances = 0;
  /// By the symbol's index.
  std::map<unsigned, SymbolRead> reads;
  /// Of the instances whose reads are all fixed.
  FixedAddresses addresses;
  /// Set once an instance has run out of budget.
  std::optional<Reason> tooLong;
};

class KernelAnalysis {
public:
  KernelAnalysis(const Program &program, const EffectTable &effects, const DeviceOptions &options)
      : program(program), code{program, effects, options.withParameters, options.takesShortcuts},
        fixedReads(program, effects) {
    if (options.withParameters)
      return;
    code.memo = options.memo;
    code.relevantToSlice = functionsThatMatter(program, effects);
  }

  DeviceFacts run(llvm::ArrayRef<Launch> launches) {
    llvm::DenseMap<const Function *, std::vector<const Launch *>> byEntry;
    for (const Launch &launch : launches)
      if (launch.kernel)
        byEntry[codeOf(launch.kernel).function].push_back(&launch);
    std::vector<FunctionRef> entries;
    llvm::copy_if(program.graph.functionRefs(), std::back_inserter(entries),
                  [&](FunctionRef functionRef) {
                    return (functionRef->side == Side::Kernel && functionRef->runsOnDevice()) ||
                           byEntry.contains(functionRef.function);
                  });
    for (const FunctionRef entry : entries)
      if (const auto &own = byEntry[entry.function]; isWorthObserving(entry, own))
        lookahead.expect(entry, own);
    for (const FunctionRef entry : entries)
      observe(entry, byEntry[entry.function]);
    for (const FunctionRef target : program.graph.addressed())
      addressed.insert(codeOf(target).function);
    for (const FunctionRef functionRef : program.graph.functionRefs())
      if (functionRef->side != Side::Host && needsOwnRun(functionRef))
        observe(functionRef.onDevice(), {});
    // A launch names a declaration, or the host's form of the kernel.
    for (const FunctionRef functionRef : program.graph.functionRefs())
      if (const auto reads = facts.readsOf(codeOf(functionRef)); !reads.empty())
        facts.readsByKernel.try_emplace(functionRef.function, reads.vec());
    describe();
    return std::move(facts);
  }

private:
  FunctionRef codeOf(FunctionRef named) const { return program.graph.resolve(named).onDevice(); }

  /// Whether no run has covered a function that may run. Unused helpers in headers may not.
  bool needsOwnRun(FunctionRef functionRef) const {
    const Function *function = functionRef.onDevice().function;
    if (all.skipped.contains(function))
      return true;
    if (!function->body || all.entered.contains(function) || isCalledOrTwin(functionRef))
      return false;
    return functionRef->isEntryPoint() || addressed.contains(function) ||
           functionRef.site().location().file == program.unitOf(*functionRef.module).build.file;
  }

  bool isCalledOrTwin(FunctionRef functionRef) const {
    const auto isHostTwin = [&](FunctionRef other) {
      return other->deviceTwin && other.onDevice().function == functionRef.function;
    };
    // A device twin is analysed together with the function that it belongs to.
    return program.graph.isCalled(*functionRef.function) ||
           program.graph.isCalled(*functionRef.onDevice().function) ||
           llvm::any_of(program.graph.predecessors(*functionRef.function), isHostTwin);
  }

  bool isRelevant(FunctionRef entry) const {
    return !code.effects.of(*entry.function).reads.empty() ||
           (code.withParameters && entry->side == Side::Kernel);
  }

  bool isWorthObserving(FunctionRef entry, llvm::ArrayRef<const Launch *> launches) const {
    return entry->body && isRelevant(entry) && !(launches.empty() && program.isLeftToOthers(entry));
  }

  void observe(FunctionRef entry, llvm::ArrayRef<const Launch *> launches) {
    if (!isWorthObserving(entry, launches) || !observed.insert(entry.function).second)
      return;
    Template &family = templates[entry.site().location()];
    const bool mayDoWithoutRun = family.instances >= MaxFixedInstances && !code.withParameters;
    if (mayDoWithoutRun && takeAsFixed(entry, family))
      return;
    if (family.tooLong)
      return takeAsAlike(entry, *family.tooLong);
    lookahead.beforeRunOf(entry);
    const std::vector<ObservedLaunch> seen = observeLaunches(code, entry, launches);
    std::map<unsigned, SymbolRead> reads = readsBySymbol(seen);
    for (const ObservedLaunch &each : seen) {
      for (const UnknownRead &reason : llvm::make_second_range(each.seen.sightings.reasons))
        if (reason.reason.kind == Gap::Budget && !family.tooLong)
          family.tooLong = reason.reason;
      keep(entry, each);
      addUnseenReads(entry, each.seen.sightings, reads);
    }
    llvm::append_range(facts.readsByKernel[entry.function], llvm::make_second_range(reads));
    ++family.instances;
    family.reads.merge(reads);
    family.addresses.merge(fixedReads.addressesOf(entry).value_or(FixedAddresses()));
  }

  /// Does without a run if the instance can only broadcast what the others have read.
  bool takeAsFixed(FunctionRef entry, const Template &family) {
    std::vector<SymbolRead> reads;
    for (const unsigned index : code.effects.of(*entry.function).reads) {
      const auto earlier = family.reads.find(index);
      if (earlier == family.reads.end())
        return false;
      reads.push_back({earlier->second.symbol, earlier->second.where, Ways()});
    }
    const std::optional<FixedAddresses> addresses = fixedReads.addressesOf(entry);
    if (!addresses || !std::ranges::includes(family.addresses, *addresses))
      return false;
    facts.readsByKernel[entry.function] = std::move(reads);
    return true;
  }

  /// Another instance of the template was too long to follow, so this one gets the same gap.
  void takeAsAlike(FunctionRef entry, const Reason &reason) {
    Sightings sightings;
    sightings.skipped.insert(entry.function);
    std::map<unsigned, SymbolRead> reads;
    addUnseenReads(entry, sightings, reads);
    for (const SymbolRead &read : llvm::make_second_range(reads)) {
      facts.reasons.push_back({read.symbol, reason});
      facts.readsByKernel[entry.function].push_back(read);
    }
  }

  /// Adds the symbols that only code which the run has left out reads.
  void addUnseenReads(FunctionRef entry, const Sightings &sightings,
                      std::map<unsigned, SymbolRead> &reads) {
    const auto add = [&](const Symbol &symbol) {
      facts.symbols[&symbol].possiblyRead.add(0, Unbounded);
      const Type &type = symbol.deviceType();
      if (type.size == type.leaf.bytes())
        reads.try_emplace(symbol.index, &symbol, entry.site(), Ways());
      else
        reads.try_emplace(symbol.index, &symbol, entry.site(), std::nullopt, Cost{0, std::nullopt});
    };
    for (const Function *callee : sightings.skipped)
      for (const unsigned index : code.effects.of(*callee).reads)
        add(program.variables[index]);
    for (const UnknownRead &reason : llvm::make_second_range(sightings.reasons))
      add(*reason.symbol);
  }

  void keep(FunctionRef entry, const ObservedLaunch &observation) {
    const auto &[launch, seen] = observation;
    DeviceRun &run = facts.runs.emplace_back(entry, launch.site, shapeOf(launch.block), seen.work,
                                             seen.slowPlaces);
    for (const ObservedRead &read : llvm::make_second_range(seen.reads)) {
      run.reads.push_back(read);
      if (!read.symbol || !read.isFolded)
        continue;
      SymbolOnDevice &symbol = facts.symbols[read.symbol];
      if (!symbol.foldedRead || (symbol.needsUnrolling && !read.isInLoop)) {
        symbol.foldedRead = read.where;
        symbol.needsUnrolling = read.isInLoop;
      }
    }
    for (const ReadBytes &bytes : llvm::make_second_range(seen.extents.possiblyRead))
      for (const auto &[begin, end] : bytes.ranges)
        facts.symbols[bytes.symbol].possiblyRead.add(begin, end);
    for (const auto &[key, overrun] : seen.extents.overruns)
      extents.add(key, overrun);
    all.include(seen.sightings);
  }

  void describe() {
    for (const auto &[symbol, offset] : all.pointersRead)
      facts.symbols[symbol].pointersRead.insert(offset);
    for (const auto &[symbol, type] : all.castReads)
      facts.symbols[symbol].readAs.insert(type);
    for (const Symbol *symbol : all.readAsBits)
      facts.symbols[symbol].isReadAsBits = true;
    for (const Symbol *symbol : program.symbols) {
      const auto isInInitialiser = [](const Declaration &each) {
        return each->isNamedByInitialiser;
      };
      if (all.escaped.contains(symbol) || llvm::any_of(symbol->declarations, isInInitialiser))
        facts.symbols[symbol].escapes = true;
    }
    llvm::append_range(facts.writes, llvm::make_second_range(all.writes));
    llvm::append_range(facts.misalignments, llvm::make_second_range(all.misalignments));
    llvm::append_range(facts.reasons, llvm::make_second_range(all.reasons));
    llvm::append_range(facts.overruns, llvm::make_second_range(extents.overruns));
  }

  const Program &program;
  DeviceCode code;
  Lookahead lookahead{code};
  FixedReads fixedReads;
  FunctionSet addressed;
  FunctionSet observed;
  /// By their places.
  std::map<Location, Template> templates;
  Sightings all;
  Extents extents;
  DeviceFacts facts;
};

} // namespace

DeviceFacts analyseKernels(const Program &program, const EffectTable &effects,
                           const HostFacts &host, const DeviceOptions &options) {
  DeviceFacts facts = KernelAnalysis(program, effects, options).run(host.launches);
  // A kernel that is given the device address reads the symbol as global memory.
  for (const auto &[symbol, use] : host.uses)
    if (use.addressIsFetched)
      facts.symbols[symbol].possiblyRead.add(0, Unbounded);
  return facts;
}

} // namespace cuconst
