#include "analysis/link/Relevance.h"

namespace cuconst {

const Api *apiOf(const Function &function) {
  if (function.isDefined || function.side == Side::Kernel)
    return nullptr;
  const Api *api = findApi(function.scope, function.name);
  // A project's own `cudaInit` is no function of the toolkit's.
  const bool isOnlyByPrefix = api && api->name.ends_with("*") && api->is<model::MayWait>();
  return function.isSystem || !isOnlyByPrefix ? api : nullptr;
}

bool touchesSymbol(Routine routine) {
  const auto isTouched = [&](VariableId id) {
    const Variable &variable = routine.module->variables[id];
    return routine->side == Side::Host ? variable.isSymbol() : variable.space == Space::Constant;
  };
  const auto takesSymbol = [&](FunctionId id) {
    const Function &callee = routine.module->functions[id];
    return !callee.isDefined && namesSymbols(callee.name);
  };
  return llvm::any_of(routine->variables, isTouched) || llvm::any_of(routine->callees, takesSymbol);
}

} // namespace cuconst
