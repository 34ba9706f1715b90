// Describing the host's values and calls as facts.
#include "analysis/host/HostRun.h"

#include "llvm/ADT/STLExtras.h"

namespace cuconst {

const Symbol *HostRun::shadowOf(const Value &value) const {
  const Variable *variable = objects[value.object].variable;
  return variable && variable->isSymbol() ? &program.symbolOf(*variable) : nullptr;
}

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

Pointer HostRun::describe(const Value &value, Site site) {
  Pointer pointer{.pointee = value.type, .origin = value.origin};
  if (value.object) {
    const Object &object = objects[value.object];
    pointer.kind = object.isRegistered ? Pointer::Pinned : kindOf(object);
    pointer.symbol = shadowOf(value);
    pointer.offset = value.number.value();
    pointer.size = object.size;
    pointer.objectType = object.type;
    pointer.name = object.function ? object.function->name : object.name ? *object.name : "";
  } else if (value.loadedFrom) {
    pointer.kind = Pointer::ShadowCopy;
    pointer.symbol = &program.symbolOf(*objects[value.loadedFrom].variable);
  }
  for (const Step &step : stack)
    if (step.frame > value.frame && step.site && pointer.kind != Pointer::Unknown)
      pointer.route.push_back(step.site);
  pointer.route.push_back(site);
  return pointer;
}

std::vector<Pointer> HostRun::describeEach(const Value &value, Site site) {
  if (!value.choices)
    return {describe(value, site)};
  std::vector<Pointer> all;
  for (const Value &choice : value.choices->values) {
    all.push_back(describe(choice, site));
    if (!all.back().pointee)
      all.back().pointee = value.type;
  }
  if (llvm::all_of(all, [&](const Pointer &each) {
        return each.kind == all[0].kind && (each.offset == 0) == (all[0].offset == 0);
      }))
    return all;
  // A branch taken since the choice may well test the same condition.
  if (state.path && state.path->serial > value.choices->madeAt) {
    escape(value);
    return {describe(unknown(), site)};
  }
  for (Pointer &each : all)
    each.isConditional = true;
  return all;
}

std::vector<StoredPointer> HostRun::pointersIn(const Value &address, int64_t size, Site site) {
  std::vector<StoredPointer> found;
  if (const std::optional<int64_t> offset = address.number.value(); offset && size > 0)
    for (const Cell &cell : contents(address.object).slice(*offset, size))
      if (cell.value.object || cell.value.choices || cell.value.loadedFrom)
        for (Pointer &pointer : describeEach(cell.value, site))
          found.push_back({cell.offset, std::move(pointer)});
  return found;
}

uint64_t HostRun::fingerprint(const Value &address, int64_t size, bool *isKnown) {
  const Object &object = objects[address.object];
  const std::optional<int64_t> offset = address.number.value();
  if (!address.object || object.hasEscaped || !offset)
    return combine(object.kind == Object::Heap && object.size < 0 ? object.detail : address.object,
                   address.number.identity());
  uint64_t print = 0;
  const std::vector<Cell> cells =
      contents(address.object).slice(*offset, std::min(size, Unbounded / 2));
  for (const Cell &cell : cells)
    if (cell.value.number.value() != 0 || cell.value.object)
      print = combine(combine(print, cell.offset), cell.value.identity());
  if (isKnown)
    *isKnown = !cells.empty() &&
               llvm::all_of(cells, [](const Cell &cell) { return cell.value.number.isConcrete(); });
  return cells.empty() ? address.identity() : print;
}

ApiCall HostRun::spelling(const Call &call, const Api *api) const {
  ApiCall made{api, call.site, call.statement, {}, {}};
  for (const Argument &argument : call.arguments)
    made.arguments.push_back(argument.site);
  for (const Step &step : llvm::reverse(stack))
    if (step.site)
      made.callers.push_back(step.site);
  return made;
}

Stream HostRun::streamOf(const Value &value) const {
  if (const Object &handle = objects[value.object]; handle.kind == Object::Handle)
    return {value.object, handle.detail <= 1, handle.detail == 0};
  const std::optional<int64_t> number = value.object ? std::nullopt : value.number.value();
  const bool isPerThread = program.unitOf(*frame->routine.module).build.hasPerThreadStream;
  // 1 is cudaStreamLegacy, and 2 is cudaStreamPerThread.
  if (number == 2 || (number == 0 && isPerThread))
    return {Stream::PerThread};
  return {Stream::Legacy, number == 0 || number == 1};
}

Event &HostRun::addEvent(Event::Kind kind, Site site, Stream stream) {
  const Number device = load(currentDevice, Int64, {}).number;
  Event event{.kind = kind,
              .site = site,
              .guard = state.path ? state.path->serial : 0,
              .stream = stream,
              .device = device.value(),
              .deviceIdentity = device.identity()};
  for (const Step &step : stack) {
    event.context = combine(event.context, step.site.place);
    event.isPrivate &= !step.callee->isExternal || step.callee->isMain();
    if (step.self && step.self != event.owner) {
      event.owner = step.self;
      event.ownerClass = &step.callee->scope;
      event.ownerInput = step.input;
      event.ownerCall = step.site;
    }
  }
  // A destructor's upload puts back what its object found.
  if (llvm::any_of(stack, [](const Step &step) { return step.callee->name.starts_with('~'); }))
    event.owner = 0;
  return trace.events.emplace_back(event);
}

void HostRun::useOnHost(const Call &call, const Api *api, const Value &address, bool isWrite,
                        std::optional<int64_t> size) {
  if (isWrite &&
      (objects[address.object].kind == Object::Pinned || objects[address.object].isRegistered)) {
    Event &event = addEvent(Event::PinnedWrite, call.site);
    event.object = address.object;
    event.objectOffset = address.number.value();
    event.bytes = size;
  }
  if (!shadowOf(address) && !address.choices)
    return;
  for (Pointer &pointer : describeEach(address, call.site))
    if (pointer.kind == Pointer::Shadow)
      facts.accesses.push_back({spelling(call, api), std::move(pointer), isWrite});
}

void HostRun::useOnDevice(const Call &call, const Api *api, const Argument &argument,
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
    if (!type.libraryName.empty() || (slot != type.pointers.end() && program.deviceUses(*slot)))
      record(std::move(stored.pointer), false);
  }
}

} // namespace cuconst
