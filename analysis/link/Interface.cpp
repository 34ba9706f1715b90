#include "analysis/link/Interface.h"

#include "analysis/link/CallGraph.h"
#include "analysis/link/Relevance.h"

#include "llvm/ADT/StringExtras.h"

namespace cuconst {

static NameHash classOf(const Function &method) {
  const llvm::StringRef scope = method.scope;
  return nameHash(scope.substr(scope.rfind(':') + 1));
}

static bool isOperator(const Function &function) {
  llvm::StringRef rest = function.name;
  return rest.consume_front("operator") && !rest.empty() && !llvm::isAlnum(rest[0]) &&
         rest[0] != '_';
}

static bool isUsedWithoutName(const Function &function) {
  return function.hasThis &&
         (function.kind != Function::Ordinary || function.name.starts_with("operator"));
}

NameHash nameOf(const Function &function) {
  // A lexical index does not tell one free operator from another.
  if (!function.hasThis && isOperator(function))
    return nameHash("operator");
  return isUsedWithoutName(function) ? classOf(function) : nameHash(function.name);
}

static uint64_t keyOfName(const std::string &name) { return nameHash("?" + name); }

static Interface::Entry entryOf(FunctionRef functionRef) {
  const Function &function = *functionRef.function;
  Interface::Entry entry{
      .key = function.isUndeclared ? keyOfName(function.name) : nameHash(function.key),
      .name = nameOf(function),
      .owner = function.hasThis && function.slots.empty() ? classOf(function)
               : function.introducer.empty()              ? 0
                                                          : nameHash(function.introducer),
      .space = function.hasThis || function.scope.empty() ? 0 : classOf(function),
      .isKernel = function.side == Side::Kernel,
      .isDefined = function.isDefined,
      .isExternal = function.isExternal && !function.isMain(),
      .visibility = function.visibility,
      .isInline = function.isInline,
      .isInstantiatedForOthers = function.isInstantiatedForOthers,
      .isWeak = function.isWeak,
      .isPure = function.isPure,
      .runsAtStart = function.runsBeforeMain ||
                     (function.kind == Function::Initialiser && function.runsAtStart()),
      .touchesSymbol = touchesSymbol(functionRef),
      .changesDevice =
          resetsDevice(functionRef) ||
          llvm::any_of(function.callees,
                       [&](FunctionId id) {
                         return contractOf(functionRef.sibling(id), {}).changesDevice !=
                                model::Does::No;
                       }),
      .callsIndirectly = function.runsOnHost() && callsIndirectly(function)};
  if (entry.isExported() && !function.hasThis)
    entry.aliases.push_back(keyOfName(function.name));
  for (const std::string &slot : function.slots)
    entry.aliases.push_back(nameHash(slot));
  return entry;
}

Interface interfaceOf(const Module &module) {
  Interface made;
  llvm::DenseMap<FunctionId, uint32_t> indices;
  for (const Function &function : module.functions)
    if (!function.isSystem && !apiOf(function)) {
      indices[module.functions.idOf(function)] = made.entries.size();
      made.entries.push_back(entryOf({&module, &function}));
      made.definesMain |= function.isMain() && function.isDefined;
    }
  const auto lead = [&](uint32_t from, FunctionId to, bool takesAddress) {
    if (const auto found = indices.find(to); found != indices.end()) {
      made.entries[from].successors.push_back(found->second);
      made.entries[found->second].isAddressed |= takesAddress;
    }
  };
  for (const FunctionId id : module.functions.ids()) {
    const auto found = indices.find(id);
    if (found == indices.end())
      continue;
    for (const FunctionId callee : module.functions[id].callees)
      lead(found->second, callee, false);
    for (const FunctionId target : module.functions[id].addressed)
      lead(found->second, target, true);
    lead(found->second, module.functions[id].deviceTwin, false);
    // Whoever names a table of functions may hand it to a caller.
    for (const VariableId variable : module.functions[id].variables)
      if (const FunctionId table = module.variables[variable].initialiser;
          !module.functions[table].addressed.empty())
        lead(found->second, table, false);
  }
  llvm::DenseSet<VariableId> namedOnHost;
  for (const Function &function : module.functions)
    if (function.side == Side::Host && function.kind != Function::Initialiser)
      namedOnHost.insert_range(function.variables);
  for (const Variable &variable : module.variables) {
    const bool isLinked =
        variable.isExternal && variable.space != Space::Builtin && variable.space != Space::Unknown;
    if (!isLinked || !(variable.isDefined || variable.isUsed))
      continue;
    made.entries.push_back(
        {.key = nameHash(variable.key),
         .name = nameHash(variable.name),
         .isFunction = false,
         .isDefined = variable.isDefined,
         .isExternal = true,
         .visibility = variable.visibility,
         .isInline = variable.isInline,
         .isSymbol = variable.isSymbol(),
         .isNamedOnHost = namedOnHost.contains(module.variables.idOf(variable))});
    lead(made.entries.size() - 1, variable.initialiser, false);
  }
  return made;
}

} // namespace cuconst
