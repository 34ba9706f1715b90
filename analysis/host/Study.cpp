// Chooses where the host runs start, and sums up what happens to each symbol.
#include "analysis/host/Study.h"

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

Study::Study(const Program &program, const EffectTable &effects,
             llvm::ArrayRef<DeviceApi> deviceApis)
    : program(program), effects(effects), deviceApis(deviceApis) {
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

DoubtId Study::doubt(Doubt made) {
  const auto [known, isNew] = doubtIds.try_emplace({made.site, made.message});
  if (isNew)
    known->second = facts.doubts.add(std::move(made));
  return known->second;
}

DoubtId Study::refuse(const Function &function, Site site, std::string message) {
  const DoubtId made = doubt({Gap::Budget, site, std::move(message)});
  const Effects &own = effects.of(function);
  facts.refusals.emplace_back(made, (own.sets | own.reads) - fixedTables);
  return made;
}

const Api *Study::apiOf(const Function &function) {
  const auto [known, isNew] = apis.try_emplace(&function);
  if (isNew)
    known->second = cuconst::apiOf(function);
  return known->second;
}

bool Study::isUnreached(Routine routine, const Node &node) const {
  if ((node.op != Op::Call && node.op != Op::Launch) || reached.contains(&node))
    return false;
  const Routine callee = program.graph.resolve(routine.sibling(routine->calleeOf(node)));
  return callee->kind != Function::Destructor || !entered.contains(callee.function);
}

/// Whether it has a call that the checks must see, and that no run has reached.
static bool hasUnreachedCall(Study &study, Routine routine) {
  const bool namesSymbol = touchesSymbol(routine);
  return llvm::any_of(routine->nodes, [&](const Node &node) {
    if (!study.isUnreached(routine, node))
      return false;
    const FunctionId callee = routine->calleeOf(node);
    if (node.op == Op::Launch || !callee)
      return node.op == Op::Launch;
    const Function &target = *study.program.graph.resolve(routine.sibling(callee)).function;
    const Api *api = study.apiOf(target);
    return namesSymbol && (api ? api->usesGpu() : study.effects.of(target).matters);
  });
}

/// Whether it may keep a flag that says that its upload is done.
static bool mayUploadOnce(const Study &study, Routine routine) {
  const Effects &effects = study.effects.of(*routine.function);
  return study.facts.threadChoosesDevice && !effects.sets.empty() &&
         llvm::any_of(routine->variables, [&](VariableId id) {
           const Symbol &variable = study.program.symbolOf(*routine.module, id);
           return !variable->isSymbol() && effects.writes.test(variable.index);
         });
}

static bool isOnlyAddressed(const Program &program, Routine routine) {
  return !program.isExported(*routine.function) &&
         !program.graph.predecessors(*routine.function).empty();
}

static void runEverything(Study &study) {
  const Program &program = study.program;
  std::vector<Routine> candidates;
  llvm::copy_if(program.graph.routines(), std::back_inserter(candidates), [&](Routine routine) {
    return routine->side == Side::Host && routine->body && !program.isLeftToOthers(routine) &&
           study.effects.of(*routine.function).matters;
  });
  FunctionSet started;
  const auto startWhere = [&](Trace::Kind kind, llvm::function_ref<bool(Routine)> isDue) {
    const size_t before = started.size();
    for (const Routine routine : candidates)
      if (!started.contains(routine.function) && isDue(routine)) {
        started.insert(routine.function);
        HostRun(study, routine, kind).run();
      }
    return started.size() > before;
  };
  for (const Routine routine : program.graph.routines())
    if (routine->isMain() && routine->body && started.insert(routine.function).second)
      HostRun(study, routine, Trace::Main).run();
  const bool knowsAllCalls =
      program.isWhole() && !study.hasLostTrack && study.facts.refusals.empty();
  startWhere(Trace::Entry, [&](Routine routine) {
    return !program.graph.isCalled(*routine.function) &&
           !study.entered.contains(routine.function) &&
           !(knowsAllCalls && isOnlyAddressed(program, routine));
  });
  while (startWhere(Trace::Alone, [&](Routine routine) {
    return !study.entered.contains(routine.function) || study.skipped.contains(routine.function) ||
           hasUnreachedCall(study, routine) || mayUploadOnce(study, routine);
  })) {
  }
  // A `main` whose flags keep it from a call has had no run with unknown flags yet.
  for (const Routine routine : candidates)
    if (routine->isMain() && hasUnreachedCall(study, routine))
      HostRun(study, routine, Trace::Alone).run();
}

static void noteDeadUploads(Study &study, Routine routine) {
  for (const Node &node : routine->nodes) {
    const FunctionId callee = node.op == Op::Call ? routine->calleeOf(node) : None;
    const Api *api = callee ? study.apiOf(routine.module->functions[callee]) : nullptr;
    if (!api || !api->is<model::Upload>() || study.reached.contains(&node))
      continue;
    forEachVariableUse(*routine.function, routine->nodes.idOf(node), [&](const Node &use, bool) {
      if (use.op == Op::Global)
        study.facts.uses[&study.program.symbolOf(*routine.module, use.ref.as<Variable>())]
            .deadUpload = {routine.module, node.place};
    });
  }
}

static void noteMentions(Study &study) {
  const Program &program = study.program;
  const FunctionSet onHost = program.graph.reachableFrom([&](Routine routine) {
    return program.live.contains(routine.function) && routine->side == Side::Host;
  });
  for (const Function *function : onHost)
    for (const unsigned index : study.effects.setBy(*function))
      study.facts.uses[&program.variables[index]].mayBeSet = true;
  for (const Routine routine : program.graph.routines())
    if (routine->runsOnHost() && touchesSymbol(routine))
      noteDeadUploads(study, routine);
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
  const bool isOneRun = facts.traces.size() == 1 && facts.traces[0].kind == Trace::Main;
  for (SymbolUse &use : llvm::make_second_range(facts.uses))
    use.addressIsLost |= use.addressIsFetched && (facts.copiesToUnknown || !isOneRun);
}

HostFacts gatherHostFacts(const Program &program, const EffectTable &effects,
                          llvm::ArrayRef<DeviceApi> deviceApis) {
  Study study(program, effects, deviceApis);
  runEverything(study);
  noteDeadEnds(study);
  noteMentions(study);
  sumUp(study.facts);
  return std::move(study.facts);
}

HostFacts traceLibraries(const Program &program, const EffectTable &effects,
                         llvm::ArrayRef<DeviceApi> deviceApis) {
  if (!program.surroundings.hasMain)
    return HostFacts();
  const auto isInLibrary = [&](Routine routine) {
    return program.unitOf(*routine.module).isInLibrary;
  };
  const auto stagesForCaller = [&](Routine routine) {
    const Effects &own = effects.of(*routine.function);
    return routine->side == Side::Host && routine->body && routine->isExternal &&
           !routine->isInline && own.sets.intersects(own.reads) && isInLibrary(routine) &&
           program.unitOf(*routine.module).visit == Visit::First &&
           llvm::none_of(program.graph.predecessors(*routine.function), isInLibrary);
  };
  const auto entries =
      llvm::to_vector(llvm::make_filter_range(program.graph.routines(), stagesForCaller));
  if (entries.empty())
    return HostFacts();
  Study study(program, effects, deviceApis);
  for (const Routine entry : entries)
    HostRun(study, entry, Trace::Entry).run();
  return std::move(study.facts);
}

} // namespace cuconst
