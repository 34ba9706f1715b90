// What all models share, and those of devices, streams, graphs and threads.
#include "analysis/host/ApiRun.h"

namespace cuconst {

/// True if it gives an error code of CUDA or of one of its libraries, for all of which 0 is
/// success.
static bool givesStatus(const Call &call, const Api &api) {
  const llvm::StringRef name = call.callee->name;
  const bool isQuery =
      (api.is<model::WaitForStream>() && api.as<model::WaitForStream>()->isQuery) ||
      (api.is<model::WaitForEvent>() && api.as<model::WaitForEvent>()->isQuery);
  return call.type.isInteger() && call.type.bits == 32 && call.callee->scope.empty() && !isQuery &&
         (name.starts_with("cu") || name.starts_with("hip") || name.starts_with("nccl"));
}

Value ApiRun::run() {
  // Calls are taken to succeed. The runs of dead code then look at what handles their errors.
  const bool succeeds = givesStatus(call, *api) && !hostContext.isInDeadCode;
  result = succeeds ? Value() : bound(machine.unknown().number, call.type);
  requestUnitsBehindArguments();
  if (api->addsNode())
    beginNode();
  std::visit([&](const auto &model) { apply(model); }, api->model);
  return result;
}

/// An unknown argument of a call on a symbol may hide a fault, and still leave every answer
/// `holds`. So the unread code behind it is requested in any case, and not only after a gap.
void ApiRun::requestUnitsBehindArguments() {
  if (!api->symbol() && !api->is<model::LookUpByName, model::OptixLaunch>() &&
      llvm::none_of(call.arguments,
                    [&](const Argument &each) { return recorder.symbolBehind(each.value); }))
    return;
  for (const Argument &each : call.arguments) {
    hostContext.request(each.value.number);
    const Object &buffer = machine.objectAt(each.value);
    if (!each.value.object || machine.shadowOf(each.value))
      continue;
    // The code that made a buffer knows its size and what it has left unset.
    if (buffer.reason)
      hostContext.facts.requested.insert(buffer.reason);
    for (const Cell &cell :
         machine.contents(each.value.object).overlapping(each.value.number.base, INT32_MAX))
      hostContext.request(cell.value.number);
  }
}

Value ApiRun::argument(model::At position) {
  if (!position)
    return machine.unknown();
  return position.index < std::ssize(call.arguments) ? call.arguments[position.index].value
                                                     : Value();
}

std::optional<int64_t> ApiRun::sizeAt(model::At position) {
  const std::optional<int64_t> size = argument(position).integer();
  return size && *size >= 0 && *size < INT32_MAX ? size : std::nullopt;
}

Stream ApiRun::streamAt(model::At position) {
  return timeline.streamOf(position ? argument(position) : Value());
}

void ApiRun::enqueue(Event event, model::Queue queue, const Value &source) {
  event.site = call.site;
  if (queue.kind == model::Queue::Graph)
    return timeline.addNode(argument(queue.at), {std::move(event), source});
  event.stream = streamAt(queue.at);
  timeline.add(std::move(event), source);
}

void ApiRun::addPossibleWait() { timeline.add({event::Unseen{.mayWait = true}, call.site}); }

void ApiRun::forgetArguments() {
  for (const Argument &each : call.arguments) {
    for (const Value &pointer : each.value.alternatives())
      if (const Symbol *symbol = machine.shadowOf(pointer))
        hostContext.facts.uses[symbol].shadowEscapes = true;
    if (each.passing == Passing::ReadOnly || !each.value.isPointer() ||
        machine.objectAt(each.value).kind == Object::Handle)
      continue;
    // The runtime writes one handle, number or structure through a pointer.
    const llvm::StringRef type = each.type->name;
    const bool isWord = type.ends_with("**") ||
                        llvm::is_contained({"size_t *", "cudaStream_t *", "cudaEvent_t *"}, type);
    const bool isHalfWord = type == "int *" || type == "float *";
    machine.clobber(each.value, isWord ? 8 : isHalfWord ? 4 : Unbounded);
  }
}

void ApiRun::apply(const model::SetDevice &) {
  timeline.setDevice(argument(0), call.site);
  // The call succeeds, so the device exists. That matters for the unrolled trips of a loop over
  // all.
  Conditions &conditions = *machine.conditions;
  for (const auto &[paths, device] : machine.casesOf(argument(0))) {
    const auto isAtLeast = [&](const Number &number, int64_t least) {
      return machine.compare(Operator::GreaterEqual, number, Number::constant(least), call.site);
    };
    if (device.number.sources & (FromLoop | FromPosition) && !device.integer())
      continue;
    machine.restrictPaths(conditions.either(!paths, isAtLeast(device.number, 0)));
    for (const int64_t number : {1, 2})
      machine.restrictPaths(
          conditions.either(!conditions.both(paths, isAtLeast(device.number, number)),
                            isAtLeast(libraries.deviceCount.number, number + 1)));
  }
}

void ApiRun::apply(const model::CountDevices &) {
  machine.write(argument(0), {0, 4, libraries.deviceCount});
}

void ApiRun::apply(const model::DescribeDevice &) {
  forgetArguments();
  if (const Type *type = machine.objectAt(argument(0)).type)
    for (const Member &member : type->members)
      if (member.name == "totalConstMem")
        machine.writeWord(argument(0).plus(member.offset), Number::constant(ConstantBankSize));
}

void ApiRun::apply(const model::DescribePointer &) {
  // The values of cudaMemoryType, which is the first member of the result.
  enum : uint8_t { Unregistered, Host, Device, Managed };
  forgetArguments();
  const Pointer pointer = recorder.describe(argument(1), call.site);
  const int64_t type = machine.objectAt(argument(1)).kind == Object::Managed ? Managed
                       : pointer.kind == Pointer::Device                     ? Device
                       : pointer.kind == Pointer::Pinned                     ? Host
                                                                             : Unregistered;
  if (type != Unregistered || pointer.isHostMemory())
    machine.write(argument(0), {0, 4, Number::constant(type)});
}

void ApiRun::apply(const model::GetDevice &) {
  machine.write(argument(0), {0, 4, timeline.device()});
}

void ApiRun::apply(const model::SetContext &model) {
  // A context has copies of its own, as a device has. Its number is its object's, made negative.
  Value context = argument(model.context);
  if (model.creates) {
    const Value made = machine.pointerTo({.kind = Object::Handle}, call.site);
    machine.writeWord(context, made);
    context = made;
  } else {
    forgetArguments();
  }
  const bool isKnown = machine.objectAt(context).kind == Object::Handle;
  if (isKnown && machine.objectAt(context).detail)
    return timeline.setDevice(machine.read(context, Int64), call.site);
  timeline.setDevice(isKnown ? Number::constant(-int64_t{context.object}) : machine.unknown(),
                     call.site);
}

void ApiRun::apply(const model::RetainContext &) {
  // It holds the number of its device.
  const Value context = machine.pointerTo({.kind = Object::Handle, .detail = 1}, call.site);
  machine.writeWord(context, argument(1));
  machine.writeWord(argument(0), context);
}

void ApiRun::apply(const model::Reset &) { timeline.add({event::Reset{}, call.site}); }

void ApiRun::apply(const model::CreateStream &model) {
  const int64_t flags = model.flags ? argument(model.flags).integer().value_or(2) : 0;
  hostContext.facts.hasNonBlockingStream |= flags != 0;
  machine.writeWord(
      argument(0),
      machine.pointerTo({.kind = Object::Handle, .detail = static_cast<uint64_t>(flags)}, {}));
}

void ApiRun::apply(const model::CreateEvent &) {
  machine.writeWord(argument(0), machine.pointerTo({.kind = Object::Handle}, {}));
}

void ApiRun::apply(const model::WaitForDevice &) {
  timeline.add({event::WaitForDevice{}, call.site});
}

void ApiRun::apply(const model::WaitForStream &model) {
  if (!model.isQuery || !call.isResultDropped())
    timeline.add({event::Work{}, call.site, streamAt(0), true});
}

void ApiRun::apply(const model::WaitForEvent &model) {
  if (!model.isQuery || !call.isResultDropped())
    timeline.add({event::WaitForEvent{eventAt(0)}, call.site});
}

void ApiRun::apply(const model::RecordEvent &) {
  timeline.add({event::RecordEvent{eventAt(0)}, call.site, streamAt(1)});
}

void ApiRun::apply(const model::StreamWaitsForEvent &) {
  timeline.add({event::StreamWaitsForEvent{eventAt(1)}, call.site, streamAt(0)});
}

void ApiRun::apply(const model::BeginCapture &) { timeline.beginCapture(streamAt(0), call.site); }

void ApiRun::apply(const model::EndCapture &) {
  machine.writeWord(argument(1), timeline.endCapture(call.site));
}

void ApiRun::apply(const model::QueryCapture &) {
  constexpr int64_t Active = 1;
  forgetArguments();
  const bool isCaptured = timeline.captures(streamAt(0));
  if (isCaptured || timeline.graph.kind == EventGraph::Main)
    machine.write(argument(1), {0, 4, Number::constant(isCaptured ? Active : 0)});
}

void ApiRun::apply(const model::CreateGraph &) {
  machine.writeWord(argument(0), timeline.createGraph(call.site));
}

std::vector<Value> ApiRun::handlesAt(const Value &array, const Value &count) {
  constexpr int64_t MaxHandles = 256;
  const std::optional<int64_t> length = count.integer();
  if (!length || *length < 0 || *length > MaxHandles)
    return {machine.unknown()};
  std::vector<Value> handles;
  for (const int64_t index : llvm::seq(*length))
    handles.push_back(machine.read(array.plus(8 * index), Address));
  return handles;
}

void ApiRun::beginNode() {
  const Value node = timeline.beginNode(argument(1), call.site);
  // Since CUDA 13, cudaGraphAddNode takes the data of the edges before their number.
  const bool hasEdgeData = call.arguments.size() > 4 && call.arguments[3].type->leaf == Address;
  for (const Value &earlier : handlesAt(argument(2), argument(3 + hasEdgeData)))
    timeline.addEdge(argument(1), earlier, node);
  machine.writeWord(argument(0), node);
}

void ApiRun::apply(const model::OtherNode &model) {
  timeline.knowsGraphSources = false;
  if (model.child)
    timeline.addChildGraph(argument(1), argument(model.child));
  if (!model.isOpaque)
    return;
  timeline.addEdge(argument(1), {}, {});
  for (const Argument &each : call.arguments)
    recorder.loseDeviceAddresses(each.value);
}

void ApiRun::apply(const model::AddEdges &) {
  const Value count = call.arguments.back().value;
  for (const auto &[from, to] :
       llvm::zip(handlesAt(argument(1), count), handlesAt(argument(2), count)))
    timeline.addEdge(argument(0), from, to);
}

void ApiRun::apply(const model::Instantiate &) {
  machine.writeWord(argument(0), timeline.instantiate(argument(1), call.site));
}

void ApiRun::apply(const model::UpdateGraph &) {
  forgetArguments();
  timeline.updateGraph(argument(0), argument(1));
}

void ApiRun::apply(const model::LaunchGraph &) {
  timeline.launchGraph(argument(0), streamAt(1), call.site);
}

void ApiRun::apply(const model::MayWait &model) {
  timeline.knowsGraphSources &= !model.mayChangeGraph;
  for (const Argument &each : call.arguments)
    recorder.loseDeviceAddresses(each.value);
  forgetArguments();
  addPossibleWait();
}

void ApiRun::apply(const model::JoinThread &) {
  timeline.join(argument(0).integer(), call.site);
  machine.clobber(argument(1), 8);
}

void ApiRun::apply(const model::Lock &model) {
  timeline.changeLocks(model.change, argument(0), model.isPresumed);
}

void ApiRun::apply(const model::ThreadNumber &) {
  result = Number::uniform(combine(timeline.graph.threads.size(), 0x7ead), 0, INT16_MAX);
  result.number.sources = timeline.isInTeam() ? FromPosition : 0;
}

} // namespace cuconst
