#include "analysis/host/DeadEnds.h"

#include "analysis/host/Study.h"

namespace cuconst {

static bool mayUseSymbol(Study &study, Routine routine, const Node &node) {
  const FunctionId id = routine->calleeOf(node);
  if (!id)
    return false;
  const Function &callee = *study.program.graph.resolve(routine.sibling(id)).function;
  if (const Api *api = study.apiOf(callee))
    return api->is<model::Upload, model::Launch>();
  const Effects &effects = study.effects.of(callee);
  return !effects.sets.empty() || !effects.reads.empty();
}

static bool hasUnreachedUseAfter(Study &study, Routine routine, Site end) {
  const Location last = end.location();
  return llvm::any_of(routine->nodes, [&](const Node &node) {
    return study.isUnreached(routine, node) && mayUseSymbol(study, routine, node) &&
           Site{routine.module, node.place}.location() > last;
  });
}

void noteDeadEnds(Study &study) {
  for (const auto &[position, end] : study.deadEnds)
    if (hasUnreachedUseAfter(study, end.routine, position))
      study.refuse(*end.routine.function, end.cause,
                   "the program seems never to get past this point, so what follows is not "
                   "checked; if that code never runs, remove it");
}

} // namespace cuconst
