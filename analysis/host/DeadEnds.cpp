#include "analysis/host/DeadEnds.h"

#include "analysis/host/HostContext.h"

namespace cuconst {

static bool mayUseSymbol(HostContext &hostContext, FunctionRef functionRef, const Node &node) {
  const FunctionId id = functionRef->calleeOf(node);
  if (!id)
    return false;
  const Function &callee = *hostContext.program.graph.resolve(functionRef.sibling(id)).function;
  if (const Api *api = hostContext.apiOf(callee))
    return api->is<model::Upload, model::Launch>();
  const Effects &effects = hostContext.effects.of(callee);
  return !effects.sets.empty() || !effects.reads.empty();
}

static bool hasUnreachedUseAfter(HostContext &hostContext, FunctionRef functionRef, Site end) {
  const Location last = end.location();
  return llvm::any_of(functionRef->nodes, [&](const Node &node) {
    return hostContext.isUnreached(functionRef, node) &&
           mayUseSymbol(hostContext, functionRef, node) &&
           Site{functionRef.module, node.place}.location() > last;
  });
}

void noteDeadEnds(HostContext &hostContext) {
  for (const auto &[position, end] : hostContext.deadEnds)
    if (hasUnreachedUseAfter(hostContext, end.functionRef, position))
      hostContext.refuse(*end.functionRef.function, end.cause,
                         "the program seems never to get past this point, so what follows is not "
                         "checked; check the -D flags, or add NOLINT(budget)");
}

} // namespace cuconst
