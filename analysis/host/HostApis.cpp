// What the functions of the API table do in a host run, launches aside.
#include "analysis/host/HostRun.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cuconst {

const Value &HostRun::argumentFor(const Call &call, const Api &api, Role role) {
  static const Value zero;
  const std::optional<size_t> position = api.find(role);
  if (!position)
    return role == Role::Stream || role == Role::Offset ? zero : absent;
  return *position < call.arguments.size() ? call.arguments[*position].value : absent;
}

void HostRun::setResult(const Value &slot, const Value &value) {
  const llvm::SaveAndRestore quiet(isQuiet, true);
  store(slot, {0, 8, value}, {});
}

static Count countOf(const Value &value) {
  return {value.object ? std::nullopt : value.number.value(), value.meaning, value.type};
}

static std::optional<int64_t> sizeOf(const Value &count) {
  const std::optional<int64_t> size = countOf(count).value;
  return size && *size >= 0 && *size < INT32_MAX ? size : std::nullopt;
}

void HostRun::recordUpload(const Call &call, const SymbolCall &made) {
  const Api &api = *made.api;
  const Value &source = argumentFor(call, api, Role::Source);
  bool isKnown = false;
  const uint64_t data = fingerprint(source, made.count.value.value_or(Unbounded), &isKnown);
  Event &event = addEvent(Event::Upload, call.site, streamOf(argumentFor(call, api, Role::Stream)));
  event.stream.isKnown &= !api.isInGraph() && !made.address.isConditional;
  event.blocks = !api.find(Role::Stream) && !api.isInGraph();
  event.symbol = made.meant();
  event.symbolOffset = made.offset.value;
  event.bytes = made.count.value;
  event.data = data;
  event.dataIsKnown = isKnown;
  event.dataIsGlobal = objects[source.object].kind == Object::Global;
  if (objects[source.object].kind == Object::Pinned || objects[source.object].isRegistered) {
    event.object = source.object;
    event.objectOffset = source.number.value();
  }
}

void HostRun::symbolCall(const Call &call, const Api &api) {
  const Value &symbol = argumentFor(call, api, Role::Symbol);
  const bool isUpload = api.effect == Effect::Upload;
  const Value &data = argumentFor(call, api, isUpload ? Role::Source : Role::Destination);
  const Value &count = argumentFor(call, api, Role::Count);
  SymbolCall made{spelling(call, &api)};
  made.count = countOf(count);
  made.count.countsElements =
      objects[data.object].kind == Object::Heap && objects[data.object].detail == count.identity();
  made.offset = countOf(argumentFor(call, api, Role::Offset));
  made.kind = countOf(argumentFor(call, api, Role::Kind)).value;
  made.data = describe(data, call.site);
  if (isUpload)
    made.pointers = pointersIn(data, sizeOf(count).value_or(INT32_MAX), call.site);

  std::vector<Pointer> held;
  if (symbol.object && !shadowOf(symbol)) {
    const llvm::SaveAndRestore quiet(isQuiet, true);
    const int64_t size = std::clamp<int64_t>(objects[symbol.object].size, 1, 8);
    held = describeEach(load(symbol, {Scalar::Pointer, static_cast<uint8_t>(8 * size)}, {}),
                        call.site);
  }
  held.resize(std::max<size_t>(held.size(), 1));
  for (const Pointer &address : describeEach(symbol, call.site))
    for (const Pointer &inside : held) {
      made.address = address;
      made.held = inside;
      facts.symbolCalls.push_back(made);
      if (isUpload)
        recordUpload(call, made);
    }

  const Symbol *target = made.meant();
  if (api.effect == Effect::SymbolAddress) {
    setResult(argumentFor(call, api, Role::Result),
              pointerTo({.kind = Object::DeviceMemory, .size = target ? target->type().size : -1},
                        call.site));
  } else if (api.effect == Effect::SymbolSize) {
    setResult(argumentFor(call, api, Role::Result), unknown());
  } else if (isUpload) {
    if (shadowOf(data) != target)
      useOnHost(call, &api, data, false);
  } else {
    // A download into the shadow makes it a true mirror.
    if (const Symbol *mirror = shadowOf(data); mirror && target)
      facts.uses[mirror].shadowEscapes = true;
    clobber(data, sizeOf(count).value_or(Unbounded));
    addEvent(Event::Work, call.site, streamOf(argumentFor(call, api, Role::Stream))).blocks =
        !api.find(Role::Stream);
  }
}

void HostRun::copyCall(const Call &call, const Api &api) {
  const std::optional<int64_t> kind = countOf(argumentFor(call, api, Role::Kind)).value;
  const std::optional<int64_t> size = sizeOf(argumentFor(call, api, Role::Count));
  for (const auto &[position, argument] : llvm::enumerate(call.arguments)) {
    const Role role = api.role(position);
    const bool isWritten = role == Role::Destination || role == Role::HostDestination;
    const bool isRead = role == Role::Source || role == Role::HostSource;
    const bool isOnDevice =
        role == Role::DevicePointer ||
        (role == Role::Destination && (kind == HostToDevice || kind == DeviceToDevice)) ||
        (role == Role::Source && (kind == DeviceToHost || kind == DeviceToDevice));
    if (isOnDevice) {
      const size_t before = facts.addressUses.size();
      useOnDevice(call, &api, argument, position, call.callee->name);
      for (AddressUse &use : llvm::drop_begin(facts.addressUses, before))
        use.kind = kind;
    } else if (isRead || isWritten) {
      useOnHost(call, &api, argument.value, isWritten, size);
    }
    // Pointers that travel to the device inside the copied bytes.
    if (role == Role::Source && kind == HostToDevice && argument.value.type && size)
      useOnDevice(call, nullptr,
                  {argument.value, argument.site, argument.value.type, Passing::Aggregate},
                  position, "device code");
  }

  const llvm::SaveAndRestore quiet(isQuiet, true);
  const Value &to = argumentFor(
      call, api, api.find(Role::Destination) ? Role::Destination : Role::HostDestination);
  if (api.name == "memcpy" && size)
    copy(to, argumentFor(call, api, Role::HostSource), *size, {});
  else if (api.name == "memset" && size && call.arguments[1].value.number.value() == 0)
    store(to, {0, *size, Number::constant(0), true}, {});
  else
    clobber(to, size.value_or(Unbounded));
  if (api.effect == Effect::Copy)
    addEvent(Event::Work, call.site, streamOf(argumentFor(call, api, Role::Stream))).blocks =
        !api.find(Role::Stream);
}

void HostRun::allocate(const Call &call, const Api &api) {
  const Object::Kind kind = api.effect == Effect::AllocatePinned    ? Object::Pinned
                            : api.effect == Effect::AllocateManaged ? Object::Managed
                                                                    : Object::DeviceMemory;
  const Value &slot = argumentFor(call, api, Role::Result);
  if (shadowOf(slot))
    facts.allocations.push_back({spelling(call, &api), describe(slot, call.site)});
  if (api.name == "cudaMallocPitch" || api.name == "cudaMalloc3D")
    loseArguments({.arguments = {call.arguments.begin() + 1, call.arguments.end()}});
  setResult(slot, pointerTo({.kind = kind,
                             .size = sizeOf(argumentFor(call, api, Role::Count)).value_or(-1),
                             .hasEscaped = kind != Object::Pinned},
                            call.site));
}

void HostRun::numericCall(const Call &call, const Api &api) {
  const std::optional<int64_t> mode = load(pointerMode, Int64, {}).number.value();
  const Function &callee = *call.callee.function;
  for (const auto &[position, argument] : llvm::enumerate(call.arguments)) {
    if (position + 1 >= callee.locals.size())
      break;
    const std::string &parameter = call.callee.module->strings[callee.locals[position + 1].name];
    Role role = api.role(position);
    if (api.roles.empty())
      role = libraryRole(callee.name, parameter, mode == 1);
    if (hasHostGenerator && callee.name.starts_with("curand"))
      role = Role::Other;
    if (role == Role::DevicePointer)
      useOnDevice(call, &api, argument, position,
                  llvm::StringRef(callee.name).split("_v2").first.str());
    else if (role != Role::Other)
      useOnHost(call, &api, argument.value, role == Role::HostDestination);
    else
      loseArguments({.arguments = {argument}});
    if (argument.passing != Passing::ReadOnly)
      clobber(argument.value);
  }
  addEvent(Event::WaitForDevice, call.site);
}

void HostRun::orderingCall(const Call &call, const Api &api) {
  const Stream stream = streamOf(argumentFor(call, api, Role::Stream));
  const auto add = [&](Event::Kind kind) -> Event & {
    const Id event = argumentFor(call, api, Role::Event).object;
    Event &added = addEvent(kind, call.site, stream);
    added.object = objects[event].kind == Object::Handle ? event : 0;
    return added;
  };
  static constexpr std::pair<Effect, Event::Kind> Kinds[] = {
      {Effect::Reset, Event::Reset},
      {Effect::WaitForDevice, Event::WaitForDevice},
      {Effect::WaitForStream, Event::Work},
      {Effect::WaitForEvent, Event::WaitForEvent},
      {Effect::RecordEvent, Event::RecordEvent},
      {Effect::StreamWaitsForEvent, Event::StreamWaitsForEvent},
      {Effect::BeginCapture, Event::BeginCapture},
      {Effect::EndCapture, Event::EndCapture}};
  for (const auto &[effect, kind] : Kinds)
    if (effect == api.effect)
      add(kind).blocks = effect == Effect::WaitForStream;
}

void HostRun::apiCall(const Call &call, const Api &api, Value &returned) {
  const Value &number = argumentFor(call, api, Role::Number);
  switch (api.effect) {
  case Effect::Upload:
  case Effect::Download:
  case Effect::SymbolAddress:
  case Effect::SymbolSize:
    return symbolCall(call, api);
  case Effect::LookUpByName: {
    const Pointer name = describe(argumentFor(call, api, Role::HostSource), call.site);
    facts.namesLookedUp.insert(name.kind == Pointer::String ? name.name : "");
    return loseArguments(call);
  }
  case Effect::Copy:
  case Effect::HostCopy:
    return copyCall(call, api);
  case Effect::Allocate:
  case Effect::AllocatePinned:
  case Effect::AllocateManaged:
    return allocate(call, api);
  case Effect::AllocateHost:
    returned = pointerTo({.kind = Object::Heap,
                          .size = sizeOf(argumentFor(call, api, Role::Count)).value_or(-1),
                          .detail = freshTerm()},
                         call.site);
    return;
  case Effect::Register:
    if (const Id object = call.arguments[0].value.object)
      objects[object].isRegistered = true;
    facts.registersMemory = true;
    return;
  case Effect::Free:
    useOnDevice(call, &api, call.arguments[0], 0, call.callee->name);
    addEvent(Event::WaitForDevice, call.site);
    return;
  case Effect::Launch:
    return launchCall(call, api);
  case Effect::Library:
    return numericCall(call, api);
  case Effect::SetPointerMode:
    return setResult(pointerMode, number);
  case Effect::SetDevice:
    return setResult(currentDevice, number);
  case Effect::Create: {
    const bool isEvent = api.name.starts_with("cudaEvent");
    const int64_t flags =
        isEvent || !api.find(Role::Number) ? 0 : number.number.value().value_or(2);
    return setResult(
        argumentFor(call, api, Role::Result),
        pointerTo({.kind = Object::Handle, .detail = static_cast<uint64_t>(flags)}, {}));
  }
  default:
    hasHostGenerator |= api.effect == Effect::HostGenerator;
    orderingCall(call, api);
    loseArguments(call);
  }
}

Value HostRun::libraryCall(const Call &call) {
  const Function &callee = *call.callee.function;
  const auto [known, isNew] = coverage.apis.try_emplace(&callee);
  if (isNew)
    known->second = findApi(callee.scope, callee.name);
  const Api *api = known->second;
  if (api && api->effect == Effect::Algorithm)
    return algorithmCall(call, *api);
  if (api && call.arguments.size() >= std::min<size_t>(api->roles.size(), 2)) {
    Value returned = result(call);
    apiCall(call, *api, returned);
    return returned;
  }
  if (std::optional<Value> computed = calculate(call))
    return *computed;
  if (llvm::any_of(call.arguments,
                   [&](const Argument &argument) {
                     return objects[argument.value.object].kind == Object::Code;
                   }) ||
      callee.scope == "std::function")
    return skip(call, true);
  // We follow one thread, and the others may each do the same on another device.
  trace.hasGaps |= callee.name == "omp_get_thread_num";
  if (callee.name.starts_with("cuCtx") || callee.name.starts_with("cuDevicePrimaryCtx"))
    setResult(currentDevice, unknown());
  if (callee.name.starts_with("cu") || callee.name.starts_with("nccl"))
    addEvent(Event::WaitForDevice, call.site);
  if (callee.isConstructor && callee.name == "vector" && call.arguments.size() > 2) {
    useOnHost(call, nullptr, call.arguments[1].value, false);
    clobber(call.arguments[0].value);
    return {};
  }
  loseArguments(call);
  return result(call);
}

} // namespace cuconst
