// Chooses where the host runs start, and sums up what happens to each symbol.
#include "analysis/host/HostContext.h"

#include "analysis/host/HostRun.h"
#include "analysis/link/Interface.h"
#include "analysis/link/Relevance.h"

namespace cuconst {

Site ApiCall::argumentAt(model::At position) const {
  return position && position.index < std::ssize(arguments) ? arguments[position.index] : Site{};
}

const SymbolUse &HostFacts::useOf(const Symbol &symbol) const {
  static const SymbolUse unused;
  const auto found = uses.find(&symbol);
  return found == uses.end() ? unused : found->second;
}

HostContext::HostContext(const Program &program, const EffectTable &effects,
                         const HostOptions &options)
    : program(program), effects(effects), options(options) {
  for (const Symbol *symbol : program.symbols)
    if (symbol->isConstant() && (*symbol)->hasInitialiser)
      fixedTables.set(symbol->index);
  size_t operations = 0;
  for (const Routine routine : program.graph.routines()) {
    operations += routine->nodes.size();
    fixedTables.intersectWithComplement(effects.setBy(*routine.function));
    if (program.isExported(*routine.function))
      fromOutside.include(effects.of(*routine.function));
    const UnreadName elsewhere =
        routine->isDefined ? program.unread(nameOf(*routine.function)) : UnreadName();
    if (routine->isExternal && !routine->isInline && elsewhere.isUsed)
      writtenForUnread |= effects.of(*routine.function).writes;
    if (elsewhere.isCalledAtStart)
      writtenAtStart |= effects.of(*routine.function).writes;
    if (routine->kind != Function::Initialiser || routine->runsAtStart())
      written |= effects.of(*routine.function).writes;
  }
  for (const unsigned index : written)
    if (program.variables[index]->isThreadLocal)
      threadLocals.set(index);
  effortLeft = effortInProgram(operations);
}

ReasonId HostContext::addReason(Reason made) {
  const auto [known, isNew] = reasonIds.try_emplace({made.site, made.message});
  if (isNew)
    known->second = facts.reasons.add(std::move(made));
  return known->second;
}

ReasonId HostContext::refuse(const Function &function, Site site, std::string message) {
  const ReasonId made = addReason({Gap::Budget, site, std::move(message)});
  const Effects &own = effects.of(function);
  facts.refusals.emplace_back(made, (own.sets | own.reads) - fixedTables);
  return made;
}

const Api *HostContext::apiOf(const Function &function) {
  const auto [known, isNew] = apis.try_emplace(&function);
  if (isNew)
    known->second = cuconst::apiOf(function);
  return known->second;
}

llvm::ArrayRef<Routine> HostContext::kernelsLaunchedBy(Routine kernel) {
  const auto [known, isNew] = children.try_emplace(kernel.function);
  if (!isNew || program.unitOf(*kernel.module).build.rdc == Rdc::Off)
    return known->second;
  FunctionSet seen{kernel.function};
  for (std::vector<Routine> pending{kernel}; !pending.empty();) {
    const Routine next = pending.back();
    pending.pop_back();
    for (const Routine callee : program.graph.successors(*next.function)) {
      if (effects.of(*callee.function).reads.empty() || !seen.insert(callee.function).second)
        continue;
      pending.push_back(callee);
      if (callee->side == Side::Kernel && next.onDevice().function != callee.function)
        known->second.push_back(callee);
    }
  }
  return known->second;
}

bool HostContext::isUnreached(Routine routine, const Node &node) const {
  if ((node.op != Op::Call && node.op != Op::Launch) || reached.contains(&node))
    return false;
  const Routine callee = program.graph.resolve(routine.sibling(routine->calleeOf(node)));
  return callee->kind != Function::Destructor || !entered.contains(callee.function);
}

/// Whether it has a call that the checks must see, and that no run has reached.
static bool hasUnreachedCall(HostContext &hostContext, Routine routine) {
  const bool namesSymbol = touchesSymbol(routine);
  return llvm::any_of(routine->nodes, [&](const Node &node) {
    if (!hostContext.isUnreached(routine, node))
      return false;
    const FunctionId callee = routine->calleeOf(node);
    if (node.op == Op::Launch || !callee)
      return node.op == Op::Launch;
    const Function &target = *hostContext.program.graph.resolve(routine.sibling(callee)).function;
    const Api *api = hostContext.apiOf(target);
    return namesSymbol && (api ? api->usesGpu() && !api->is<model::Reset, model::WaitForDevice>()
                               : hostContext.effects.of(target).matters);
  });
}

static bool isOnlyAddressed(const Program &program, Routine routine) {
  return !program.isExported(*routine.function) &&
         !program.graph.predecessors(*routine.function).empty();
}

/// For each entry point, the variables that nothing else can write, so that its first call finds
/// their first values. A flag such as `static bool isUploaded` is mostly one of them.
static llvm::DenseMap<const Function *, VariableSet>
ownVariablesOfEntries(const HostContext &hostContext) {
  const Program &program = hostContext.program;
  llvm::DenseMap<const Function *, VariableSet> own;
  VariableSet once;
  VariableSet twice;
  for (const Routine routine : program.graph.routines()) {
    const bool isPlainData = routine->kind == Function::Initialiser && !routine->runsAtStart();
    if (!routine->isDefined || isPlainData ||
        (program.graph.isCalled(*routine.function) && !program.isExported(*routine.function)))
      continue;
    const VariableSet &writes = own[routine.function] =
        hostContext.effects.of(*routine.function).writes;
    twice |= once & writes;
    once |= writes;
  }
  for (VariableSet &variables : llvm::make_second_range(own))
    variables.intersectWithComplement(twice);
  return own;
}

static void runEverything(HostContext &hostContext) {
  const Program &program = hostContext.program;
  std::vector<Routine> candidates;
  llvm::copy_if(program.graph.routines(), std::back_inserter(candidates), [&](Routine routine) {
    return routine->side == Side::Host && routine->body && !program.isLeftToOthers(routine) &&
           hostContext.effects.of(*routine.function).matters;
  });
  const auto ownVariables = ownVariablesOfEntries(hostContext);
  FunctionSet started;
  const auto startWhere = [&](EventGraph::Kind kind, llvm::function_ref<bool(Routine)> isDue) {
    const size_t before = started.size();
    for (const Routine routine : candidates)
      if (!started.contains(routine.function) && isDue(routine)) {
        started.insert(routine.function);
        HostRun(hostContext, routine, kind)
            .run(kind == EventGraph::Entry ? ownVariables.lookup(routine.function) : VariableSet());
      }
    return started.size() > before;
  };
  for (const Routine routine : program.graph.routines())
    if (routine->isMain() && routine->body && started.insert(routine.function).second)
      HostRun(hostContext, routine, EventGraph::Main).run();
  const bool knowsAllCalls =
      program.isWhole() && !hostContext.hasLostTrack && hostContext.facts.refusals.empty();
  startWhere(EventGraph::Entry, [&](Routine routine) {
    return !program.graph.isCalled(*routine.function) &&
           !hostContext.entered.contains(routine.function) &&
           !(knowsAllCalls && isOnlyAddressed(program, routine));
  });
  const auto isLeftOut = [&](Routine routine) {
    return !hostContext.entered.contains(routine.function) ||
           hasUnreachedCall(hostContext, routine);
  };
  FunctionSet addressed;
  for (const Routine routine : program.graph.addressed())
    addressed.insert(routine.function);
  FunctionSet mayRunUnseen;
  do {
    mayRunUnseen = program.graph.reachableFrom([&](Routine routine) {
      const bool isRoot = started.contains(routine.function) &&
                          (!routine->isMain() || !hostContext.facts.refusals.empty());
      const bool isHandedOver = hostContext.hasLostTrack && addressed.contains(routine.function);
      return isRoot || isHandedOver || hostContext.skipped.contains(routine.function);
    });
  } while (startWhere(EventGraph::Isolated, [&](Routine routine) {
    return mayRunUnseen.contains(routine.function) &&
           (hostContext.skipped.contains(routine.function) || isLeftOut(routine));
  }));
  llvm::copy_if(candidates, std::back_inserter(hostContext.facts.roots), [&](Routine routine) {
    return !routine->isMain() && started.contains(routine.function) &&
           program.live.contains(routine.function);
  });
  // What is left runs only after an error, or never. Its calls are still checked one by one.
  hostContext.isInDeadCode = true;
  started.clear();
  startWhere(EventGraph::Isolated, isLeftOut);
}

static void noteDeadUploads(HostContext &hostContext, Routine routine) {
  for (const Node &node : routine->nodes) {
    const FunctionId callee = node.op == Op::Call ? routine->calleeOf(node) : None;
    const Api *api = callee ? hostContext.apiOf(routine.module->functions[callee]) : nullptr;
    if (!api || !api->is<model::Upload>() || hostContext.reached.contains(&node))
      continue;
    forEachVariableUse(*routine.function, routine->nodes.idOf(node), [&](const Node &use, bool) {
      if (use.op == Op::Global)
        hostContext.facts
            .uses[&hostContext.program.symbolOf(*routine.module, use.ref.as<Variable>())]
            .deadUpload = {routine.module, node.place};
    });
  }
}

static void noteMentions(HostContext &hostContext) {
  const Program &program = hostContext.program;
  const FunctionSet onHost = program.graph.reachableFrom([&](Routine routine) {
    return program.live.contains(routine.function) && routine->side == Side::Host;
  });
  for (const Function *function : onHost)
    for (const unsigned index : hostContext.effects.setBy(*function))
      hostContext.facts.uses[&program.variables[index]].mayBeSet = true;
  for (const Routine routine : program.graph.routines())
    if (routine->runsOnHost() && touchesSymbol(routine))
      noteDeadUploads(hostContext, routine);
}

static void sumUp(HostFacts &facts) {
  for (const auto &[index, call] : llvm::enumerate(facts.symbolCalls)) {
    if (!call.meant())
      continue;
    SymbolUse &use = facts.uses[call.meant()];
    use.addressIsFetched |= call.purpose == SymbolCall::GetAddress;
    if (call.isUpload()) {
      use.uploads.push_back(index);
      use.shadowIsUploaded |= call.data.kind == Pointer::Shadow && call.data.symbol == call.meant();
    }
  }
  for (const LookUp &lookUp : facts.lookUps)
    if (lookUp.symbol)
      facts.uses[lookUp.symbol].addressIsFetched = facts.uses[lookUp.symbol].mayBeSet = true;
  for (const HostAccess &access : facts.accesses) {
    SymbolUse &use = facts.uses[access.pointer.symbol];
    (access.isWrite ? use.shadowIsWritten : use.shadowIsRead) = true;
  }
  for (const Allocation &allocation : facts.allocations)
    facts.uses[allocation.result.symbol].shadowIsWritten = true;
  for (EventGraph &graph : facts.graphs)
    graph.hasOnlyBlockingStreams = !facts.hasNonBlockingStream;
  const bool isOneRun = facts.graphs.size() == 1 && facts.graphs[0].kind == EventGraph::Main;
  for (SymbolUse &use : llvm::make_second_range(facts.uses))
    use.addressIsLost |= use.addressIsFetched && (facts.copiesToUnknown || !isOneRun);
}

HostFacts gatherHostFacts(const Program &program, const EffectTable &effects,
                          const HostOptions &options) {
  HostContext hostContext(program, effects, options);
  runEverything(hostContext);
  noteDeadEnds(hostContext);
  noteMentions(hostContext);
  sumUp(hostContext.facts);
  return std::move(hostContext.facts);
}

} // namespace cuconst
