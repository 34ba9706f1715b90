// Runs a unit's device code, and keeps what the checks need of it.
#include "analysis/ir/SortUnique.h"
#include "analysis/link/Trimming.h"
#include "analysis/device/KernelCosts.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace cuconst {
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

DeviceRead describeRead(const Module &module, Id place, const ReadCost &cost) {
  return {.symbol = cost.symbol ? cost.symbol->key : "",
          .name = *cost.name,
          .declaration = cost.declaration.location(),
          .where = Site{&module, place}.location(),
          .function = cost.function.location(),
          .load = cost.load.location(),
          .ways = cost.ways,
          .seenWays = cost.seenWays,
          .isByData = (cost.sources & FromData) != 0,
          .isInLoop = cost.isInLoop,
          .isCopiedToShared = cost.isCopiedToShared,
          .shape = shapeOf(cost.launch->block),
          .dependsOnShape = !cost.launch->kernel || cost.launch->kernel->side == Side::Kernel,
          .launch = cost.launch->site.location(),
          .cause = cost.cause.location(),
          .lanes = cost.lanes};
}

class DeviceStudy {
public:
  DeviceStudy(const Module &module, const Path &mainFile, StudyOptions options)
      : module(module), graph(&module), mainFile(mainFile), code{module, options.withParameters} {
    if (options.takesShortcuts && !options.withParameters)
      code.sketch.emplace(module, graph);
    matters = graph.leadingTo([&](Routine routine) {
      return mentionsSymbol(routine) || (options.withParameters && routine->side == Side::Kernel) ||
             (!routine->isSystem && !routine->isDefined);
    });
  }

  DeviceFacts run(llvm::ArrayRef<Launch> launches) {
    llvm::StringMap<std::vector<const Launch *>> byKernel;
    for (const Launch &launch : launches)
      byKernel[launch.kernel->key].push_back(&launch);
    for (const Routine routine : graph.routines())
      if (routine->side == Side::Kernel || byKernel.contains(routine->key))
        observe(*routine.function, byKernel.lookup(routine->key));
    // What no kernel here covers is run without a caller. Unused helpers in headers are not.
    for (const Routine routine : graph.routines())
      if (routine->side != Side::Host &&
          (all.skipped.contains(routine.function) ||
           (!graph.isCalled(*routine.function) && !all.entered.contains(routine.function) &&
            (isEntryPoint(*routine.function) || routine.site().location().file == mainFile))))
        observe(*routine.function, {});
    describe();
    return std::move(facts);
  }

private:
  void observe(const Function &entry, llvm::ArrayRef<const Launch *> launches) {
    if (!entry.body || !matters.contains(&entry) || !observed.insert(&entry).second)
      return;
    const Observations seen = observeEntry(code, entry, launches);
    DeviceEntry &made = facts.entries.emplace_back(entry.key, entry.name);
    std::map<Id, KernelRead> reads;
    for (const auto &[key, cost] : seen.reads) {
      if (!cost.symbol)
        continue;
      const auto [read, isNew] =
          reads.try_emplace(key.second, cost.symbol->key, Location{}, cost.ways);
      if (isNew || cost.ways > read->second.ways)
        read->second = {cost.symbol->key, Site{&module, key.first}.location(), cost.ways};
    }
    llvm::append_range(made.reads, llvm::make_second_range(reads));
    for (const Function *callee : seen.skipped)
      made.outsideCalls.push_back(callee->key);
    llvm::sort(made.outsideCalls);
    all.include(seen);
  }

  void describe() {
    const FunctionSet live = graph.reachableFrom([&](Routine routine) {
      return routine->side == Side::Kernel || isEntryPoint(*routine.function);
    });
    std::vector<SymbolOnDevice> symbols(module.variables.size());
    for (const Routine routine : graph.routines()) {
      if (routine->side == Side::Host || !live.contains(routine.function))
        continue;
      for (const Id variable : routine->variables) {
        symbols[variable].isMentioned = true;
        symbols[variable].escapes |= routine->key.ends_with("=");
      }
      llvm::append_range(facts.pointerMembers, routine->pointerMembers);
      facts.callsVirtual |= routine->callsVirtual;
      // Another unit may call it, and needs to know what it reads.
      if (routine->side != Side::Kernel && routine->isExternal && !routine->isInline)
        addMentions(routine);
    }
    for (const auto &[key, cost] : all.reads) {
      facts.reads.push_back(describeRead(module, key.first, cost));
      if (!cost.symbol || !cost.isFolded)
        continue;
      SymbolOnDevice &symbol = symbols[cost.symbol - module.variables.data()];
      if (!symbol.foldedRead || (symbol.needsUnrolling && !cost.isInLoop)) {
        symbol.foldedRead = facts.reads.back().where;
        symbol.needsUnrolling = cost.isInLoop;
      }
    }
    for (const auto &[variable, offset] : all.pointersRead)
      symbols[variable - module.variables.data()].pointersRead.push_back(offset);
    for (auto [symbol, variable] : llvm::zip(symbols, module.variables))
      if (variable.isSymbol()) {
        symbol.symbol = variable.key;
        symbol.type = module.types[variable.type];
        symbol.escapes |= all.escaped.contains(&variable);
        facts.symbols.push_back(std::move(symbol));
      }
    llvm::append_range(facts.faults, llvm::make_second_range(all.faults));
    for (const HidingLocal &hiding : module.hidingLocals)
      facts.hidings.push_back(
          {module.variables[hiding.variable].key, Site{&module, hiding.place}.location()});
    sortUnique(facts.pointerMembers);
  }

  void addMentions(Routine routine) {
    if (!matters.contains(routine.function) || observed.contains(routine.function))
      return;
    DeviceEntry &made = facts.entries.emplace_back(routine->key, routine->name);
    for (const Id variable : routine->variables)
      if (module.variables[variable].space == Space::Constant)
        made.reads.push_back(
            {module.variables[variable].key, routine.site().location(), {1, WarpSize}});
    for (const Id callee : routine->callees)
      if (!module.functions[callee].isSystem)
        made.outsideCalls.push_back(module.functions[callee].key);
  }

  const Module &module;
  CallGraph graph;
  const Path &mainFile;
  DeviceCode code;
  FunctionSet matters;
  FunctionSet observed;
  Observations all;
  DeviceFacts facts;
};

} // namespace

Summary summarise(Module host, const Module *device, const Path &mainFile, StudyOptions options) {
  Summary summary{std::move(host), {}};
  {
    const Program alone({{.summary = &summary}}, false);
    const HostFacts facts = gatherHostFacts(alone, {});
    summary.device =
        DeviceStudy(device ? *device : summary.host, mainFile, options).run(facts.launches);
  }
  keepHostCode(summary.host);
  return summary;
}

} // namespace cuconst
