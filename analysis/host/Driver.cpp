#include "analysis/host/Driver.h"

#include "analysis/host/HostRun.h"

namespace cuconst {

static const Type &typeOf(FunctionRef functionRef, LocalId local) {
  return functionRef.module->types[functionRef->locals[local].type];
}

bool takesStream(FunctionRef functionRef) {
  return llvm::any_of(llvm::seq(functionRef->parameterCount), [&](uint32_t position) {
    return typeOf(functionRef, Function::parameter(position)).isStream();
  });
}

/// Only the class itself can make an object, and it keeps one in a static variable.
static bool isSingleton(const Program &program, llvm::StringRef scope) {
  bool hasConstructor = false;
  for (const FunctionRef functionRef : program.graph.functionRefs())
    if (functionRef->kind == Function::Constructor && functionRef->scope == scope) {
      if (!functionRef->isPrivate)
        return false;
      hasConstructor = true;
    }
  const llvm::StringRef name = scope.substr(scope.rfind(':') + 1);
  return hasConstructor && llvm::any_of(program.variables, [&](const Symbol &variable) {
           return llvm::StringRef(variable.type().name).contains(name);
         });
}

std::string ownerOf(const Program &program, FunctionRef functionRef) {
  if (functionRef->hasThis)
    return isSingleton(program, functionRef->scope) ? "" : functionRef->scope;
  if (!functionRef->resultPointee.empty() ||
      functionRef->parameterCount == functionRef->hiddenParameters())
    return functionRef->resultPointee;
  const Type &first = typeOf(functionRef, Function::parameter(functionRef->hiddenParameters()));
  const bool isHandle = first.indirections && !first.isStreamOrEvent() && !first.isPointeeConst;
  return isHandle ? first.pointee : "";
}

/// A public function that others in its library call is driven too, if it leaves its callers a
/// choice that those may not.
static bool needsOwnRun(const Program &program, const EffectTable &effects,
                        FunctionRef functionRef) {
  const Effects &own = effects.of(*functionRef.function);
  const auto isInLibrary = [&](FunctionRef each) {
    return !program.surroundings.hasMain || program.unitOf(*each.module).isInLibrary;
  };
  if (functionRef->side != Side::Host || !functionRef->body || !own.isRelevant ||
      !isInLibrary(functionRef) || program.unitOf(*functionRef.module).isBorrowed ||
      !program.isPublic(functionRef))
    return false;
  if (llvm::none_of(program.graph.predecessors(*functionRef.function), isInLibrary))
    return true;
  return own.sets.intersects(own.reads) &&
         ((takesStream(functionRef) && program.isDeclaredInHeader(*functionRef.function)) ||
          (own.changesDevice && !effects.setBy(*functionRef.function).empty()));
}

/// A flag such as `static bool isUploaded` serves all devices. So each function that may have one
/// is called as in a new process, and then on another device.
static HostFacts runOnTwoDevices(HostContext hostContext, llvm::ArrayRef<FunctionRef> roots) {
  // Such a flag is named by a function that uploads, or by its caller.
  const Program &program = hostContext.program;
  VariableSet nearUploads;
  const auto uploads = [&](FunctionRef each) {
    return !hostContext.effects.setBy(*each.function).empty();
  };
  for (const FunctionRef functionRef : program.graph.functionRefs())
    if (uploads(functionRef) ||
        llvm::any_of(program.graph.successors(*functionRef.function), uploads))
      for (const VariableId id : functionRef->variables)
        nearUploads.set(program.symbolOf(*functionRef.module, id).index);
  for (const FunctionRef root : roots) {
    const Effects &effects = hostContext.effects.of(*root.function);
    VariableSet flags;
    for (const unsigned index : effects.writes)
      if (const Symbol &variable = hostContext.program.variables[index];
          !variable->isThreadLocal && !variable->isSymbol())
        flags.set(index);
    if (flags.intersects(nearUploads) && effects.sets.intersects(effects.reads))
      HostRun(hostContext, root, EventGraph::OnTwoDevices).run(flags);
  }
  return std::move(hostContext.facts);
}

DriverFacts runDriver(const Program &program, const EffectTable &effects, const HostFacts &host,
                      const HostOptions &options) {
  std::vector<FunctionRef> roots = host.roots;
  FunctionSet started;
  for (const EventGraph &graph : host.graphs)
    if (graph.kind == EventGraph::Entry)
      started.insert(graph.root.function);
  std::vector<FunctionRef> entries;
  llvm::copy_if(program.graph.functionRefs(), std::back_inserter(entries),
                [&](FunctionRef functionRef) {
                  return !started.contains(functionRef.function) &&
                         needsOwnRun(program, effects, functionRef);
                });
  const auto newContext = [&] {
    HostContext made(program, effects, options);
    made.isForDriver = true;
    return made;
  };
  DriverFacts facts;
  if (!entries.empty()) {
    HostContext hostContext = newContext();
    for (const FunctionRef entry : entries)
      HostRun(hostContext, entry, EventGraph::Entry).run();
    facts.calls = std::move(hostContext.facts);
  }
  const Site byCaller = host.callerChoosesDevice && !program.surroundings.hasMain
                            ? host.callerChoosesDevice
                            : facts.calls.callerChoosesDevice;
  const bool callersChoose =
      options.callers ? options.callers->devices : static_cast<bool>(byCaller);
  facts.choice = host.threadChoosesDevice ? host.threadChoosesDevice : byCaller;
  if (program.surroundings.hasMain && !host.threadChoosesDevice)
    roots.clear();
  if (callersChoose)
    llvm::append_range(roots, entries);
  if (callersChoose || host.threadChoosesDevice)
    facts.onTwoDevices = runOnTwoDevices(newContext(), roots);
  return facts;
}

} // namespace cuconst
