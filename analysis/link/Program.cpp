#include "analysis/link/Program.h"

#include "analysis/link/Interface.h"
#include "analysis/link/Relevance.h"

#include <set>

namespace cuconst {

/// Whether other binaries cannot refer to the unit's definition of that name.
static bool isLocalToBinary(const Unit &unit, const Binary &binary, Visibility stated,
                            llvm::StringRef scope, llvm::StringRef name) {
  return isHidden(stated, unit.build.hidesByDefault) ||
         (unit.isFromArchive && binary.hidesArchives) || !binary.scriptExports(scope, name);
}

static bool isLocalToBinary(const Unit &unit, const Binary &binary, const Function &function) {
  return isLocalToBinary(unit, binary, function.visibility, function.scope, function.name);
}

static CallGraph callGraphOf(llvm::ArrayRef<Unit> units, llvm::ArrayRef<Binary> binaries) {
  std::vector<const Module *> modules;
  CallGraph::Scopes scopes;
  for (const Unit &unit : units) {
    modules.push_back(&unit.code);
    if (binaries.size() == 1)
      continue;
    const Binary &binary = binaries[unit.binary];
    scopes.binaries[&unit.code] = unit.binary;
    for (const Function &function : unit.code.functions)
      if (!function.isDefined)
        continue;
      else if (isLocalToBinary(unit, binary, function))
        scopes.hidden.insert(&function);
      else if (unit.binary && !binary.bindsLocally && !function.isInline &&
               function.side == Side::Host)
        scopes.preemptible.insert(&function);
  }
  return CallGraph(modules, std::move(scopes));
}

/// Without relocatable device code, each unit has its own copy of every device variable.
static bool isShared(const Unit &unit, const Variable &variable) {
  if (!variable.isExternal || variable.key.empty())
    return false;
  return !variable.isSymbol() || unit.build.rdc != Rdc::Off;
}

static bool areInOtherLinks(const Unit &a, const Unit &b) {
  return a.deviceLink && b.deviceLink && a.deviceLink != b.deviceLink;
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

void Program::linkVariables() {
  // A binary keeps its own symbols and hidden variables. A reference from a binary that has no
  // such definition goes to the first one that others can see.
  std::set<std::pair<llvm::StringRef, uint32_t>> kept;
  llvm::StringMap<uint32_t> first;
  for (const Unit &unit : units)
    for (const Variable &variable : unit.code.variables) {
      if (!variable.isDefined || !isShared(unit, variable) || surroundings.binaries.size() == 1)
        continue;
      const bool isLocal =
          isLocalToBinary(unit, binaryOf(unit), variable.visibility, "", variable.qualifiedName);
      if (isLocal || variable.isSymbol() || binaryOf(unit).bindsLocally)
        kept.emplace(variable.key, unit.binary);
      if (!isLocal || variable.isSymbol())
        first.try_emplace(variable.key, unit.binary);
    }
  std::vector<llvm::StringMap<Symbol *>> shared(surroundings.binaries.size());
  for (const Unit &unit : units)
    for (const Variable &variable : unit.code.variables) {
      const Declaration declared{&unit, &variable};
      const uint32_t home =
          kept.contains({variable.key, unit.binary}) ? unit.binary : first.lookup(variable.key);
      Symbol *own = nullptr;
      Symbol *&known = isShared(unit, variable) ? shared[home][variable.key] : own;
      Symbol *&symbol = known && standsApart(declared, *known) ? own : known;
      if (!symbol)
        symbol = &variables.emplace_back(Symbol{declared, static_cast<unsigned>(variables.size())});
      else if (!symbol->variable->isDefined && (variable.isDefined || variable.isSymbol()))
        static_cast<Declaration &>(*symbol) = declared;
      if (symbol != known && known->variable->isSymbol() && variable.isSymbol() &&
          known->unit->build.file != unit.build.file)
        known->hasDuplicate = symbol->hasDuplicate = true;
      symbol->declarations.push_back(declared);
      symbol->isNamedOnDevice |= variable.isNamedOnDevice;
      byVariable[&variable] = symbol;
    }
}

Program::Program(std::vector<Unit> linked, Surroundings around)
    : units(std::move(linked)), surroundings(std::move(around)),
      graph(callGraphOf(units, surroundings.binaries)) {
  linkVariables();
  for (const Unit &unit : units) {
    byModule[&unit.code] = &unit;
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
  for (const FunctionRef functionRef : graph.functionRefs()) {
    if (functionRef->isDeclaredInHeader)
      inHeaders.insert(functionRef->key);
    hasBindings |= functionRef->isDefined && !surroundings.hasMain && surroundings.isClosed &&
                   (functionRef->name.starts_with("PyInit_") || functionRef->name == "mexFunction");
  }
  for (const FunctionRef functionRef : graph.functionRefs())
    if (mayBeCalledByName(functionRef))
      exported.insert(functionRef.function);
  live = graph.reachableFrom([&](FunctionRef functionRef) {
    // An explicit instantiation is there for other units, and a whole program has them all.
    const bool needsCaller = functionRef->isInstantiatedForOthers && isWhole() &&
                             functionRef->slots.empty() && functionRef->kind == Function::Ordinary;
    const bool startsItself = functionRef->isMain() || (functionRef->isImplicit && !needsCaller) ||
                              functionRef->kind == Function::Initialiser;
    return (functionRef->isDefined && startsItself) || isExported(*functionRef.function);
  });
  if (llvm::any_of(units, std::mem_fn(&Unit::isBorrowed)))
    findOwnWork();
}

/// What the program's own units reach, and what calls back into their code for symbols.
void Program::findOwnWork() {
  const auto isOwn = [&](FunctionRef functionRef) {
    return functionRef->isDefined &&
           (functionRef->isMain() || !unitOf(*functionRef.module).isBorrowed);
  };
  ownWork = graph.reachableFrom(isOwn);
  const FunctionSet relevant = graph.leadingTo(touchesSymbol);
  ownWork.insert_range(graph.leadingTo([&](FunctionRef functionRef) {
    return isOwn(functionRef) && !functionRef->isInline && relevant.contains(functionRef.function);
  }));
}

bool Program::isLeftToOthers(FunctionRef functionRef) const {
  return unitOf(*functionRef.module).isBorrowed &&
         !(live.contains(functionRef.function) && ownWork.contains(functionRef.function));
}

bool Program::isPublic(FunctionRef functionRef) const {
  const Function &function = *functionRef.function;
  const Unit &unit = unitOf(*functionRef.module);
  const Binary &binary = binaryOf(unit);
  if (!function.isDefined || !function.isExternal || function.isPrivate ||
      (function.isInline && !function.isInstantiatedForOthers) ||
      (binary.isSharedObject() && isLocalToBinary(unit, binary, function)))
    return false;
  // Nothing links to a module: its callers have its bindings, and the plain names that `dlsym`
  // takes. A guessed program with bindings may be a library as well.
  if (binary.kind == Binary::Module || surroundings.isListedModule)
    return function.hasCLinkage;
  return !hasBindings || binary.kind != Binary::Guessed || function.hasCLinkage ||
         isDeclaredInHeader(function);
}

bool Program::mayBeCalledByName(FunctionRef functionRef) const {
  const Function &function = *functionRef.function;
  if (!function.isDefined || function.isMain())
    return false;
  if (isNamedWhereInactive(nameOf(function)))
    return true;
  if (!function.isExternal || function.isInline)
    return false;
  const UnreadName elsewhere = unread(nameOf(function));
  const Unit &unit = unitOf(*functionRef.module);
  const bool linksOthers = binaryOf(unit).kind == Binary::Guessed ||
                           binaryOf(unit).kind == Binary::Executable ||
                           surroundings.hasUnreadableUnit;
  if (lacksOwnHeader || elsewhere.isUsedAmidErrors || (elsewhere.isUsedOutside && linksOthers))
    return true;
  return isPublic(functionRef) && (!isWhole() || elsewhere.isUsedOutside);
}

llvm::ArrayRef<const Symbol *> Program::named(llvm::StringRef name) const {
  const auto found = byName.find(name);
  return found == byName.end() ? llvm::ArrayRef<const Symbol *>() : llvm::ArrayRef(found->second);
}

UnreadName Program::unread(NameHash name) const {
  const auto found = llvm::partition_point(
      surroundings.unread, [&](const UnreadName &each) { return each.name < name; });
  return found != surroundings.unread.end() && found->name == name ? *found : UnreadName{};
}

bool Program::isNamedWhereInactive(NameHash name) const { return inactiveWords.contains(name); }

bool Program::deviceUses(const PointerSlot &slot) const {
  // The pointer itself, or a lambda's capture, has no member name to look for.
  return slot.member.empty() || slot.member.ends_with("::") || pointerMembers.contains(slot.member);
}

} // namespace cuconst
