#include "analysis/host/HostRun.h"

#include "analysis/host/Driver.h"
#include "analysis/ir/Text.h"

#include "llvm/Support/SaveAndRestore.h"

namespace cuconst {

HostRun::HostRun(HostContext &hostContext, FunctionRef root, EventGraph::Kind kind)
    : HostMachine(hostContext, root, kind == EventGraph::Main), timeline(*this, root, kind),
      recorder(*this, timeline), libraries{newSetting({}), newInput(1, INT16_MAX)} {
  if (kind == EventGraph::Entry) {
    EventGraph &graph = timeline.graph;
    graph.owner = ownerOf(hostContext.program, root);
    graph.callers = hostContext.options.callers.value_or(Callers());
    graph.callers.objects &= !root->hasThis || !graph.owner.empty();
  }
  onForgotten = [this](const Value &address, ReasonId reason) {
    timeline.notePossibleWrite(address, unseenCall, reason);
  };
}

/// Either the default stream or one of the caller's own, as input decides.
Value HostRun::callersStream(Site parameter) {
  const Value choice = newInput(0, 1);
  const Condition isOwn = compare(Operator::NotEqual, choice.number, {}, parameter);
  return choose(choice, Case{isOwn, pointerTo({.kind = Object::Handle, .isCallers = true}, {})},
                Case{!isOwn, Value()});
}

Call HostRun::callFromOutside(const Call *earlier) {
  const EventGraph &graph = timeline.graph;
  Call start{.callee = root};
  for (uint32_t position = 0; position < root->parameterCount; ++position) {
    const Local &parameter = root->locals[Function::parameter(position)];
    const Type &type = root.module->types[parameter.type];
    Value given = bound(unknown().number, type.leaf);
    if (type.leaf.isInteger() && graph.kind < EventGraph::Isolated)
      given = newInput(root->isMain() ? 1 : given.number.low, given.number.high);
    given.number.sources = root->isMain() ? 0 : FromCaller;
    const bool isObject = root->hasThis ? position + 1 == root->hiddenParameters()
                                        : !graph.owner.empty() && type.pointee == graph.owner;
    const bool isVaried =
        type.isStream() ? graph.callers.streams : !isObject || graph.callers.objects;
    if (earlier && !isVaried) {
      given = earlier->arguments[position].value;
    } else if (root->isMain() && type.leaf == Address) {
      given.number.sources = FromCommandLine;
      const Value words = pointerTo({.kind = Object::Global}, {});
      write(words, {0, Unbounded, given, true});
      given = words;
    } else if (type.isStream() && graph.kind == EventGraph::Entry) {
      given = callersStream({root.module, parameter.place});
      if (type.isReference)
        given = newSetting(given);
    } else if (parameter.passing == Passing::Aggregate || type.leaf == Address) {
      given = pointerTo({.kind = Object::Outside}, {});
    }
    start.arguments.push_back({given, {}, &type, parameter.passing});
  }
  return start;
}

void HostRun::runInitialisers() {
  // One that does not return is taken back, so that `main` is still run.
  const auto runToEnd = [&](FunctionRef functionRef) {
    const State before = state;
    callDefined({.callee = functionRef});
    const bool hasReturned = state.isLive;
    if (!hasReturned)
      state = before;
    return hasReturned;
  };
  for (const Symbol &variable : hostContext.program.variables) {
    const FunctionRef initialiser{&variable.unit->code,
                                  &variable.unit->code.functions[variable->initialiser]};
    if (!initialiser->runsAtStart() || variable->isSymbol())
      continue;
    const Value address = addressOf(variable);
    if (!runToEnd(initialiser))
      clobber(address);
  }
  for (const FunctionRef functionRef : hostContext.program.graph.functionRefs())
    if (functionRef->runsBeforeMain && functionRef->body)
      runToEnd(functionRef);
  // A local static is made where it is first used, and would then look empty.
  for (const unsigned index : hostContext.writtenAtStart)
    if (const Symbol &variable = hostContext.program.variables[index]; !variable->isSymbol()) {
      const Value address = addressOf(variable);
      objectAt(address).reason = hostContext.addReason(
          {.site = variable.site(variable->place),
           .message = text("a file that may be linked to this program changes '{0}' before main; "
                           "list the program's files under 'programs' in the configuration",
                           variable.name())});
      escape(address);
    }
}

void HostRun::run(VariableSet asAtStart) {
  unwritten = std::move(asAtStart);
  // Many public functions call one setter, and each needs to be followed into it.
  if (hostContext.isForDriver)
    hostContext.visits.clear();
  // The hooks expect some function to be running.
  Frame outside{.functionRef = root};
  frame = &outside;
  budget.mostEffort = std::max(hostContext.effortLeft / 2, LeastEffortInRun);
  if (timeline.graph.kind == EventGraph::Main)
    runInitialisers();
  const Call first = callFromOutside(nullptr);
  follow(first);
  if (timeline.graph.kind == EventGraph::OnTwoDevices && state.isLive && !isOverBudget()) {
    ++timeline.call;
    timeline.setDevice(Number::constant(1), {});
    follow(first);
  }
  // A library's users call a function again, with other data, streams and objects.
  if (timeline.graph.kind == EventGraph::Entry && state.isLive && !isOverBudget() &&
      llvm::any_of(timeline.graph.events, std::mem_fn(&Event::is<event::Upload>))) {
    timeline.add({event::Return{}, root.site()});
    ++timeline.call;
    follow(callFromOutside(&first));
  }
  frame = nullptr;
  hostContext.effortLeft -= std::min(hostContext.effortLeft, budget.effort());
  if (budget.refusal) {
    const ReasonId reason =
        hostContext.refuse(*root.function, budget.refusal,
                           text("the analysis of '{0}' reached its step limit here; review the "
                                "rest, then add NOLINT(budget)",
                                root->name));
    addUnseen(hostContext.effects.of(*root.function), reason, budget.refusal);
  }
  if ((hostContext.program.live.contains(root.function) || hostContext.isForDriver) &&
      !hostContext.isInDeadCode && !timeline.graph.events.empty())
    hostContext.facts.graphs.push_back(std::move(timeline.graph));
}

std::optional<Value> HostRun::intercept(const Value &address, int64_t size, Scalar, Site site) {
  if (isQuiet || !shadowOf(address))
    return std::nullopt;
  recorder.useOnHost({.site = site}, nullptr, address, false);
  Value value = loadFrom(contents(address.object), address, size);
  if (!value.object) {
    value.loadedFrom = address.object;
    value.origin = address.origin;
    value.frame = address.frame;
  }
  return value;
}

bool HostRun::interceptWrite(const Value &address, int64_t size, const Value &value, Site site) {
  // A pointer that we have lost may lead to anything that unseen code has had.
  if (!address.isPointer() && !address.isNull() && hasHandedOver)
    forgetExposed();
  if (shadowOf(value)) {
    hasPublishedShadow |= objectAt(address).kind == Object::Global;
    // The unread code that gave us the pointer knows where the symbol's address goes.
    hostContext.request(address.number);
  }
  recorder.hasPublishedDeviceAddress |=
      objectAt(address).isExposed && objectAt(address).variable && recorder.symbolBehind(value);
  if (const Object &holder = objectAt(address);
      holder.variable && objectAt(value).isHostAllocation())
    objectAt(value).reason = std::max(objectAt(value).reason, holder.reason);
  if (isQuiet || !site || address.choices)
    return false;
  if (shadowOf(address))
    recorder.useOnHost({.site = site}, nullptr, address, true, size);
  else
    timeline.noteStore(address, size, value, site);
  return false;
}

Value HostRun::intrinsic(const Node &node, llvm::ArrayRef<Value> operands) {
  switch (node.detailAs<Intrinsic>()) {
  case Intrinsic::Caught:
    return exceptionAtHand();
  case Intrinsic::Join:
    timeline.join(operands[0].integer(), siteOf(node));
    return {};
  case Intrinsic::Lock:
    timeline.changeLocks(operands[0].integer().value_or(0), operands.back());
    return {};
  case Intrinsic::MapEntry: {
    const Value &key = operands[1];
    const bool isUnknownText = operands[3].number.base && key.object &&
                               (objectAt(key).kind != Object::String || key.number.value() != 0);
    return mapEntry(operands[0], isUnknownText ? unknown() : key, operands[2].number.base);
  }
  case Intrinsic::MapAfter:
    return mapAfter(operands[0], operands[1]);
  default:
    return unknown();
  }
}

Value HostRun::thread(Team team, Site site, llvm::function_ref<void()> body) {
  const State before = state;
  return Number::constant(timeline.runThread(team, site, [&] {
    if (team == Team::NewThread)
      withNewThreadLocals(body);
    else
      body();
    if (!state.isLive && team == Team::NewThread && !budget.refusal) {
      // The thread never ends, and the others go on beside it.
      state = before;
      forgetGlobals({.writes = hostContext.written}, None);
    } else if (state.isLive && team == Team::Single) {
      mergeMemory(state, before, [&](const Value &after, const Value &old, uint64_t cell) {
        if (!after.sameAs(old))
          setByOneThread[cell] = after;
        return after;
      });
    } else if (state.isLive && team == Team::Region) {
      // The body has run once for the whole team, so what it counted is not the team's count.
      const Decision *const path = state.path;
      const Condition reached = state.condition;
      state = mergeMemory(state, before, [&](const Value &after, const Value &old, uint64_t cell) {
        const auto single = setByOneThread.find(cell);
        const bool isSetOnce = single != setByOneThread.end() && after.sameAs(single->second);
        return after.sameAs(old) || after.isPointer() || isSetOnce
                   ? after
                   : unknownFrom({.reason = after.number.reason});
      });
      state.path = path;
      state.condition = reached;
    }
  }));
}

void HostRun::stop(Site site) {
  for (const Decision *decision = state.path; decision; decision = decision->parent)
    if (!decision->isWayOn)
      return;
  if (!site || isQuiet)
    return;
  const Frame *running = frame;
  Site position = site;
  for (const Timeline::Step &step : llvm::reverse(timeline.stack)) {
    hostContext.deadEnds.try_emplace(position, running->functionRef, site);
    const bool mayStillReturn = llvm::any_of(
        running->labels, [](const auto &label) { return !label.second.states.empty(); });
    position = step.site;
    if (mayStillReturn || !position)
      return;
    running = running->caller;
  }
}

Value HostRun::forEachHandle(Call call, size_t first,
                             llvm::function_ref<Value(const Call &)> work) {
  const auto isHandle = [&](const Case &each) {
    return objectAt(each.value).kind == Object::Handle;
  };
  for (size_t position = first; position < call.arguments.size(); ++position)
    if (const Value given = call.arguments[position].value; llvm::any_of(given.cases(), isHandle))
      return forEachCase(given, [&](const Value &handle) {
        call.arguments[position].value = handle;
        return forEachHandle(call, position + 1, work);
      });
  return work(call);
}

void HostRun::launch(const Call &call) {
  hostContext.reached.insert(call.node);
  forEachHandle(call, 0, [&](const Call &each) {
    modelOf(each, nullptr).launchWithChevrons();
    return Value();
  });
}

bool HostRun::isDeviceApi(const Call &call) {
  const size_t hidden = call.callee->hiddenParameters();
  for (const DeviceApi &api : hostContext.options.deviceApis) {
    if (api.name != call.callee->name && api.name != call.callee->scope + "::" + call.callee->name)
      continue;
    for (const unsigned parameter : api.parameters)
      if (hidden + parameter <= call.arguments.size())
        recorder.useOnDevice(call, nullptr, call.arguments[hidden + parameter - 1], parameter - 1,
                             api.name);
    return true;
  }
  return false;
}

Value HostRun::call(const Call &made) {
  hostContext.reached.insert(made.node);
  if (!made.callee)
    return callUnknown(made);
  Call call = made;
  call.callee = hostContext.program.graph.resolve(made.callee);
  if (isDeviceApi(call)) {
    hostContext.skipped.insert(call.callee.function);
    Effects effects = hostContext.effects.of(*call.callee.function);
    effects.usesGpu = true;
    return summarise(call, effects, None);
  }
  if (const model::Contract *own =
          findContract(hostContext.options.contracts, *call.callee.function))
    return forEachHandle(call, 0, [&](const Call &each) { return callByContract(each, *own); });
  // A fourth argument of a standard algorithm is a callable, or follows an execution policy.
  const bool isOtherOverload =
      call.callee->scope == "std" && call.arguments.size() - call.callee->hasResultAddress > 3;
  if (const Api *api = hostContext.apiOf(*call.callee.function);
      api && !(api->is<model::HostCopy>() && isOtherOverload)) {
    if (const auto *start = api->as<model::StartThread>())
      return startThread(call, *start);
    return forEachHandle(call, 0, [&](const Call &each) {
      return api->is<model::Contract>() ? callByContract(each, api->contract())
                                        : modelOf(each, api).run();
    });
  }
  if (call.callee->name == "operator=" && call.arguments.size() == 2)
    timeline.noteAssignment(call.arguments[0].value, call.arguments[1].value, call.site);
  if (call.callee->isSystem)
    return callLibrary(call);
  return call.callee->body && call.callee->runsOnHost() ? callDefined(call) : callUndefined(call);
}

const Function *HostRun::representativeOf(const Function &function, Site site) {
  const Effects &effects =
      hostContext.effects.of(*hostContext.program.graph.resolve({site.module, &function}).function);
  auto &alike = representatives[FunctionRef{site.module, &function}.site().location()];
  const auto *found = llvm::find_if(alike, [&](const auto &other) {
    return other.second->sets == effects.sets && other.second->reads == effects.reads;
  });
  return found == alike.end() ? alike.emplace_back(&function, &effects).first : found->first;
}

bool HostRun::carriesSymbol(const Call &call) {
  bool carries = false;
  const bool takesNames = hostContext.effects.of(*call.callee.function).isRelevant;
  // One level down is enough for a wrapper, and a large object is not walked at each call.
  const auto note = [&](const Value &value) {
    for (const Value &each : value.alternatives())
      carries |= shadowOf(each) || recorder.symbolBehind(each) ||
                 (takesNames && objectAt(each).kind == Object::String);
  };
  for (const Argument &argument : call.arguments) {
    note(argument.value);
    if (argument.value.object)
      for (const Cell &cell : contents(argument.value.object).cells())
        note(cell.value);
  }
  return carries;
}

Value HostRun::callDefined(const Call &call) {
  const Function &callee = *call.callee.function;
  const Effects &effects = hostContext.effects.of(callee);
  const bool carries = carriesSymbol(call);
  const bool isRelevant = effects.isRelevant || carries;
  const bool onlyShapesMatter = effects.sets.empty() && !effects.reads.empty() &&
                                hostContext.fixedTables.contains(effects.reads);
  const unsigned visits = onlyShapesMatter ? MaxVisitsForShapes : MaxVisits;
  if (isRelevant && canEnter(callee) &&
      (carries || !call.node || ++hostContext.visits[call.node] <= visits))
    return follow(call);
  if (!isRelevant)
    if (const std::optional<Value> returned = followIfCheap(call))
      return *returned;
  if (effects.isRelevant)
    hostContext.skipped.insert(&callee);
  const char *cause =
      hasRoomFor(callee) ? "is too long, or is called too often," : "calls itself too deeply";
  return summarise(call, effects,
                   hostContext.addReason({Gap::Budget, call.site ? call.site : call.callee.site(),
                                          text("'{0}' {1} to be analysed here; review its uploads "
                                               "and launches, then add NOLINT(budget)",
                                               callee.name, cause)}));
}

std::optional<Value> HostRun::followIfCheap(const Call &call) {
  const Function &callee = *call.callee.function;
  // A function of a few operations is always worth its price.
  const bool isTiny = callee.nodes.size() < 64 && callee.callees.size() <= 2;
  if (!hasRoomFor(callee) ||
      hostContext.attempted[&callee] > StepsInAllAttempts * (isTiny ? 20 : 1))
    return std::nullopt;
  Value returned;
  const size_t events = timeline.graph.events.size();
  const uint64_t start = budget.spent;
  const bool isNested = isOnTrial();
  const bool fits = attempt(StepsInAttempt, [&] { returned = follow(call); });
  hostContext.attempted[&callee] +=
      fits || isNested ? budget.spent - start : StepsInAllAttempts * 20;
  if (fits)
    return returned;
  timeline.forgetAfter(events);
  return std::nullopt;
}

Value HostRun::follow(const Call &call) {
  Timeline::Step step{call.site, call.callee.function, frames + 1};
  const size_t self = call.callee->hasResultAddress;
  if (call.callee->hasThis && self < call.arguments.size() &&
      hostContext.effects.of(*call.callee.function).isRelevant) {
    const Value &object = call.arguments[self].value;
    step.object = timeline.objectAt(object);
    step.storage = object.object;
    const Object &storage = objectAt(object);
    step.isTemporary = storage.kind == Object::Local && storage.name && storage.name->empty();
    const bool constructs = call.callee->kind == Function::Constructor;
    for (const Argument &given : llvm::drop_begin(call.arguments, self + constructs))
      step.input = combine(step.input, given.value.object ? dataAt(given.value, {}).fingerprint
                                                          : given.value.identity());
  }
  handOverUnnamed(call);
  timeline.stack.push_back(step);
  hostContext.entered.insert(call.callee.function);
  const Value returned = enter(call);
  timeline.stack.pop_back();
  return returned;
}

} // namespace cuconst
