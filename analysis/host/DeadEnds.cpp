#include "analysis/host/DeadEnds.h"

#include "analysis/host/HostContext.h"

namespace cuconst {

static bool mayUseSymbol(HostContext &hostContext, Routine routine, const Node &node) {
  const FunctionId id = routine->calleeOf(node);
  if (!id)
    return false;
  const Function &callee = *hostContext.program.graph.resolve(routine.sibling(id)).function;
  if (const Api *api = hostContext.apiOf(callee))
    return api->is<model::Upload, model::Launch>();
  const Effects &effects = hostContext.effects.of(callee);
  return !effects.sets.empty() || !effects.reads.empty();
}

static bool hasUnreachedUseAfter(HostContext &hostContext, Routine routine, Site end) {
  const Location last = end.location();
  return llvm::any_of(routine->nodes, [&](const Node &node) {
    return hostContext.isUnreached(routine, node) && mayUseSymbol(hostContext, routine, node) &&
           Site{routine.module, node.place}.location() > last;
  });
}

void noteDeadEnds(HostContext &hostContext) {
  for (const auto &[position, end] : hostContext.deadEnds)
    if (hasUnreachedUseAfter(hostContext, end.routine, position))
      hostContext.refuse(*end.routine.function, end.cause,
                         "the program seems never to get past this point, so what follows is not "
                         "checked; if that code never runs, remove it");
}

} // namespace cuconst
