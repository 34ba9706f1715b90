#include "analysis/link/Program.h"

#include "analysis/link/Interface.h"

namespace cuconst {

static std::vector<const Module *> modulesOf(llvm::ArrayRef<Unit> units) {
  std::vector<const Module *> modules;
  for (const Unit &unit : units)
    modules.push_back(&unit.code);
  return modules;
}

/// Without relocatable device code, each unit has its own copy of every device variable.
static bool isShared(const Unit &unit, const Variable &variable) {
  if (!variable.isExternal || variable.key.empty())
    return false;
  return !variable.isSymbol() || unit.build.rdc != Rdc::Off;
}

static bool areInOtherLinks(const Unit &a, const Unit &b) {
  return a.deviceLink() && b.deviceLink() && a.deviceLink() != b.deviceLink();
}

/// Two definitions are one variable only for a linker that we know to merge or refuse them.
static bool standsApart(const Declaration &added, const Symbol &known) {
  const bool areBothDefined = added->isDefined && known->isDefined && !added->isInline;
  const bool areBothRelocatable = added.unit->build.rdc == Rdc::On &&
                                  known.unit->build.rdc == Rdc::On &&
                                  !areInOtherLinks(*added.unit, *known.unit);
  return areBothDefined && (added->isSymbol() || known->isSymbol()) &&
         !(areBothRelocatable && added->isSymbol());
}

static bool isOptixEntry(const Function &function) {
  return function.side == Side::Kernel &&
         llvm::any_of(std::array{"__raygen__", "__miss__", "__closesthit__", "__anyhit__",
                                 "__intersection__", "__exception__"},
                      [&](const char *prefix) { return function.name.starts_with(prefix); });
}

static bool isVisitedOften(const Unit &unit) { return unit.visit == Visit::Often; }

void Program::link(const Unit &unit, llvm::StringMap<Symbol *> &shared) {
  for (const Variable &variable : unit.code.variables) {
    const Declaration declared{&unit, &variable};
    Symbol *own = nullptr;
    Symbol *&known = isShared(unit, variable) ? shared[variable.key] : own;
    Symbol *&symbol = known && standsApart(declared, *known) ? own : known;
    if (!symbol)
      symbol = &variables.emplace_back(Symbol{declared, static_cast<unsigned>(variables.size())});
    else if (!symbol->variable->isDefined && (variable.isDefined || variable.isSymbol()))
      static_cast<Declaration &>(*symbol) = declared;
    if (symbol != known && known->variable->isSymbol() && variable.isSymbol() &&
        known->unit->build.file != unit.build.file)
      known->hasRival = symbol->hasRival = true;
    symbol->declarations.push_back(declared);
    symbol->isNamedOnDevice |= variable.isNamedOnDevice;
    byVariable[&variable] = symbol;
  }
}

Program::Program(std::vector<Unit> linked, Surroundings around)
    : units(std::move(linked)), surroundings(std::move(around)), graph(modulesOf(units)) {
  llvm::StringMap<Symbol *> shared;
  for (const Unit &unit : units) {
    byModule[&unit.code] = &unit;
    link(unit, shared);
    if (llvm::any_of(unit.code.functions, isOptixEntry))
      optixModules.insert(&unit);
    pointerMembers.insert_range(unit.code.pointerMembers);
    deviceCallsVirtual |= unit.code.deviceCallsVirtual;
    lacksOwnHeader |= !unit.blindSpots.missingOwnHeaders.empty();
    inactiveWords.insert_range(unit.blindSpots.idleCalls);
    if (unit.build.isGuessed)
      inactiveWords.insert_range(unit.blindSpots.inactiveWords);
  }
  for (const Symbol &symbol : variables)
    if (symbol->isSymbol()) {
      symbols.push_back(&symbol);
      byName[symbol->name].push_back(&symbol);
    }
  live = graph.reachableFrom([&](Routine routine) {
    // An explicit instantiation is there for other units, and a whole program has them all.
    const bool needsCaller = routine->isInstantiatedForOthers && isWhole() &&
                             routine->slots.empty() && routine->kind == Function::Ordinary;
    const bool startsItself = routine->isMain() || (routine->isImplicit && !needsCaller) ||
                              routine->kind == Function::Initialiser;
    return (routine->isDefined && startsItself) || isExported(*routine.function);
  });
  if (llvm::any_of(units, isVisitedOften))
    leadingToNovel = graph.leadingTo([&](Routine routine) { return isNovel(routine); });
}

/// Whether it, or a variable that it names, is defined in a unit that few programs have had. What
/// is inline reads the same in every unit.
bool Program::isNovel(Routine routine) const {
  const auto isNovelVariable = [&](VariableId id) {
    const Symbol &variable = symbolOf(*routine.module, id);
    return variable->isDefined && !variable->isInline && !isVisitedOften(*variable.unit);
  };
  return (routine->isDefined && !routine->isInline && !isVisitedOften(unitOf(*routine.module))) ||
         llvm::any_of(routine->variables, isNovelVariable);
}

bool Program::isLeftToOthers(Routine routine) const {
  const Visit visit = unitOf(*routine.module).visit;
  if (visit == Visit::First)
    return false;
  return !live.contains(routine.function) ||
         (visit == Visit::Often && !leadingToNovel.contains(routine.function));
}

bool Program::isExported(const Function &function) const {
  if (!function.isDefined || function.isMain())
    return false;
  if (isNamedWhereInactive(nameOf(function)))
    return true;
  const bool isLinkable = function.isExternal && !function.isInline;
  return isLinkable && (!isWhole() || lacksOwnHeader || unread(nameOf(function)).isUsedOutside);
}

llvm::ArrayRef<const Symbol *> Program::named(llvm::StringRef name) const {
  const auto found = byName.find(name);
  return found == byName.end() ? llvm::ArrayRef<const Symbol *>() : llvm::ArrayRef(found->second);
}

UnreadName Program::unread(Word name) const {
  const auto found = llvm::partition_point(
      surroundings.unread, [&](const UnreadName &each) { return each.name < name; });
  return found != surroundings.unread.end() && found->name == name ? *found : UnreadName{};
}

bool Program::isNamedWhereInactive(Word name) const { return inactiveWords.contains(name); }

bool Program::deviceUses(const PointerSlot &slot) const {
  // The pointer itself, or a lambda's capture, has no member name to look for.
  return slot.member.empty() || slot.member.ends_with("::") || pointerMembers.contains(slot.member);
}

} // namespace cuconst
