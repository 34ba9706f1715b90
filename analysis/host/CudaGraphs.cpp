// Stream captures and CUDA graphs. Their nodes become events each time that the graph is launched.
#include "analysis/host/Timeline.h"

namespace cuconst {

bool Timeline::captures(Stream stream) const {
  return capture && conditions.meet(capture->condition, machine.pathCondition()) &&
         llvm::any_of(capture->streams, [&](const Stream &each) {
           return each.id == stream.id ||
                  (stream.id != Stream::Legacy &&
                   (each.origin == Handle::Unknown || stream.origin == Handle::Unknown));
         });
}

Condition Timeline::capturedPaths(const Event &event) {
  if (!capture || !conditions.meet(capture->condition, machine.pathCondition()) ||
      !event.isOnStream() || (event.blocks && event.stream.id == Stream::Legacy))
    return Never;
  if (event.is<event::StreamWaitsForEvent>() && !captures(event.stream)) {
    capture->streams.push_back(event.stream);
    cudaGraphs[capture->cudaGraph].isInOrder = false;
  }
  return captures(event.stream) ? capture->condition : Never;
}

void Timeline::beginCapture(Stream stream, Site site) {
  // The call is made once for each stream that its argument may be.
  if (capture && graph.events.back().is<event::BeginCapture>() &&
      graph.events.back().site == site) {
    capture->condition = conditions.either(capture->condition, machine.pathCondition());
    capture->streams.push_back(stream);
    return append({event::BeginCapture{}, site, stream});
  }
  const ObjectId made = machine.pointerTo({.kind = Object::Handle}, site).object;
  cudaGraphs[made].isInOrder = true;
  capture = {graph.events.size(), machine.pathCondition(), {stream}, made};
  append({event::BeginCapture{}, site, stream});
}

Value Timeline::endCapture(Site site) {
  append({event::EndCapture{}, site});
  if (!capture || !conditions.meet(capture->condition, machine.pathCondition()))
    return machine.unknown();
  const Value made = machine.pointerTo(capture->cudaGraph, {});
  capture->condition = conditions.both(capture->condition, !machine.pathCondition());
  if (!capture->condition.isPossible())
    capture.reset();
  return made;
}

void Timeline::addNode(const Value &cudaGraph, Operation node) {
  knowsGraphSources &= capture.has_value();
  if (const auto *upload = node.event.as<event::Upload>(); upload && upload->symbol)
    setByCudaGraphs.set(upload->symbol->index);
  node.event.condition = conditions.both(node.event.condition, machine.pathCondition());
  if (node.event.is<event::Upload, event::Launch>())
    cudaGraphs[cudaGraph.object].nodes.push_back(std::move(node));
}

void Timeline::launchGraph(const Value &cudaGraph, Stream stream, Site site) {
  const auto found = cudaGraph.object ? cudaGraphs.find(cudaGraph.object) : cudaGraphs.end();
  if (found == cudaGraphs.end()) {
    const ReasonId reason = machine.hostContext.addReason(
        {.site = site, .message = "which CUDA graph this call launches is not known"});
    VariableSet reads;
    for (const auto &[handle, each] : cudaGraphs)
      for (const Operation &node : each.nodes)
        if (const auto *launch = node.event.as<event::Launch>())
          reads |= machine.hostContext.effects.of(*launch->kernel.function).reads;
    return append({event::Unseen{.reason = reason, .reads = reads, .mayWait = true}, site});
  }
  std::vector<Operation> nodes = found->second.nodes;
  // We do not read the edges between nodes. The uploads are put first, on streams that may or may
  // not be ordered with the launches.
  const bool isInOrder = found->second.isInOrder;
  if (!isInOrder)
    std::ranges::stable_partition(
        nodes, [](const Operation &node) { return node.event.is<event::Upload>(); });
  for (auto &[event, source] : nodes) {
    event.stream = stream;
    if (auto *upload = std::get_if<event::Upload>(&event.what)) {
      event.stream = isInOrder ? stream : unknownStream();
      upload->sourceHasEnded = machine.objectAt(source).hasEnded;
      upload->data = machine.dataAt(source, upload->bytes);
      upload->uninitialised = {};
      // It reads its source anew at each launch, so ordinary memory is never left stale.
      if (!upload->sourceIsPinned || !knowsGraphSources)
        upload->source = 0;
    } else {
      event.site = site;
    }
    append(std::move(event));
  }
}

} // namespace cuconst
