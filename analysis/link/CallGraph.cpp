#include "analysis/link/CallGraph.h"

#include "analysis/ir/ListAt.h"

namespace cuconst {

CallGraph::CallGraph(llvm::ArrayRef<const Module *> modules, Scopes scopes)
    : scopes(std::move(scopes)) {
  for (const Module *module : modules)
    for (const Function &function : module->functions)
      all.push_back({module, &function});
  for (const bool isWeak : {false, true})
    for (const Routine routine : all)
      if (routine->isDefined && routine->isWeak == isWeak)
        define(routine);
  for (const Routine caller : all)
    addEdges(caller);
  for (std::vector<Routine> *list : {&pointedTo, &held}) {
    FunctionSet listed;
    llvm::erase_if(*list, [&](Routine each) { return !listed.insert(each.function).second; });
  }
}

/// Whether the function only calls the target, or gives it to a library as an argument.
static bool onlyHandsOver(Routine routine, FunctionId target) {
  const auto isTarget = [&](const Node &node) {
    return node.op == Op::Function && node.ref.as<Function>() == target;
  };
  ptrdiff_t uses = llvm::count_if(routine->nodes, isTarget);
  for (const Node &node : routine->nodes) {
    if ((node.op != Op::Call && node.op != Op::Launch) || !routine->calleeOf(node))
      continue;
    const Function &callee = routine.module->functions[routine->calleeOf(node)];
    uses -= routine->calleeOf(node) == target;
    for (size_t position = 1; position < node.count; ++position) {
      const Node &argument = routine->operand(node, position);
      uses -= (callee.isSystem || callee.isUndeclared) && argument.op == Op::Argument &&
              isTarget(routine->operand(argument, 0));
    }
  }
  return uses <= 0;
}

void CallGraph::define(Routine routine) {
  // Each unit has a copy of an inline function, and one stands for all.
  if (routine->isExternal &&
      !inBinary.try_emplace({scopes.binaries.lookup(routine.module), routine->key}, routine).second)
    return;
  if (routine->isExternal && !scopes.hidden.contains(routine.function) &&
      !definitions.try_emplace(routine->key, routine).second &&
      scopes.preemptible.contains(routine.function))
    return;
  for (const std::string &slot : routine->slots)
    overriders[slot].push_back(routine);
  if (routine->isExternal && !routine->hasThis)
    if (const auto [entry, isNew] = byName.try_emplace(routine->name, routine); !isNew)
      entry->second = {};
}

void CallGraph::addEdges(Routine caller) {
  const auto link = [&](Routine target) {
    forward[caller.function].push_back(target);
    backward[target.function].push_back(caller);
  };
  const auto call = [&](Routine target) {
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

Routine CallGraph::resolve(Routine declared) const {
  if (!declared || !declared->isExternal)
    return declared;
  const Routine own =
      declared->isDefined && !declared->isWeak
          ? declared
          : inBinary.lookup({scopes.binaries.lookup(declared.module), declared->key});
  if (own && !scopes.preemptible.contains(own.function))
    return own;
  if (const Routine found = definitions.lookup(declared->key))
    return found;
  if (!declared->isUndeclared && !declared->hasBrokenPrototype)
    return declared;
  const Routine namesake = byName.lookup(declared->name);
  const bool fits = namesake && (declared->isUndeclared ||
                                 (namesake->scope == declared->scope &&
                                  namesake->parameterCount == declared->parameterCount));
  return fits ? namesake : declared;
}

llvm::ArrayRef<Routine> CallGraph::overridersOf(const Function &declared) const {
  return declared.slots.empty() ? llvm::ArrayRef<Routine>() : listAt(overriders, declared.key);
}

llvm::ArrayRef<Routine> CallGraph::successors(const Function &function) const {
  return listAt(forward, &function);
}

llvm::ArrayRef<Routine> CallGraph::predecessors(const Function &function) const {
  return listAt(backward, &function);
}

FunctionSet CallGraph::closure(const Edges &edges,
                               llvm::function_ref<bool(Routine)> isChosen) const {
  FunctionSet seen;
  std::vector<Routine> pending;
  llvm::copy_if(all, std::back_inserter(pending), isChosen);
  while (!pending.empty()) {
    const Function *next = pending.back().function;
    pending.pop_back();
    if (seen.insert(next).second)
      llvm::append_range(pending, listAt(edges, next));
  }
  return seen;
}

FunctionSet CallGraph::reachableFrom(llvm::function_ref<bool(Routine)> isChosen) const {
  return closure(forward, isChosen);
}

FunctionSet CallGraph::leadingTo(llvm::function_ref<bool(Routine)> isChosen) const {
  return closure(backward, isChosen);
}

bool goesThroughPointer(const Function &function, Op op) {
  return llvm::any_of(function.nodes,
                      [&](const Node &node) { return node.op == op && !function.calleeOf(node); });
}

} // namespace cuconst
