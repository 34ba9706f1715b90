// The models of plain copies and allocations.
#include "analysis/host/ApiRun.h"

namespace cuconst {

using model::DeviceToDevice;
using model::DeviceToHost;
using model::HostToDevice;

void ApiRun::useEnd(const Argument &end, model::At position, bool isOnDevice, bool isWritten,
                    std::optional<int64_t> kind, std::optional<int64_t> size) {
  if (!isOnDevice) {
    timeline.noteOtherUse(end.value, call.site);
    return recorder.useOnHost(call, api, end.value, isWritten, size);
  }
  const size_t before = hostContext.facts.addressUses.size();
  recorder.useOnDevice(call, api, end, position.index, recorder.spelling(call, api).name);
  for (AddressUse &use : llvm::drop_begin(hostContext.facts.addressUses, before))
    use.kind = kind;
}

void ApiRun::apply(const model::Copy &model) {
  if (std::max(model.destination.index, model.source.index) >= std::ssize(call.arguments))
    return forgetArguments();
  const std::optional<int64_t> kind =
      model.kind ? argument(model.kind).integer() : int64_t{model.direction};
  const std::optional<int64_t> size = sizeAt(model.count);
  const bool writesDevice = kind == HostToDevice || kind == DeviceToDevice;
  const Value destination = argument(model.destination);
  if (model.destination)
    useEnd(call.arguments[model.destination.index], model.destination, writesDevice, true, kind,
           size);
  const bool isUpload = copyThroughAddress(model);
  if (model.source && !isUpload) {
    const Argument &source = call.arguments[model.source.index];
    useEnd(source, model.source, kind == DeviceToHost || kind == DeviceToDevice, false, kind, size);
    // Pointers that travel to the device inside the copied bytes.
    if (kind == HostToDevice && source.value.type && size)
      recorder.useOnDevice(call, nullptr,
                           {source.value, source.site, source.value.type, Passing::Aggregate},
                           model.source.index, "device code");
  }
  if (isUpload)
    return;
  if (model.destination && kind != DeviceToHost) {
    recorder.loseDeviceAddresses(destination);
    hostContext.facts.copiesToUnknown |= !destination.isPointer();
  }
  if (machine.objectAt(destination).kind != Object::DeviceMemory)
    machine.clobber(destination, size.value_or(Unbounded));
  const bool fillsPinned = !model.source && isPinned(destination);
  // Without a direction, the runtime looks at the pointers.
  const auto isOnDevice = [&](const Value &end) {
    return machine.objectAt(end).kind == Object::DeviceMemory;
  };
  const bool isInferred = kind.value_or(model::DefaultKind) == model::DefaultKind;
  const bool staysOnDevice = kind == DeviceToDevice || (isInferred && isOnDevice(destination) &&
                                                        isOnDevice(argument(model.source)));
  const bool isUnknown =
      isInferred && (!destination.object || machine.objectAt(destination).kind == Object::Outside);
  const bool blocks =
      model.queue.kind == model::Queue::Blocking
          ? !staysOnDevice || fillsPinned
          : !writesDevice && !isOnDevice(destination) && !isPinned(destination) && !isUnknown;
  enqueue({.what = event::Work{}, .blocks = blocks}, model.queue);
  if (isUnknown && model.queue.kind == model::Queue::Stream)
    addPossibleWait();
}

void ApiRun::apply(const model::CopyBatch &) {
  static const Type word{.name = "void *", .size = 8, .leaf = Address};
  static constexpr model::Copy Each{
      .destination = 0, .source = 1, .count = 2, .queue = model::onStream(3)};
  if (!argument(3).integer())
    return apply(model::MayWait{});
  for (const auto &[to, from, size] :
       llvm::zip(handlesAt(argument(0), argument(3)), handlesAt(argument(1), argument(3)),
                 handlesAt(argument(2), argument(3)))) {
    // The pointers are no arguments, so there is no place for a fix.
    Call one = call;
    one.arguments = {{to, {}, &word},
                     {from, {}, &word, Passing::ReadOnly},
                     {size, {}, &word},
                     call.arguments.back()};
    ApiRun(machine, timeline, recorder, libraries, one, api).apply(Each);
  }
}

void ApiRun::apply(const model::Copy3D &model) {
  // Where a cudaMemcpy3DParms has its two pointers and its kind.
  constexpr int64_t Source = 32;
  constexpr int64_t Destination = 96;
  constexpr int64_t Kind = 152;
  static const Type pointer{.name = "void *", .size = 8, .leaf = Address};
  const Value parameters = argument(model.parameters);
  const std::optional<int64_t> kind = machine.read(parameters.plus(Kind), Int32).integer();
  const Value destination = machine.read(parameters.plus(Destination), Address);
  // The pointers are no arguments, so there is no place for a fix.
  const model::At nowhere = static_cast<int>(call.arguments.size());
  useEnd({machine.read(parameters.plus(Source), Address), {}, &pointer}, nowhere,
         kind == DeviceToHost || kind == DeviceToDevice, false, kind, {});
  useEnd({destination, {}, &pointer}, nowhere, kind == HostToDevice || kind == DeviceToDevice, true,
         kind, {});
  recorder.loseDeviceAddresses(destination);
  machine.clobber(destination);
  enqueue({.what = event::Work{},
           .blocks = model.queue.kind == model::Queue::Blocking && kind != DeviceToDevice},
          model.queue);
}

void ApiRun::apply(const model::HostCopy &model) {
  // An iterator is an object that holds the pointer.
  const auto pointerAt = [&](model::At position) {
    const int index = position.index + call.callee->hasResultAddress;
    if (!position || index >= std::ssize(call.arguments))
      return machine.unknown();
    const Argument &given = call.arguments[index];
    return given.passing == Passing::Aggregate ? machine.read(given.value, Address) : given.value;
  };
  const Value to = pointerAt(model.destination);
  const Value from = pointerAt(model.source);
  const std::optional<int64_t> size = sizeAt(model.count);
  recorder.useOnHost(call, api, from, false, size);
  recorder.useOnHost(call, api, to, true, size);
  if (model.kind == model::HostCopy::Bytes && size)
    machine.copyBytes(to, from, *size);
  else if (model.kind == model::HostCopy::Fill && size && argument(1).isNull())
    machine.write(to, {0, *size, Number::constant(0), true});
  else
    machine.clobber(to, size.value_or(Unbounded), machine.contents(from.object).summarise().number);
  if (call.callee->hasResultAddress)
    machine.clobber(argument(0), 8);
}

void ApiRun::apply(const model::Allocate &model) {
  using model::Allocate;
  const int64_t size = sizeAt(model.size).value_or(-1);
  if (model.kind == Allocate::Heap) {
    const int64_t count = model.count ? sizeAt(model.count).value_or(-1) : 1;
    result = machine.pointerTo({.kind = Object::Heap,
                                .size = size < 0 || count < 0 ? -1 : size * count,
                                .detail = machine.freshTerm()},
                               call.site);
    machine.objectAt(result).reason =
        std::max(argument(model.size).number.reason, argument(model.count).number.reason);
    if (model.count)
      machine.write(result, {0, Unbounded, Number::constant(0), true});
    return;
  }
  const Value slot = argument(model.result);
  if (machine.shadowOf(slot))
    hostContext.facts.allocations.push_back({recorder.spelling(call, api),
                                             recorder.describe(slot, call.site),
                                             call.arguments[model.result.index].site});
  // With a pitch, which is the next argument or the next member.
  if (!model.size)
    machine.clobber(argument(1).isPointer() ? argument(1) : slot.plus(8), 8);
  if (!model.size && call.callee->name.ends_with("3D"))
    machine.clobber(slot, 32);
  const Object::Kind kind = model.kind == Allocate::Pinned    ? Object::Pinned
                            : model.kind == Allocate::Managed ? Object::Managed
                                                              : Object::DeviceMemory;
  const Value made = machine.pointerTo({.kind = kind,
                                        .size = size,
                                        .hasEscaped = kind != Object::Pinned,
                                        .isFromPool = model.isFromPool},
                                       call.site);
  timeline.allocations[made.object] = timeline.graph.events.size();
  timeline.noteWrite(slot, 8, call.site);
  machine.writeWord(slot, made);
}

void ApiRun::apply(const model::Pin &model) {
  if (const Value memory = argument(0); memory.object)
    machine.objectAt(memory).isRegistered = model.pins;
  hostContext.facts.registersMemory = true;
  if (!model.pins)
    timeline.add({event::WaitForDevice{}, call.site});
}

void ApiRun::apply(const model::Free &model) {
  if (!call.arguments.empty())
    recorder.useOnDevice(call, api, call.arguments[0], 0, call.callee->name);
  if (!model.waits)
    return;
  const Value pointer = argument(0);
  if (!pointer.isNull() && !machine.objectAt(pointer).isFromPool)
    timeline.add({event::WaitForDevice{}, call.site});
  for (const Value &each : pointer.alternatives())
    if (each.object)
      timeline.add({.what = event::Free{each.object},
                    .site = call.site,
                    .condition = machine.pointsTo(pointer, each, call.site)});
}

} // namespace cuconst
