// Following calls and globals on the host.
#include "analysis/host/HostRun.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cuconst {

/// One call is followed this often in a program, which keeps the work linear. A call that carries
/// a symbol is always followed, since each one may be a mistake of its own.
static constexpr unsigned MaxVisits = 24;
/// A function without effects is followed for its value only if it is this small.
static constexpr size_t SmallFunction = 400;

static bool isCudaLibrary(const Function &function) {
  return function.isSystem &&
         (function.name.starts_with("cu") || function.scope.starts_with("cub") ||
          function.scope.starts_with("thrust"));
}

Coverage::Coverage(const Program &program, llvm::ArrayRef<DeviceApi> deviceApis)
    : deviceApis(deviceApis) {
  const auto touchesCuda = [&](Routine routine) {
    return isCudaLibrary(*routine.function) || routine->side == Side::Kernel ||
           llvm::any_of(routine->variables, [&](Id id) {
             return program.symbolOf(routine.module->variables[id])->isSymbol();
           });
  };
  usesCuda = program.graph.leadingTo(touchesCuda);
  hasEffects = program.graph.leadingTo([&](Routine routine) {
    return touchesCuda(routine) || (!routine->isSystem && !routine->isDefined) ||
           llvm::any_of(routine->nodes, [&](const Node &node) {
             return node.op == Op::Call &&
                    routine->nodes[routine->operandsOf(node)[0]].op != Op::Function;
           });
  });
}

HostRun::HostRun(const Program &program, Coverage &coverage, HostFacts &facts)
    : Machine({.steps = 300'000, .stepsInLoop = 3'000, .trips = 33, .doubtfulTrips = 2}),
      program(program), coverage(coverage), facts(facts) {}

void HostRun::run(Routine root) {
  limits.steps += 40 * root->nodes.size();
  canRun = program.live.contains(root.function);
  trace.isMain = root->isMain();
  state.generation = trace.isMain ? 0 : freshTerm();
  absent = unknown();
  for (Value *setting : {&currentDevice, &pointerMode}) {
    *setting = pointerTo({.kind = Object::Global}, {});
    firstValues[setting->object] = Contents({0, 8, Number::constant(0)});
  }
  Call start{.callee = root};
  for (const Local &parameter : llvm::ArrayRef(root->locals).slice(1, root->parameters)) {
    const Type &type = root.module->types[parameter.type];
    const bool isAddress = parameter.passing == Passing::Aggregate || type.leaf == Address;
    start.arguments.push_back({isAddress ? pointerTo({.kind = Object::Outside}, {})
                                         : bound(unknown().number, type.leaf)});
  }
  follow(start);
  trace.hasGaps |= isTired();
  for (const Decision &decision : decisions)
    trace.guards.push_back({decision.parent ? decision.parent->serial : 0,
                            decision.condition.identity(), decision.truth, decision.isWayOn});
  if (canRun && !trace.events.empty())
    facts.traces.push_back(std::move(trace));
}

Id HostRun::globalObject(const Module &module, Id variable) {
  const Symbol &symbol = program.symbolOf(module.variables[variable]);
  if (const Id known = globals.lookup(&symbol))
    return known;
  const Id object = globals[&symbol] = pointerTo({.kind = Object::Global,
                                                  .size = symbol.type().size,
                                                  .type = &symbol.type(),
                                                  .site = symbol.site(symbol->place),
                                                  .name = &symbol->name,
                                                  .variable = symbol.variable,
                                                  .hasEscaped = symbol->space == Space::Managed},
                                                 {})
                                           .object;
  if (!symbol->isDefined || !(symbol->isConst || (trace.isMain && symbol->space == Space::Host)))
    return object;
  const Module &home = symbol.unit->summary->host;
  const Function &initialiser = home.functions[symbol->initialiser];
  if (!symbol->hasInitialiser) {
    firstValues[object] = Contents({0, Unbounded, Number::constant(0), true});
  } else if (initialiser.body && initialiser.callees.empty() && canEnter(initialiser)) {
    const llvm::SaveAndRestore quiet(isQuiet, true);
    const llvm::SaveAndRestore apart(state, State{});
    enter({.callee = {&home, &initialiser}});
    Contents first = contents(object);
    firstValues[object] = std::move(first);
  }
  return object;
}

Contents HostRun::untouched(Id object, uint64_t generation) {
  const Object &described = objects[object];
  if (described.kind != Object::Global && described.kind != Object::Outside)
    return {};
  const bool isConst = described.variable && described.variable->isConst;
  if (const auto first = firstValues.find(object);
      first != firstValues.end() && (!generation || isConst))
    return first->second;
  return Contents({0, Unbounded, Number::uniform(combine(object, isConst ? 0 : generation)), true});
}

void HostRun::escape(const Value &pointer) {
  forEachReachable(pointer, [&](const Value &reached) {
    Object &object = objects[reached.object];
    if (const Symbol *symbol = shadowOf(reached))
      facts.uses[symbol].shadowEscapes = true;
    else if (!object.variable || !object.variable->isConst)
      object.hasEscaped = true;
  });
}

std::optional<Value> HostRun::intercept(const Value &address, int64_t size, Scalar, Site site) {
  if (isQuiet || !shadowOf(address))
    return std::nullopt;
  useOnHost({.site = site}, nullptr, address, false);
  Value value = loadFrom(contents(address.object), address, size);
  if (!value.object) {
    value.loadedFrom = address.object;
    value.origin = address.origin;
    value.frame = address.frame;
  }
  return value;
}

bool HostRun::interceptWrite(const Value &address, int64_t size, const Value &, Site site) {
  if (!isQuiet && site)
    useOnHost({.site = site}, nullptr, address, true, size);
  return false;
}

void HostRun::loseArguments(const Call &call) {
  for (const Argument &argument : call.arguments)
    forEachReachable(argument.value, [&](const Value &reached) {
      if (const Symbol *symbol = shadowOf(reached))
        facts.uses[symbol].shadowEscapes = true;
    });
  for (const Argument &argument : call.arguments) {
    if (argument.passing != Passing::ReadOnly) {
      clobber(argument.value);
    } else if (argument.value.object) {
      // What a const object points to can still change.
      const Contents held = contents(argument.value.object);
      for (const Cell &cell : held.cells())
        clobber(cell.value);
    }
  }
}

Value HostRun::skip(const Call &call, bool hasEffects) {
  loseArguments(call);
  const std::array settings{load(currentDevice, Int64, {}), load(pointerMode, Int64, {})};
  state.globals = {};
  state.generation = freshTerm();
  if (hasEffects) {
    addEvent(Event::Unseen, call.site);
  } else {
    store(currentDevice, {0, 8, settings[0]}, {});
    store(pointerMode, {0, 8, settings[1]}, {});
  }
  return result(call);
}

bool HostRun::shouldFollow(const Call &call) {
  if (!call.callee->runsOnHost() || !canEnter(*call.callee.function))
    return false;
  bool carriesSymbol = false;
  for (const Argument &argument : call.arguments)
    forEachReachable(argument.value, [&](const Value &reached) {
      carriesSymbol |= shadowOf(reached) || objects[reached.object].kind == Object::String;
    });
  const bool isSmall = call.callee->nodes.size() <= SmallFunction;
  if (carriesSymbol && (isSmall || coverage.usesCuda.contains(call.callee.function)))
    return true;
  const bool isLeaf = isSmall && call.callee->callees.size() <= 4;
  if (!isSmall && !coverage.usesCuda.contains(call.callee.function))
    return false;
  return ++coverage.visits[call.site] <= (isLeaf ? 8 * MaxVisits : MaxVisits);
}

Value HostRun::follow(const Call &call) {
  Step step{call.site, call.callee.function, frames + 1};
  const size_t self = call.callee->hasResultAddress;
  if (call.callee->hasThis && self < call.arguments.size() &&
      coverage.usesCuda.contains(call.callee.function)) {
    const Value &object = call.arguments[self].value;
    if (object.object && object.number.value() && objects[object.object].kind != Object::Outside)
      step.self = combine(object.object, object.number.base);
    for (const Argument &given :
         llvm::drop_begin(call.arguments, self + call.callee->isConstructor))
      step.input = combine(step.input, given.value.object ? fingerprint(given.value, Unbounded)
                                                          : given.value.identity());
  }
  stack.push_back(step);
  coverage.entered.insert(call.callee.function);
  trace.hasGaps |= call.callee->isBroken;
  const Value returned = enter(call);
  stack.pop_back();
  return call.callee->isBroken && state.isLive ? skip(call, true) : returned;
}

Value HostRun::call(const Call &made) {
  Call call = made;
  call.callee = program.graph.resolve(made.callee);
  if (!call.callee)
    return skip(call, true);
  const size_t hidden = call.callee->hasResultAddress + call.callee->hasThis;
  for (const DeviceApi &api : coverage.deviceApis) {
    if (api.name != call.callee->name && api.name != call.callee->scope + "::" + call.callee->name)
      continue;
    for (const unsigned parameter : api.parameters)
      if (hidden + parameter <= call.arguments.size())
        useOnDevice(call, nullptr, call.arguments[hidden + parameter - 1], parameter - 1, api.name);
    coverage.skipped.insert(call.callee.function);
    return skip(call, true);
  }
  if (call.callee->isSystem)
    return libraryCall(call);
  if (shouldFollow(call))
    return follow(call);
  coverage.skipped.insert(call.callee.function);
  return skip(call, coverage.hasEffects.contains(call.callee.function));
}

} // namespace cuconst
