#include "analysis/lowering/Scopes.h"

namespace cuconst::lowering {

NodeId Scopes::leave(const Exit &exit) {
  size_t next = depth();
  while (next > exit.depth && !cleanups[next - 1].ways.contains(exit.label))
    --next;
  NodeId way = next > exit.depth ? cleanups[next - 1].ways[exit.label] : emit.jump(exit.label);
  for (; next < depth(); ++next)
    way = cleanups[next].ways[exit.label] = emit.sequence({cleanups[next].code, way});
  return emit.sequence({exit.prelude, way});
}

void Scopes::defer(NodeId cleanup) {
  if (cleanup)
    cleanups.emplace_back().code = cleanup;
}

NodeId Scopes::deferForExpression(NodeId cleanup) {
  if (!cleanup)
    return None;
  temporaries.push_back({emit.word(), cleanup});
  return emit.store(temporaries.back().isAlive, emit.constant(1), Bool);
}

NodeId Scopes::fullExpression(llvm::function_ref<NodeId()> lower, Scalar result) {
  const size_t outer = temporaries.size();
  const NodeId value = lower();
  if (temporaries.size() == outer)
    return value;
  Steps whole(emit), evaluation(emit), destruction(emit);
  for (; temporaries.size() > outer; temporaries.pop_back()) {
    const auto [isAlive, cleanup] = temporaries.back();
    whole.add(emit.store(isAlive, emit.constant(0), Bool));
    destruction.add(emit.branch(emit.load(isAlive, Bool), cleanup));
  }
  const NodeId kept = result.kind == Scalar::None ? None : evaluation.keep(value, result);
  whole.add(emit.finally(evaluation.then(kept ? None : value), destruction.then()));
  return whole.then(kept);
}

void BlockSteps::add(NodeId step) {
  steps.push_back(step);
  starts.resize(scopes.depth() - outerDepth, steps.size());
}

NodeId BlockSteps::takeAll() {
  // The clean-ups so far now cover what follows the step that the caller makes of these.
  llvm::fill(starts, 1);
  return emit.sequence(std::exchange(steps, {}));
}

NodeId BlockSteps::finish() {
  add(None);
  for (const size_t start : llvm::reverse(starts)) {
    const NodeId covered = emit.sequence(llvm::ArrayRef(steps).drop_front(start));
    steps.resize(start);
    steps.push_back(emit.finally(covered, scopes.takeLast()));
  }
  return emit.sequence(steps);
}

} // namespace cuconst::lowering
