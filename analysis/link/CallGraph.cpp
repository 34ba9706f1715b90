#include "analysis/link/CallGraph.h"

#include "llvm/ADT/STLExtras.h"

namespace cuconst {

CallGraph::CallGraph(llvm::ArrayRef<const Module *> modules) {
  for (const Module *module : modules)
    for (const Function &function : llvm::drop_begin(module->functions)) {
      all.push_back({module, &function});
      if (function.isExternal && function.isDefined)
        definitions.try_emplace(function.key, all.back());
    }
  for (const Routine caller : all) {
    const auto link = [&](Id id) {
      const Function *target = resolve({caller.module, &caller.module->functions[id]}).function;
      forward[caller.function].push_back(target);
      backward[target].push_back(caller.function);
      return target;
    };
    for (const Id id : caller->callees)
      if (const Function *callee = link(id); callee != caller.function)
        called.insert(callee);
    llvm::for_each(caller->addressed, link);
  }
}

Routine CallGraph::resolve(Routine declared) const {
  if (!declared || declared->isDefined || !declared->isExternal)
    return declared;
  const Routine found = definitions.lookup(declared->key);
  return found ? found : declared;
}

FunctionSet CallGraph::closure(const Edges &edges,
                               llvm::function_ref<bool(Routine)> isChosen) const {
  FunctionSet seen;
  std::vector<const Function *> pending;
  for (const Routine routine : all)
    if (isChosen(routine))
      pending.push_back(routine.function);
  while (!pending.empty()) {
    const Function *next = pending.back();
    pending.pop_back();
    if (const auto found = edges.find(next); seen.insert(next).second && found != edges.end())
      llvm::append_range(pending, found->second);
  }
  return seen;
}

FunctionSet CallGraph::reachableFrom(llvm::function_ref<bool(Routine)> isChosen) const {
  return closure(forward, isChosen);
}

FunctionSet CallGraph::leadingTo(llvm::function_ref<bool(Routine)> isChosen) const {
  return closure(backward, isChosen);
}

bool isEntryPoint(const Function &function) {
  return function.isDefined && (function.isImplicit || (function.isExternal && !function.isInline));
}

bool mentionsSymbol(Routine routine) {
  return llvm::any_of(routine->variables,
                      [&](Id id) { return routine.module->variables[id].isSymbol(); });
}

} // namespace cuconst
