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

bool resetsDevice(Routine routine) {
  const auto isReset = [&](FunctionId id) {
    const Api *api = apiOf(routine.module->functions[id]);
    return api && api->is<model::Reset>();
  };
  return llvm::any_of(routine->callees, isReset) &&
         llvm::none_of(routine->nodes, [](const Node &node) { return node.op == Op::Halt; });
}

bool mayTakeLock(const Function &function) {
  if (const Api *api = apiOf(function))
    return api->is<model::Lock>() && api->as<model::Lock>()->change > 0;
  const bool isAtomicSwap =
      llvm::is_contained({"std::atomic", "std::__atomic_base"}, function.scope) &&
      function.name == "exchange";
  const bool isBarrier = function.name == "pthread_barrier_wait" ||
                         (function.scope == "std::barrier" && function.name == "arrive_and_wait");
  // A run knows what a class's own `lock()` does.
  const bool isLockMethod =
      function.hasThis && llvm::StringRef(function.name).equals_insensitive("lock");
  return !function.isDefined && !isLockMethod &&
         (isAtomicSwap || isBarrier || isNamedLikeLocking(function.name));
}

bool choosesDevice(const Function &function) {
  if (const Api *api = apiOf(function))
    return api->is<model::SetDevice>();
  return (function.mayWait || function.isUndeclared) && isNamedLikeChoiceOfDevice(function.name);
}

} // namespace cuconst
