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

bool touchesSymbol(FunctionRef functionRef) {
  const auto isTouched = [&](VariableId id) {
    const Variable &variable = functionRef.module->variables[id];
    return functionRef->side == Side::Host ? variable.isSymbol()
                                           : variable.space == Space::Constant;
  };
  const auto takesSymbol = [&](FunctionId id) {
    const Function &callee = functionRef.module->functions[id];
    return !callee.isDefined && namesSymbols(callee.name);
  };
  return llvm::any_of(functionRef->variables, isTouched) ||
         llvm::any_of(functionRef->callees, takesSymbol);
}

bool resetsDevice(FunctionRef functionRef) {
  const auto isReset = [&](FunctionId id) {
    const Api *api = apiOf(functionRef.module->functions[id]);
    return api && api->is<model::Reset>();
  };
  return llvm::any_of(functionRef->callees, isReset) &&
         llvm::none_of(functionRef->nodes, [](const Node &node) { return node.op == Op::Halt; });
}

static bool takesStreamOrEvent(FunctionRef functionRef) {
  return llvm::any_of(llvm::seq(functionRef->parameterCount), [&](uint32_t position) {
    const LocalId parameter = Function::parameter(position);
    return functionRef->locals.has(parameter) &&
           functionRef.module->types[functionRef->locals[parameter].type].isStreamOrEvent();
  });
}

const model::Contract *findContract(llvm::ArrayRef<NamedContract> contracts,
                                    const Function &function) {
  const auto *found = llvm::find_if(contracts, [&](const NamedContract &each) {
    return each.name == function.name || each.name == function.scope + "::" + function.name;
  });
  return found == contracts.end() || function.isDefined ? nullptr : &found->contract;
}

model::Contract contractOf(FunctionRef functionRef, llvm::ArrayRef<NamedContract> contracts) {
  using model::Does;
  if (const model::Contract *own = findContract(contracts, *functionRef.function))
    return *own;
  if (const Api *api = apiOf(*functionRef.function))
    return api->contract();
  const auto may = [](bool does) { return does ? Does::May : Does::No; };
  // Without its declaration, nothing says what it is given or where it comes from.
  const bool isUndeclared = functionRef->isUndeclared;
  return {.waits = may(functionRef->mayWait || isUndeclared || takesStreamOrEvent(functionRef)),
          .locks = may(isUndeclared),
          .changesDevice = may(isUndeclared && findDeviceChoice(functionRef->name))};
}

} // namespace cuconst
