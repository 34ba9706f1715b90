#include "analysis/device/KernelMemo.h"

namespace cuconst {

static bool dependsOnAnyUnit(const CallGraph &graph, const Function &function) {
  const bool isLeftToOverriders = !function.isDefined && !graph.overridersOf(function).empty();
  return isLeftToOverriders || callsIndirectly(function) ||
         llvm::any_of(function.nodes, isVirtualCall);
}

std::optional<KernelScope> scopeOf(const Program &program, FunctionRef entry) {
  KernelScope scope;
  const auto link = [&](const Module &module, uint32_t index) {
    scope.modules.insert(&module);
    const size_t position = llvm::find(scope.modules, &module) - scope.modules.begin();
    llvm::append_values(scope.links, position, index);
  };
  FunctionSet listed;
  const auto reach = [&](FunctionRef functionRef) {
    link(*functionRef.module, functionRef.module->functions.idOf(*functionRef.function).index);
    if (listed.insert(functionRef.function).second)
      scope.functionRefs.push_back(functionRef);
  };
  reach(entry);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way
  for (size_t next = 0; next < scope.functionRefs.size(); ++next) {
    const FunctionRef functionRef = scope.functionRefs[next];
    if (dependsOnAnyUnit(program.graph, *functionRef.function))
      return std::nullopt;
    llvm::for_each(program.graph.successors(*functionRef.function), reach);
    for (const VariableId id : functionRef->variables) {
      const Symbol &symbol = program.symbolOf(*functionRef.module, id);
      link(symbol.unit->code, symbol.unit->code.variables.idOf(*symbol.variable).index);
      scope.symbols.insert(&symbol);
    }
  }
  return scope;
}

} // namespace cuconst
