#include "analysis/link/CallGraph.h"

#include "analysis/ir/ListAt.h"

namespace cuconst {

CallGraph::CallGraph(llvm::ArrayRef<const Module *> modules, Scopes scopes)
    : scopes(std::move(scopes)) {
  for (const Module *module : modules)
    for (const Function &function : module->functions)
      all.push_back({module, &function});
  for (const bool isWeak : {false, true})
    for (const FunctionRef functionRef : all)
      if (functionRef->isDefined && functionRef->isWeak == isWeak)
        define(functionRef);
  for (const FunctionRef caller : all)
    addEdges(caller);
  for (std::vector<FunctionRef> *list : {&pointedTo, &held}) {
    FunctionSet listed;
    llvm::erase_if(*list, [&](FunctionRef each) { return !listed.insert(each.function).second; });
  }
}

/// Whether the function only calls the target, or gives it to a library as an argument.
static bool onlyHandsOver(FunctionRef functionRef, FunctionId target) {
  const auto isTarget = [&](const Node &node) {
    return node.op == Op::Function && node.ref.as<Function>() == target;
  };
  ptrdiff_t uses = llvm::count_if(functionRef->nodes, isTarget);
  for (const Node &node : functionRef->nodes) {
    if ((node.op != Op::Call && node.op != Op::Launch) || !functionRef->calleeOf(node))
      continue;
    const Function &callee = functionRef.module->functions[functionRef->calleeOf(node)];
    uses -= functionRef->calleeOf(node) == target;
    for (size_t position = 1; position < node.count; ++position) {
      const Node &argument = functionRef->operand(node, position);
      uses -= (callee.isSystem || callee.isUndeclared) && argument.op == Op::Argument &&
              isTarget(functionRef->operand(argument, 0));
    }
  }
  return uses <= 0;
}

void CallGraph::define(FunctionRef functionRef) {
  // Each unit has a copy of an inline function, and one stands for all.
  if (functionRef->isExternal &&
      !inBinary
           .try_emplace({scopes.binaries.lookup(functionRef.module), functionRef->key}, functionRef)
           .second)
    return;
  if (functionRef->isExternal && !scopes.hidden.contains(functionRef.function) &&
      !definitions.try_emplace(functionRef->key, functionRef).second &&
      scopes.preemptible.contains(functionRef.function))
    return;
  for (const std::string &slot : functionRef->slots)
    overriders[slot].push_back(functionRef);
  if (functionRef->isExternal && !functionRef->hasThis)
    if (const auto [entry, isNew] = byName.try_emplace(functionRef->name, functionRef); !isNew)
      entry->second = {};
}

void CallGraph::addEdges(FunctionRef caller) {
  const auto link = [&](FunctionRef target) {
    forward[caller.function].push_back(target);
    backward[target.function].push_back(caller);
  };
  const auto call = [&](FunctionRef target) {
    link(target);
    if (target.function != caller.function)
      called.insert(target.function);
  };
  for (const FunctionId id : caller->callees)
    call(resolve(caller.sibling(id)));
  for (const Node &node : caller->nodes)
    if (isVirtualCall(node) && caller->calleeOf(node))
      llvm::for_each(overridersOf(caller.module->functions[caller->calleeOf(node)]), call);
  for (const FunctionId id : caller->addressed) {
    pointedTo.push_back(resolve(caller.sibling(id)));
    link(pointedTo.back());
    // A long list is a table, and looking through the body for each entry would be slow.
    if (caller->addressed.size() > 16 || !onlyHandsOver(caller, id))
      held.push_back(pointedTo.back());
    llvm::for_each(overridersOf(caller.module->functions[id]), link);
  }
  if (caller->deviceTwin)
    link(caller.onDevice());
}

FunctionRef CallGraph::resolve(FunctionRef declared) const {
  if (!declared || !declared->isExternal)
    return declared;
  const FunctionRef own =
      declared->isDefined && !declared->isWeak
          ? declared
          : inBinary.lookup({scopes.binaries.lookup(declared.module), declared->key});
  if (own && !scopes.preemptible.contains(own.function))
    return own;
  if (const FunctionRef found = definitions.lookup(declared->key))
    return found;
  if (!declared->isUndeclared && !declared->hasBrokenPrototype)
    return declared;
  const FunctionRef namesake = byName.lookup(declared->name);
  const bool fits = namesake && (declared->isUndeclared ||
                                 (namesake->scope == declared->scope &&
                                  namesake->parameterCount == declared->parameterCount));
  return fits ? namesake : declared;
}

llvm::ArrayRef<FunctionRef> CallGraph::overridersOf(const Function &declared) const {
  return declared.slots.empty() ? llvm::ArrayRef<FunctionRef>() : listAt(overriders, declared.key);
}

llvm::ArrayRef<FunctionRef> CallGraph::successors(const Function &function) const {
  return listAt(forward, &function);
}

llvm::ArrayRef<FunctionRef> CallGraph::predecessors(const Function &function) const {
  return listAt(backward, &function);
}

FunctionSet CallGraph::closure(const Edges &edges,
                               llvm::function_ref<bool(FunctionRef)> isChosen) const {
  FunctionSet seen;
  std::vector<FunctionRef> pending;
  llvm::copy_if(all, std::back_inserter(pending), isChosen);
  while (!pending.empty()) {
    const Function *next = pending.back().function;
    pending.pop_back();
    if (seen.insert(next).second)
      llvm::append_range(pending, listAt(edges, next));
  }
  return seen;
}

FunctionSet CallGraph::reachableFrom(llvm::function_ref<bool(FunctionRef)> isChosen) const {
  return closure(forward, isChosen);
}

FunctionSet CallGraph::leadingTo(llvm::function_ref<bool(FunctionRef)> isChosen) const {
  return closure(backward, isChosen);
}

bool goesThroughPointer(const Function &function, Op op) {
  return llvm::any_of(function.nodes,
                      [&](const Node &node) { return node.op == op && !function.calleeOf(node); });
}

} // namespace cuconst
