// What all models share, and those of devices, streams, graphs and threads.
#include "analysis/host/ApiRun.h"

namespace cuconst {

Value ApiRun::run() {
  result = bound(machine.unknown().number, call.type);
  std::visit([&](const auto &model) { apply(model); }, api->model);
  return result;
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

ObjectId ApiRun::eventAt(model::At position) {
  const Value handle = argument(position);
  study.want(handle.number);
  return machine.objectAt(handle).kind == Object::Handle ? handle.object : 0;
}

bool ApiRun::isCallers(model::At position) {
  const Value handle = argument(position);
  return machine.objectAt(handle).kind == Object::Outside || handle.number.sources & FromCaller;
}

Stream ApiRun::streamAt(model::At position) {
  return timeline.streamOf(position ? argument(position) : Value());
}

void ApiRun::enqueue(Event event, model::Queue queue) {
  event.site = call.site;
  if (queue.kind == model::Queue::Graph)
    return timeline.addToGraph(argument(queue.at), std::move(event));
  const bool isKnown = event.stream.isKnown;
  event.stream = streamAt(queue.at);
  event.stream.isKnown &= isKnown;
  timeline.add(std::move(event));
}

void ApiRun::forgetArguments() {
  for (const Argument &each : call.arguments) {
    for (const Value &pointer : each.value.alternatives())
      if (const Symbol *symbol = machine.shadowOf(pointer))
        study.facts.uses[symbol].shadowEscapes = true;
    if (each.passing == Passing::ReadOnly || !each.value.isPointer())
      continue;
    // The runtime writes one handle, number or structure through a pointer.
    const llvm::StringRef type = each.type->name;
    const bool isWord = type.ends_with("**") ||
                        llvm::is_contained({"size_t *", "cudaStream_t *", "cudaEvent_t *"}, type);
    const bool isHalfWord = type == "int *" || type == "float *";
    machine.clobber(each.value, isWord ? 8 : isHalfWord ? 4 : Unbounded);
  }
}

void ApiRun::apply(const model::SetDevice &) { timeline.setDevice(argument(0), call.site); }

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
  timeline.setDevice(isKnown ? Number::constant(-int64_t{context.object}) : machine.unknown(),
                     call.site);
}

void ApiRun::apply(const model::Reset &) { timeline.add({event::Reset{}, call.site}); }

void ApiRun::apply(const model::CreateStream &model) {
  study.want(argument(model.flags).number);
  const int64_t flags = model.flags ? argument(model.flags).integer().value_or(2) : 0;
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
  study.want(argument(0).number);
  if (!model.isQuery || !call.isResultDropped())
    timeline.add({event::Work{}, call.site, streamAt(0), true});
}

void ApiRun::apply(const model::WaitForEvent &model) {
  if (!model.isQuery || !call.isResultDropped())
    timeline.add({event::WaitForEvent{eventAt(0), isCallers(0)}, call.site});
}

void ApiRun::apply(const model::RecordEvent &) {
  timeline.add({event::RecordEvent{eventAt(0), isCallers(0)}, call.site, streamAt(1)});
}

void ApiRun::apply(const model::StreamWaitsForEvent &) {
  timeline.add({event::StreamWaitsForEvent{eventAt(1), isCallers(1)}, call.site, streamAt(0)});
}

void ApiRun::apply(const model::BeginCapture &) { timeline.beginCapture(streamAt(0), call.site); }

void ApiRun::apply(const model::EndCapture &) {
  machine.writeWord(argument(1), timeline.endCapture());
}

void ApiRun::apply(const model::QueryCapture &) {
  constexpr int64_t Active = 1;
  forgetArguments();
  if (timeline.captures(streamAt(0)))
    machine.write(argument(1), {0, 4, Number::constant(Active)});
}

void ApiRun::apply(const model::CreateGraph &) {
  machine.writeWord(argument(0), machine.pointerTo({.kind = Object::Handle}, {}));
}

void ApiRun::apply(const model::Instantiate &) { machine.writeWord(argument(0), argument(1)); }

void ApiRun::apply(const model::LaunchGraph &) {
  timeline.launchGraph(argument(0), streamAt(1), call.site);
}

void ApiRun::apply(const model::MayWait &model) {
  timeline.knowsGraphSources &= !model.mayChangeGraph;
  for (const Argument &each : call.arguments)
    recorder.loseDeviceAddresses(each.value);
  forgetArguments();
  timeline.add({event::WaitForDevice{}, call.site});
}

void ApiRun::apply(const model::JoinThread &) {
  timeline.join(argument(0).integer(), call.site);
  machine.clobber(argument(1), 8);
}

void ApiRun::apply(const model::Lock &model) {
  timeline.changeLocks(model.change, model.isPresumed);
}

void ApiRun::apply(const model::ThreadNumber &) {
  result = Number::uniform(combine(timeline.trace.threads.size(), 0x7ead), 0, INT16_MAX);
  result.number.sources = timeline.isInTeam() ? FromPosition : 0;
}

} // namespace cuconst
