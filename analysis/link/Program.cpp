#include "analysis/link/Program.h"

#include "llvm/ADT/STLExtras.h"

namespace cuconst {

static std::vector<const Module *> modulesOf(llvm::ArrayRef<Unit> units) {
  std::vector<const Module *> modules;
  for (const Unit &unit : units)
    if (unit.summary)
      modules.push_back(&unit.summary->host);
  return modules;
}

/// Without relocatable device code, each unit has its own copy of every device variable.
static bool isShared(const Unit &unit, const Variable &variable) {
  if (!variable.isExternal || variable.key.empty())
    return false;
  return !variable.isSymbol() || unit.build.rdc != Rdc::Off;
}

void Program::link(const Unit &unit, llvm::StringMap<Symbol *> &shared) {
  for (const Variable &variable : llvm::drop_begin(unit.summary->host.variables)) {
    const Declaration declared{&unit, &variable};
    Symbol *own = nullptr;
    Symbol *&symbol = isShared(unit, variable) ? shared[variable.key] : own;
    // Two definitions are one variable only for a linker that we know to merge or refuse them.
    const bool standsApart =
        symbol && variable.isDefined && symbol->variable->isDefined && !variable.isInline &&
        (variable.isSymbol() || symbol->variable->isSymbol()) &&
        (unit.build.rdc != Rdc::On || symbol->unit->build.rdc != Rdc::On || !variable.isSymbol());
    Symbol *&chosen = standsApart ? own : symbol;
    if (!chosen)
      chosen = &variables.emplace_back(Symbol{declared});
    else if (!chosen->variable->isDefined && (variable.isDefined || variable.isSymbol()))
      static_cast<Declaration &>(*chosen) = declared;
    chosen->declarations.push_back(declared);
    byVariable[&variable] = chosen;
    byKey[{&unit, variable.key}] = chosen;
  }
}

Program::Program(std::vector<Unit> linked, bool isWhole)
    : units(std::move(linked)), isWhole(isWhole), graph(modulesOf(units)) {
  llvm::StringMap<Symbol *> shared;
  for (const Unit &unit : analysed()) {
    byModule[&unit.summary->host] = &unit;
    link(unit, shared);
    const DeviceFacts &device = unit.summary->device;
    for (const SymbolOnDevice &seen : device.symbols)
      if (Symbol *symbol = byKey.lookup({&unit, seen.symbol})) {
        symbol->isMentionedOnDevice |= seen.isMentioned;
        symbol->escapesOnDevice |= seen.escapes;
      }
    for (const DeviceEntry &entry : device.entries)
      entries[entry.key].emplace_back(&unit, &entry);
    pointerMembers.insert_range(device.pointerMembers);
    deviceCallsVirtual |= device.callsVirtual;
  }
  for (const Symbol &symbol : variables)
    if (symbol->isSymbol())
      symbols.push_back(&symbol);

  const bool isAllSeen = isWhole && llvm::all_of(units, [](const Unit &unit) {
                           return unit.summary && !unit.hasGaps;
                         });
  live = graph.reachableFrom([&](Routine routine) {
    return isAllSeen ? routine->isMain() || routine->isImplicit : isEntryPoint(*routine.function);
  });
}

const Symbol *Program::symbolOf(const Unit &unit, llvm::StringRef key) const {
  return byKey.lookup({&unit, key});
}

const std::vector<SymbolRead> &Program::readsOf(Routine kernel) const {
  const auto [known, isNew] = kernelReads.try_emplace(kernel.function);
  if (!isNew)
    return known->second;
  llvm::DenseSet<const DeviceEntry *> seen;
  llvm::DenseSet<const Symbol *> listed;
  const auto collect = [&](const auto &self, llvm::StringRef key, const Unit *only) -> void {
    const auto found = entries.find(key);
    if (found == entries.end())
      return;
    for (const auto &[unit, entry] : found->second) {
      if ((only && unit != only) || !seen.insert(entry).second)
        continue;
      for (const KernelRead &read : entry->reads)
        if (const Symbol *symbol = symbolOf(*unit, read.symbol);
            symbol && listed.insert(symbol).second)
          known->second.push_back({symbol, read.where, read.ways});
      for (const std::string &callee : entry->outsideCalls)
        self(self, callee, nullptr);
    }
  };
  collect(collect, kernel->key, kernel->isDefined ? &unitOf(*kernel.module) : nullptr);
  return known->second;
}

bool Program::deviceUses(const PointerSlot &slot) const {
  // The pointer itself, or a lambda's capture, has no member name to look for.
  return slot.member.empty() || slot.member.ends_with("::") || pointerMembers.contains(slot.member);
}

} // namespace cuconst
