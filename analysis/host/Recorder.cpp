#include "analysis/host/Recorder.h"

namespace cuconst {

static Pointer::Kind kindOf(const Object &object) {
  switch (object.kind) {
  case Object::Local:
    return Pointer::Variable;
  case Object::Global:
    if (object.variable && object.variable->isSymbol())
      return Pointer::Shadow;
    if (object.variable && object.variable->space == Space::Host && object.variable->isDefined)
      return Pointer::Variable;
    return Pointer::Unknown;
  case Object::String:
    return Pointer::String;
  case Object::Code:
    return object.function->side == Side::Kernel ? Pointer::Unknown : Pointer::HostFunction;
  case Object::Heap:
    return Pointer::Heap;
  case Object::Pinned:
  case Object::Managed:
    return Pointer::Pinned;
  case Object::DeviceMemory:
    return Pointer::Device;
  default:
    return Pointer::Unknown;
  }
}

Pointer Recorder::describe(const Value &value, Site site) {
  Pointer pointer{.pointee = value.type, .origin = value.origin};
  if (value.object) {
    const Object &object = machine.objectAt(value);
    pointer.kind = object.isRegistered ? Pointer::Pinned : kindOf(object);
    pointer.symbol = machine.shadowOf(value);
    pointer.object = value.object;
    pointer.offset = value.number.value();
    pointer.size = object.size;
    pointer.objectType = object.type;
    pointer.name = object.function ? object.function->name : object.name ? *object.name : "";
  } else if (value.loadedFrom) {
    pointer.kind = Pointer::ShadowCopy;
    pointer.symbol = machine.shadowOf(machine.pointerTo(value.loadedFrom, {}));
  }
  for (const Timeline::Step &step : timeline.stack) {
    // The call of a destructor stands nowhere in the text.
    const bool isSpelled = step.site && !(step.callee && step.callee->kind == Function::Destructor);
    if (step.frame > value.frame && isSpelled && pointer.kind != Pointer::Unknown)
      pointer.route.push_back(step.site);
  }
  pointer.route.push_back(site);
  return pointer;
}

std::vector<Pointer> Recorder::describeEach(const Value &value, Site site) {
  std::vector<Pointer> all;
  for (const Value &choice : value.alternatives()) {
    all.push_back(describe(choice, site));
    all.back().isOneOfSeveral = value.choices != nullptr;
    if (!all.back().pointee)
      all.back().pointee = value.type;
  }
  const auto isLikeFirst = [&](const Pointer &each) {
    return each.kind == all[0].kind && (each.offset == 0) == (all[0].offset == 0);
  };
  if (llvm::all_of(all, isLikeFirst))
    return all;
  machine.hostContext.request(value.number);
  // A branch taken since the choice may well test the same condition. And a run that starts from an
  // unknown state takes sides that no real run does.
  if (machine.guard() > value.choices->madeAt || timeline.graph.kind >= EventGraph::Isolated) {
    machine.escape(value);
    return {describe(machine.unknown(), site)};
  }
  for (Pointer &each : all)
    each.isConditional = true;
  return all;
}

std::vector<StoredPointer> Recorder::pointersIn(const Value &address, int64_t size, Site site) {
  std::vector<StoredPointer> found;
  if (const std::optional<int64_t> offset = address.number.value(); offset && size > 0)
    for (const Cell &cell : machine.contents(address.object).slice(*offset, size))
      if (cell.value.isPointer() || cell.value.loadedFrom)
        for (Pointer &pointer : describeEach(cell.value, site))
          found.push_back({cell.offset, std::move(pointer)});
  return found;
}

std::vector<Bytes> Recorder::uninitialisedIn(const Value &address, int64_t size) {
  const Object &object = machine.objectAt(address);
  const bool startsEmpty =
      object.kind == Object::Local || (object.isHostAllocation() && object.size > 0);
  if (!address.object || !startsEmpty || !address.number.value() ||
      address.number.base + size > object.size)
    return {};
  std::vector<Bytes> holes;
  int64_t covered = 0;
  for (const Cell &cell : machine.contents(address.object).slice(address.number.base, size)) {
    if (cell.offset > covered)
      holes.push_back({covered, cell.offset});
    covered = cell.end();
  }
  if (covered < size)
    holes.push_back({covered, size});
  return holes;
}

ApiCall Recorder::spelling(const Call &call, const Api *api) const {
  ApiCall made{.api = api,
               .site = call.site,
               .statement = call.statement,
               .isResultDropped = call.isResultDropped(),
               .isOutOfContext = timeline.graph.kind >= EventGraph::Isolated,
               .isInDeadCode =
                   machine.hostContext.isInDeadCode ||
                   !machine.hostContext.program.live.contains(timeline.graph.root.function)};
  if (const Condition reached = machine.pathCondition(); machine.conditions->hasUnevaluatedAtom())
    if (const Certainty certainty = certaintyOf(*machine.conditions, reached, reached);
        certainty.level == Certainty::Unknown)
      made.unevaluatedGuard = certainty.atom;
  if (api) {
    // The toolkit's macros add these to the name that the user wrote.
    llvm::StringRef name = call.callee->name;
    for (const llvm::StringRef suffix : {"_ptds", "_ptsz", "_v2"})
      name.consume_back(suffix);
    made.name = name;
  }
  for (const Argument &argument : call.arguments)
    made.arguments.push_back(argument.site);
  for (const Timeline::Step &step : llvm::reverse(timeline.stack))
    if (step.site)
      made.callers.push_back(step.site);
  return made;
}

void Recorder::useOnHost(const Call &call, const Api *api, const Value &address, bool isWrite,
                         std::optional<int64_t> size) {
  if (isWrite)
    timeline.noteWrite(address, size, call.site);
  if (llvm::none_of(address.alternatives(),
                    [&](const Value &each) { return machine.shadowOf(each); }))
    return;
  for (Pointer &pointer : describeEach(address, call.site))
    if (pointer.kind == Pointer::Shadow)
      facts.accesses.push_back({spelling(call, api), std::move(pointer), isWrite});
}

void Recorder::useOnDevice(const Call &call, const Api *api, const Argument &argument,
                           size_t position, const std::string &receiver) {
  const auto record = [&](Pointer pointer, bool isDirect) {
    if (pointer.kind == Pointer::Shadow)
      facts.addressUses.push_back(
          {spelling(call, api), std::move(pointer), receiver, position, argument.type, isDirect});
  };
  if (argument.passing != Passing::Aggregate) {
    for (Pointer &pointer : describeEach(argument.value, call.site))
      record(std::move(pointer), true);
    return;
  }
  const Type &type = *argument.type;
  for (StoredPointer &stored : pointersIn(argument.value, type.size, call.site)) {
    const auto slot = llvm::find_if(
        type.pointers, [&](const PointerSlot &each) { return each.offset == stored.offset; });
    if (!type.libraryName.empty() ||
        (slot != type.pointers.end() && machine.hostContext.program.deviceUses(*slot)))
      record(std::move(stored.pointer), false);
  }
}

Value Recorder::deviceAddressOf(const Symbol &symbol, Site site) {
  const Value address = machine.pointerTo(
      {.kind = Object::DeviceMemory, .size = symbol.type().size, .hasEscaped = true}, site);
  deviceAddresses[address.object] = &symbol;
  devices[address.object] = timeline.device();
  return address;
}

VariableSet Recorder::symbolsBehind(const Value &value) {
  VariableSet symbols;
  if (!deviceAddresses.empty())
    machine.forEachReachable(value, [&](const Value &reached) {
      if (const Symbol *symbol = symbolBehind(reached))
        symbols.set(symbol->index);
    });
  return symbols;
}

void Recorder::loseDeviceAddresses(const Value &value) {
  if (!deviceAddresses.empty())
    machine.forEachReachable(value, [&](const Value &reached) {
      if (const Symbol *symbol = symbolBehind(reached))
        facts.uses[symbol].addressIsLost = true;
    });
}

} // namespace cuconst
