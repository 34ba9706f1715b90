#include "analysis/host/Driver.h"

#include "analysis/host/HostRun.h"

namespace cuconst {

static const Type &typeOf(Routine routine, LocalId local) {
  return routine.module->types[routine->locals[local].type];
}

bool takesStream(Routine routine) {
  return llvm::any_of(llvm::seq(routine->parameterCount), [&](uint32_t position) {
    return typeOf(routine, Function::parameter(position)).isStream();
  });
}

/// Only the class itself can make an object, and it keeps one in a static variable.
static bool isSingleton(const Program &program, llvm::StringRef scope) {
  bool hasConstructor = false;
  for (const Routine routine : program.graph.routines())
    if (routine->kind == Function::Constructor && routine->scope == scope) {
      if (!routine->isPrivate)
        return false;
      hasConstructor = true;
    }
  const llvm::StringRef name = scope.substr(scope.rfind(':') + 1);
  return hasConstructor && llvm::any_of(program.variables, [&](const Symbol &variable) {
           return llvm::StringRef(variable.type().name).contains(name);
         });
}

std::string ownerOf(const Program &program, Routine routine) {
  if (routine->hasThis)
    return isSingleton(program, routine->scope) ? "" : routine->scope;
  if (!routine->resultPointee.empty() || routine->parameterCount == routine->hiddenParameters())
    return routine->resultPointee;
  const Type &first = typeOf(routine, Function::parameter(routine->hiddenParameters()));
  const bool isHandle =
      first.indirections && !first.isStreamOrEvent() && !first.name.starts_with("const ");
  return isHandle ? first.pointee : "";
}

/// A public function that others in its library call is driven too, if it leaves its callers a
/// choice that those may not.
static bool needsOwnRun(const Program &program, const EffectTable &effects, Routine routine) {
  const Effects &own = effects.of(*routine.function);
  const auto isInLibrary = [&](Routine each) {
    return !program.surroundings.hasMain || program.unitOf(*each.module).isInLibrary;
  };
  if (routine->side != Side::Host || !routine->body || !own.matters || !isInLibrary(routine) ||
      program.unitOf(*routine.module).isBorrowed || !program.isPublic(routine))
    return false;
  if (llvm::none_of(program.graph.predecessors(*routine.function), isInLibrary))
    return true;
  return own.sets.intersects(own.reads) &&
         ((takesStream(routine) && program.isDeclaredInHeader(*routine.function)) ||
          (own.changesDevice && !effects.setBy(*routine.function).empty()));
}

/// A flag such as `static bool isUploaded` serves all devices. So each function that may have one
/// is called as in a new process, and then on another device.
static HostFacts runOnTwoDevices(HostContext hostContext, llvm::ArrayRef<Routine> roots) {
  // Such a flag is named by a function that uploads, or by its caller.
  const Program &program = hostContext.program;
  VariableSet nearUploads;
  const auto uploads = [&](Routine each) {
    return !hostContext.effects.setBy(*each.function).empty();
  };
  for (const Routine routine : program.graph.routines())
    if (uploads(routine) || llvm::any_of(program.graph.successors(*routine.function), uploads))
      for (const VariableId id : routine->variables)
        nearUploads.set(program.symbolOf(*routine.module, id).index);
  for (const Routine root : roots) {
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
  std::vector<Routine> roots = host.roots;
  FunctionSet started;
  for (const EventGraph &graph : host.graphs)
    if (graph.kind == EventGraph::Entry)
      started.insert(graph.root.function);
  std::vector<Routine> entries;
  llvm::copy_if(program.graph.routines(), std::back_inserter(entries), [&](Routine routine) {
    return !started.contains(routine.function) && needsOwnRun(program, effects, routine);
  });
  const auto newContext = [&] {
    HostContext made(program, effects, options);
    made.isForDriver = true;
    return made;
  };
  DriverFacts facts;
  if (!entries.empty()) {
    HostContext hostContext = newContext();
    for (const Routine entry : entries)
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
