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
  for (const FunctionRef functionRef : program.graph.functionRefs()) {
    operations += functionRef->nodes.size();
    fixedTables.intersectWithComplement(effects.setBy(*functionRef.function));
    if (program.isExported(*functionRef.function))
      fromOutside.include(effects.of(*functionRef.function));
    const UnreadName elsewhere =
        functionRef->isDefined ? program.unread(nameOf(*functionRef.function)) : UnreadName();
    if (functionRef->isExternal && !functionRef->isInline && elsewhere.isUsed)
      writtenForUnread |= effects.of(*functionRef.function).writes;
    if (elsewhere.isCalledAtStart)
      writtenAtStart |= effects.of(*functionRef.function).writes;
    if (functionRef->kind != Function::Initialiser || functionRef->runsAtStart())
      written |= effects.of(*functionRef.function).writes;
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

llvm::ArrayRef<FunctionRef> HostContext::kernelsLaunchedBy(FunctionRef kernel) {
  const auto [known, isNew] = children.try_emplace(kernel.function);
  if (!isNew || program.unitOf(*kernel.module).build.rdc == Rdc::Off)
    return known->second;
  FunctionSet seen{kernel.function};
  for (std::vector<FunctionRef> pending{kernel}; !pending.empty();) {
    const FunctionRef next = pending.back();
    pending.pop_back();
    for (const FunctionRef callee : program.graph.successors(*next.function)) {
      if (effects.of(*callee.function).reads.empty() || !seen.insert(callee.function).second)
        continue;
      pending.push_back(callee);
      if (callee->side == Side::Kernel && next.onDevice().function != callee.function)
        known->second.push_back(callee);
    }
  }
  return known->second;
}

bool HostContext::isUnreached(FunctionRef functionRef, const Node &node) const {
  if ((node.op != Op::Call && node.op != Op::Launch) || reached.contains(&node))
    return false;
  const FunctionRef callee =
      program.graph.resolve(functionRef.sibling(functionRef->calleeOf(node)));
  return callee->kind != Function::Destructor || !entered.contains(callee.function);
}

/// Whether it has a call that the checks must see, and that no run has reached.
static bool hasUnreachedCall(HostContext &hostContext, FunctionRef functionRef) {
  const bool namesSymbol = touchesSymbol(functionRef);
  return llvm::any_of(functionRef->nodes, [&](const Node &node) {
    if (!hostContext.isUnreached(functionRef, node))
      return false;
    const FunctionId callee = functionRef->calleeOf(node);
    if (node.op == Op::Launch || !callee)
      return node.op == Op::Launch;
    const Function &target =
        *hostContext.program.graph.resolve(functionRef.sibling(callee)).function;
    const Api *api = hostContext.apiOf(target);
    return namesSymbol && (api ? api->usesGpu() && !api->is<model::Reset, model::WaitForDevice>()
                               : hostContext.effects.of(target).isRelevant);
  });
}

static bool isOnlyAddressed(const Program &program, FunctionRef functionRef) {
  return !program.isExported(*functionRef.function) &&
         !program.graph.predecessors(*functionRef.function).empty();
}

/// For each entry point, the variables that nothing else can write, so that its first call finds
/// their first values. A flag such as `static bool isUploaded` is mostly one of them.
static llvm::DenseMap<const Function *, VariableSet>
ownVariablesOfEntries(const HostContext &hostContext) {
  const Program &program = hostContext.program;
  llvm::DenseMap<const Function *, VariableSet> own;
  VariableSet once;
  VariableSet twice;
  for (const FunctionRef functionRef : program.graph.functionRefs()) {
    const bool isPlainData =
        functionRef->kind == Function::Initialiser && !functionRef->runsAtStart();
    if (!functionRef->isDefined || isPlainData ||
        (program.graph.isCalled(*functionRef.function) &&
         !program.isExported(*functionRef.function)))
      continue;
    const VariableSet &writes = own[functionRef.function] =
        hostContext.effects.of(*functionRef.function).writes;
    twice |= once & writes;
    once |= writes;
  }
  for (VariableSet &variables : llvm::make_second_range(own))
    variables.intersectWithComplement(twice);
  return own;
}

static void runEverything(HostContext &hostContext) {
  const Program &program = hostContext.program;
  std::vector<FunctionRef> candidates;
  llvm::copy_if(program.graph.functionRefs(), std::back_inserter(candidates),
                [&](FunctionRef functionRef) {
                  return functionRef->side == Side::Host && functionRef->body &&
                         !program.isLeftToOthers(functionRef) &&
                         hostContext.effects.of(*functionRef.function).isRelevant;
                });
  const auto ownVariables = ownVariablesOfEntries(hostContext);
  FunctionSet started;
  const auto startWhere = [&](EventGraph::Kind kind, llvm::function_ref<bool(FunctionRef)> isDue) {
    const size_t before = started.size();
    for (const FunctionRef functionRef : candidates)
      if (!started.contains(functionRef.function) && isDue(functionRef)) {
        started.insert(functionRef.function);
        HostRun(hostContext, functionRef, kind)
            .run(kind == EventGraph::Entry ? ownVariables.lookup(functionRef.function)
                                           : VariableSet());
      }
    return started.size() > before;
  };
  for (const FunctionRef functionRef : program.graph.functionRefs())
    if (functionRef->isMain() && functionRef->body && started.insert(functionRef.function).second)
      HostRun(hostContext, functionRef, EventGraph::Main).run();
  const bool knowsAllCalls =
      program.isWhole() && !hostContext.hasLostTrack && hostContext.facts.refusals.empty();
  startWhere(EventGraph::Entry, [&](FunctionRef functionRef) {
    return !program.graph.isCalled(*functionRef.function) &&
           !hostContext.entered.contains(functionRef.function) &&
           !(knowsAllCalls && isOnlyAddressed(program, functionRef));
  });
  const auto isLeftOut = [&](FunctionRef functionRef) {
    return !hostContext.entered.contains(functionRef.function) ||
           hasUnreachedCall(hostContext, functionRef);
  };
  FunctionSet addressed;
  for (const FunctionRef functionRef : program.graph.addressed())
    addressed.insert(functionRef.function);
  FunctionSet mayRunUnseen;
  do {
    mayRunUnseen = program.graph.reachableFrom([&](FunctionRef functionRef) {
      const bool isRoot = started.contains(functionRef.function) &&
                          (!functionRef->isMain() || !hostContext.facts.refusals.empty());
      const bool isHandedOver =
          hostContext.hasLostTrack && addressed.contains(functionRef.function);
      return isRoot || isHandedOver || hostContext.skipped.contains(functionRef.function);
    });
  } while (startWhere(EventGraph::Isolated, [&](FunctionRef functionRef) {
    return mayRunUnseen.contains(functionRef.function) &&
           (hostContext.skipped.contains(functionRef.function) || isLeftOut(functionRef));
  }));
  llvm::copy_if(candidates, std::back_inserter(hostContext.facts.roots),
                [&](FunctionRef functionRef) {
                  return !functionRef->isMain() && started.contains(functionRef.function) &&
                         program.live.contains(functionRef.function);
                });
  // What is left runs only after an error, or never. Its calls are still checked one by one.
  hostContext.isInDeadCode = true;
  started.clear();
  startWhere(EventGraph::Isolated, isLeftOut);
}

static void noteDeadUploads(HostContext &hostContext, FunctionRef functionRef) {
  for (const Node &node : functionRef->nodes) {
    const FunctionId callee = node.op == Op::Call ? functionRef->calleeOf(node) : None;
    const Api *api = callee ? hostContext.apiOf(functionRef.module->functions[callee]) : nullptr;
    if (!api || !api->is<model::Upload>() || hostContext.reached.contains(&node))
      continue;
    forEachVariableUse(
        *functionRef.function, functionRef->nodes.idOf(node), [&](const Node &use, bool) {
          if (use.op == Op::Global)
            hostContext.facts
                .uses[&hostContext.program.symbolOf(*functionRef.module, use.ref.as<Variable>())]
                .deadUpload = {functionRef.module, node.place};
        });
  }
}

static void noteMentions(HostContext &hostContext) {
  const Program &program = hostContext.program;
  const FunctionSet onHost = program.graph.reachableFrom([&](FunctionRef functionRef) {
    return program.live.contains(functionRef.function) && functionRef->side == Side::Host;
  });
  for (const Function *function : onHost)
    for (const unsigned index : hostContext.effects.setBy(*function))
      hostContext.facts.uses[&program.variables[index]].mayBeSet = true;
  for (const FunctionRef functionRef : program.graph.functionRefs())
    if (functionRef->runsOnHost() && touchesSymbol(functionRef))
      noteDeadUploads(hostContext, functionRef);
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
