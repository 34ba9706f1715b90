#include "analysis/device/KernelMemo.h"

namespace cuconst {

static bool dependsOnAnyUnit(const CallGraph &graph, const Function &function) {
  const bool isLeftToOverriders = !function.isDefined && !graph.overridersOf(function).empty();
  return isLeftToOverriders || callsIndirectly(function) ||
         llvm::any_of(function.nodes, isVirtualCall);
}

std::optional<KernelScope> scopeOf(const Program &program, Routine entry) {
  KernelScope scope;
  const auto link = [&](const Module &module, uint32_t index) {
    scope.modules.insert(&module);
    const size_t position = llvm::find(scope.modules, &module) - scope.modules.begin();
    llvm::append_values(scope.links, position, index);
  };
  FunctionSet listed;
  const auto reach = [&](Routine routine) {
    link(*routine.module, routine.module->functions.idOf(*routine.function).index);
    if (listed.insert(routine.function).second)
      scope.routines.push_back(routine);
  };
  reach(entry);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way
  for (size_t next = 0; next < scope.routines.size(); ++next) {
    const Routine routine = scope.routines[next];
    if (dependsOnAnyUnit(program.graph, *routine.function))
      return std::nullopt;
    llvm::for_each(program.graph.successors(*routine.function), reach);
    for (const VariableId id : routine->variables) {
      const Symbol &symbol = program.symbolOf(*routine.module, id);
      link(symbol.unit->code, symbol.unit->code.variables.idOf(*symbol.variable).index);
      scope.symbols.insert(&symbol);
    }
  }
  return scope;
}

} // namespace cuconst
