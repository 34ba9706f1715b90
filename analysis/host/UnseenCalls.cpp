// What a host run does where it cannot run the code. Only what that code could touch becomes
// unknown: the memory that it is given, and what the functions that it is handed may do.
#include "analysis/host/HostRun.h"

#include "analysis/ir/Text.h"
#include "analysis/link/Interface.h"
#include "analysis/models/Standard.h"

namespace cuconst {

void HostRun::addUnseen(const Effects &effects, ReasonId reason, Site site) {
  if (effects.changesDevice)
    timeline.setDevice(unknownBecause(reason), site);
  const bool mayWait = effects.usesGpu;
  if (mayWait || effects.callsUnseen || effects.locks || effects.resets || !effects.sets.empty() ||
      !effects.reads.empty())
    timeline.add(
        {event::Unseen{reason, effects.sets, effects.reads, mayWait, effects.resets, effects.locks},
         site});
}

Effects HostRun::handedEffects(const Call &call) {
  Effects effects;
  const auto include = [&](FunctionRef declared) {
    const FunctionRef functionRef = hostContext.program.graph.resolve(declared);
    hostContext.hasLostTrack = true;
    effects.include(hostContext.effects.of(*functionRef.function));
    if (functionRef->side == Side::Kernel)
      modelOf(call, nullptr).launchUnseen(functionRef);
  };
  const auto visit = [&](const Value &reached) {
    const Object &object = objectAt(reached);
    if (object.function)
      include({object.site.module, object.function});
    // A library knows the virtual functions only of classes that derive from its own.
    if (object.dynamicClass && call.callee && !call.callee->isSystem && !call.callee->isDefined)
      for (const Class::Override &each : object.dynamicClass->overrides)
        include({object.site.module, &object.site.module->functions[each.target]});
  };
  const bool isStandard = call.callee && call.callee->scope.starts_with("std");
  for (const Argument &argument : call.arguments) {
    const Value &given = argument.value;
    // Printing `entry.label` is no way to `entry.function` beside it.
    const bool isOneObject = isStandard && argument.isOneObject() && !objectAt(given).function;
    if (!isOneObject)
      forEachReachable(given, visit);
    else
      for (const Cell &cell : contents(given.object).slice(given.number.base, argument.type->size))
        forEachReachable(cell.value, visit);
  }
  // Other libraries take such a function for the end of the program, as `atexit` does.
  effects.resets &= isStandard || !call.callee;
  return effects;
}

Value HostRun::summarise(const Call &call, const Effects &given, ReasonId reason) {
  Effects effects = given;
  hostContext.hasLostTrack = true;
  if (given.callsUnseen)
    effects.sets |= hostContext.fromOutside.sets;
  if (given.callsUnseen || given.isRelevant)
    forgetExposed();
  unseenCall = call.site;
  for (const Argument &argument : call.arguments) {
    recorder.loseDeviceAddresses(argument.value);
    for (const Value &each : argument.value.alternatives())
      if (const Symbol *symbol = shadowOf(each))
        effects.sets.set(symbol->index);
    handOver(argument, reason, true);
  }
  forgetGlobals(effects, reason);
  addUnseen(effects, reason, call.site);
  mayThrow(reason, call.site);
  return bound(unknownBecause(reason).number, call.type);
}

/// It may wait, and upload to a symbol that it is given.
void HostRun::callGpuLibrary(const Call &call) {
  Effects effects{.usesGpu = true};
  for (const Argument &argument : call.arguments)
    if (const Symbol *symbol = shadowOf(argument.value))
      effects.sets.set(symbol->index);
  addUnseen(
      effects,
      hostContext.addReason(
          {.site = call.site,
           .message = text("'{0}' comes from a library that uses CUDA, and its effect on the GPU "
                           "is not known; describe it under 'functions' in the configuration",
                           call.callee->name)}),
      call.site);
}

Value HostRun::callLibrary(const Call &call) {
  const Function &callee = *call.callee.function;
  if (std::optional<Value> computed = calculate(call))
    return *computed;
  if (std::optional<Value> computed = callPure(call))
    return *computed;
  const Promise promise = promiseOf(callee.scope, callee.name);
  if (promise == Promise::GivesInput)
    return newInput(0, INT32_MAX);
  SourceSet sources = 0;
  for (const Argument &argument : call.arguments)
    sources |= argument.value.number.sources & FromCaller;
  unseenCall = call.site;

  // It may keep a function, as `signal` does, and call it at any time.
  const Effects handed = handedEffects(call);
  for (const unsigned index : handed.writes)
    escape(addressOf(hostContext.program.variables[index]));
  // A function that we have not read may change the globals that other files can name.
  hasHandedOver |= handed.callsUnseen;
  if (handed.isRelevant || handed.usesGpu || handed.callsUnseen)
    addUnseen(handed,
              hostContext.addReason(
                  {.site = call.site,
                   .message = text("'{0}' takes a callback, and when it calls it is not known; "
                                   "lint the source of '{0}' too, or add NOLINT(unseen-code)",
                                   callee.name)}),
              call.site);
  if (hostContext.effects.of(callee).usesGpu)
    callGpuLibrary(call);

  const bool isStandard = callee.scope.starts_with("std");
  if ((hasHandedOver && !isStandard) || handed.callsUnseen)
    forgetExposed();
  const size_t mayBeWritten = llvm::StringRef(callee.name).ends_with("printf")
                                  ? callee.parameterCount
                                  : call.arguments.size();
  for (const auto &[position, argument] :
       llvm::enumerate(llvm::ArrayRef(call.arguments).take_front(mayBeWritten))) {
    recorder.loseDeviceAddresses(argument.value);
    if (promise == Promise::FillsUnnamed && position >= callee.parameterCount)
      timeline.noteWrite(argument.value, 1, call.site);
    handOver(argument, None, !isStandard && position >= callee.hiddenParameters());
  }
  if (callee.mayThrow)
    mayThrow(None, call.site);
  return bound(unknownFrom({.sources = sources}).number, call.type);
}

/// Whether a function whose name has that ending is at most a few calls away.
static bool reaches(const CallGraph &graph, const Function &function, llvm::StringRef ending,
                    unsigned depth = 3) {
  return llvm::StringRef(function.name).ends_with(ending) ||
         (depth && llvm::any_of(graph.successors(function), [&](FunctionRef callee) {
            return reaches(graph, *callee.function, ending, depth - 1);
          }));
}

void HostRun::handOverUnnamed(const Call &call) {
  const Function &callee = *call.callee.function;
  if (call.arguments.size() <= callee.parameterCount)
    return;
  const CallGraph &graph = hostContext.program.graph;
  const bool onlyPrints = reaches(graph, callee, "printf") && !reaches(graph, callee, "scanf") &&
                          !reaches(graph, callee, "va_arg");
  if (onlyPrints || callee.callees.empty())
    return;
  unseenCall = call.site;
  for (const Argument &argument : llvm::drop_begin(call.arguments, callee.parameterCount)) {
    recorder.loseDeviceAddresses(argument.value);
    handOver(argument, None, /*mayKeep=*/false);
  }
}

/// The object of a library's caller may hold one.
bool HostRun::mayBeGivenStream(const Call &call) {
  bool found = false;
  for (const Argument &argument : call.arguments)
    forEachReachable(argument.value, [&](const Value &reached) {
      const Object::Kind kind = objectAt(reached).kind;
      const bool isClass = !argument.type->pointee.empty() || argument.type->leaf != Address;
      found |= kind == Object::Handle || (kind == Object::Outside && isClass);
    });
  return found;
}

Value HostRun::callByContract(const Call &call, const model::Contract &contract) {
  using model::Does;
  const auto first = [&](llvm::function_ref<bool(const Type &)> isChosen) -> std::optional<Value> {
    for (const Argument &argument : call.arguments)
      if (isChosen(*argument.type))
        return argument.value;
    return std::nullopt;
  };
  const std::optional<Value> stream = first([](const Type &type) { return type.isStream(); });
  if (contract.launches == Does::Must)
    modelOf(call, nullptr)
        .launchWhatIsGiven(stream ? timeline.streamOf(*stream) : timeline.unknownStream());
  Effects effects = contract.launches == Does::May ? handedEffects(call) : Effects();
  effects.usesGpu |= contract.waits == Does::May;
  effects.locks |= contract.locks == Does::May;
  effects.changesDevice |= contract.changesDevice == Does::May;
  const ReasonId reason = hostContext.addReason(
      {.site = call.site,
       .message = text("what '{0}' does here is not known; say 'no' or 'must' for it under "
                       "'functions' in the configuration",
                       call.callee->name)});
  addUnseen(effects, reason, call.site);
  if (contract.waits == Does::Must)
    timeline.add(stream ? Event{event::Work{}, call.site, timeline.streamOf(*stream), true}
                        : Event{event::WaitForDevice{}, call.site});
  if (contract.locks == Does::Must || contract.unlocks == Does::Must)
    timeline.changeLocks(contract.locks == Does::Must ? 1 : -1,
                         call.arguments.empty() || call.callee->kind != Function::Ordinary
                             ? unknown()
                             : call.arguments.front().value);
  if (contract.changesDevice == Does::Must)
    timeline.setDevice(first([](const Type &type) {
                         return type.leaf.isInteger();
                       }).value_or(unknownBecause(reason)),
                       call.site);
  unseenCall = call.site;
  for (const Argument &argument : call.arguments) {
    if (contract.writes == Does::Must && argument.passing == Passing::Writable)
      timeline.noteWrite(argument.value, std::nullopt, call.site);
    if (contract.writes != Does::No || contract.keeps != Does::No) {
      recorder.loseDeviceAddresses(argument.value);
      handOver(argument, None, contract.keeps != Does::No);
    }
  }
  return bound(unknown().number, call.type);
}

Value HostRun::callUndefined(const Call &call) {
  const Function &callee = *call.callee.function;
  const UnreadName elsewhere = hostContext.program.unread(nameOf(callee));
  const char *advice = callee.isUndeclared ? "add the folder of its header with -I"
                                           : "lint the file that defines it too";
  const ReasonId reason = hostContext.addReason(
      {.site = call.site,
       .message = text("the code of '{0}' was not read; {1}", callee.name, advice),
       .name = nameOf(callee)});
  if (elsewhere.changesDevice || hasPublishedShadow || recorder.hasPublishedDeviceAddress)
    hostContext.facts.requested.insert(reason);
  // A file that is still to be read calls nothing that is relevant, or it would have been read.
  Effects effects = elsewhere.isDefined && call.arguments.empty() ? Effects() : handedEffects(call);
  if (elsewhere.isDefined && effects.isRelevant)
    hostContext.facts.requested.insert(reason);
  for (const Argument &argument : call.arguments)
    if (shadowOf(argument.value) || !recorder.symbolsBehind(argument.value).empty())
      hostContext.facts.requested.insert(reason);
  effects.callsUnseen = true;
  const model::Contract contract = contractOf(call.callee, {});
  effects.locks |= contract.locks != model::Does::No;
  effects.changesDevice |= contract.changesDevice != model::Does::No;
  effects.usesGpu |= contract.waits != model::Does::No || elsewhere.isDefined ||
                     callee.side == Side::Kernel || mayBeGivenStream(call);
  if (elsewhere.isDefined)
    effects.writes |= hostContext.writtenForUnread;
  return summarise(call, effects, reason);
}

Value HostRun::callUnknown(const Call &call) {
  const CallGraph &graph = hostContext.program.graph;
  std::vector<FunctionRef> candidates;
  if (call.slot)
    candidates = graph.overridersOf(*call.slot.function);
  else
    llvm::copy_if(graph.stored(), std::back_inserter(candidates), [&](FunctionRef each) {
      return each->runsOnHost() && each->parameterCount == call.arguments.size();
    });
  const UnreadName elsewhere =
      call.slot ? hostContext.program.unread(nameOf(*call.slot.function)) : UnreadName();
  const bool mayLieElsewhere = call.slot && (!hostContext.program.isWhole() ||
                                             elsewhere.isDefined || elsewhere.isOverriddenOutside);
  if (call.slot && candidates.size() == 1 && !mayLieElsewhere) {
    Call only = call;
    only.callee = candidates[0];
    return this->call(only);
  }
  Effects effects{.callsUnseen = !call.slot || mayLieElsewhere || candidates.empty()};
  for (const FunctionRef each : candidates) {
    effects.include(hostContext.effects.of(*each.function));
    if (hostContext.effects.of(*each.function).isRelevant)
      hostContext.skipped.insert(each.function);
  }
  effects.usesGpu |= effects.callsUnseen;
  if (effects.callsUnseen)
    effects.writes |= hostContext.writtenForUnread;
  // The unread file that has filled a pointer may have put any function there.
  if (call.reason && (!call.slot || effects.isRelevant || effects.changesDevice || effects.resets))
    hostContext.facts.requested.insert(call.reason);
  return summarise(
      call, effects,
      hostContext.addReason(
          {.site = call.site,
           .message = call.slot ? text("which override of '{0}' runs here is not known; review its "
                                       "uploads and launches, then add NOLINT(unseen-code)",
                                       call.slot->name)
                                : "which function runs here is not known; review its uploads and "
                                  "launches, then add NOLINT(unseen-code)",
           .name = call.slot ? nameOf(*call.slot.function) : 0}));
}

Value HostRun::startThread(const Call &call, const model::StartThread &model) {
  if (model.argument.index >= std::ssize(call.arguments))
    return callLibrary(call);
  const Object &code = objectAt(call.arguments[model.function.index].value);
  const Call start{.callee = {code.site.module, code.function},
                   .site = call.site,
                   .arguments = {call.arguments[model.argument.index]},
                   .node = call.node};
  const Value handle = thread(Team::NewThread, call.site, [&] { this->call(start); });
  writeWord(call.arguments[model.handle.index].value, handle);
  return bound(unknown().number, call.type);
}

void HostRun::lose(const Node &node, llvm::ArrayRef<Value> named) {
  static const Type anything;
  const Site site = siteOf(node);
  const ReasonId reason = hostContext.addReason(
      {Gap::ParseError, site, site.module->strings[node.ref.as<std::string>()]});
  Call call{.site = site};
  for (const Value &each : named)
    call.arguments.push_back({each, site, &anything});
  Effects effects = handedEffects(call);
  effects.usesGpu = effects.locks = true;
  for (const Value &each : named)
    if (const Function *function = objectAt(each).function)
      hostContext.skipped.insert(
          hostContext.program.graph.resolve({objectAt(each).site.module, function}).function);
  // What an uploader is given may decide how much it uploads, and from where. Those that only lead
  // to one are too many: a lost name stands for every function that bears it.
  for (const Value &each : named.take_front(node.value)) {
    const Function *function = objectAt(each).function;
    if (!function || function->parameterCount == function->hiddenParameters())
      continue;
    const FunctionRef callee =
        hostContext.program.graph.resolve({objectAt(each).site.module, function});
    if (const VariableSet &sets = hostContext.effects.setBy(*callee.function); !sets.empty())
      hostContext.facts.unparsedCalls.emplace_back(reason, sets);
  }
  summarise(call, effects, reason);
}

} // namespace cuconst
