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
  // A stream joins the capture by waiting for an event that the capture has recorded.
  if (const auto *wait = event.as<event::StreamWaitsForEvent>(); wait && !captures(event.stream)) {
    const bool isOwn = llvm::is_contained(capture->events, wait->event.id);
    if (!isOwn && wait->event.origin == Handle::Made)
      return Never;
    capture->streams.push_back(event.stream);
    cudaGraphs[capture->cudaGraph].sideStreams.push_back(event.stream.id);
    cudaGraphs[capture->cudaGraph].isOrderKnown &= isOwn;
  }
  if (!captures(event.stream))
    return Never;
  if (const auto *record = event.as<event::RecordEvent>())
    capture->events.push_back(record->event.id);
  return capture->condition;
}

void Timeline::beginCapture(Stream stream, Site site) {
  // The call is made once for each stream that its argument may be.
  if (capture && graph.events.back().is<event::BeginCapture>() &&
      graph.events.back().site == site) {
    capture->condition = conditions.either(capture->condition, machine.pathCondition());
    capture->streams.push_back(stream);
    return append({event::BeginCapture{}, site, stream});
  }
  const ObjectId made = createGraph(site).object;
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

Timeline::CudaGraph *Timeline::find(const Value &cudaGraph) {
  const auto found = cudaGraph.object ? cudaGraphs.find(cudaGraph.object) : cudaGraphs.end();
  return found == cudaGraphs.end() ? nullptr : &found->second;
}

Value Timeline::createGraph(Site site) {
  const Value made = machine.pointerTo({.kind = Object::Handle}, site);
  cudaGraphs[made.object];
  return made;
}

Value Timeline::beginNode(const Value &cudaGraph, Site site) {
  const Value node = machine.pointerTo({.kind = Object::Handle}, site);
  if (CudaGraph *known = find(cudaGraph))
    known->edges[node.object];
  return node;
}

void Timeline::addEdge(const Value &cudaGraph, const Value &from, const Value &to) {
  CudaGraph *known = find(cudaGraph);
  if (known && known->edges.contains(from.object) && known->edges.contains(to.object))
    known->edges[to.object].push_back(from.object);
  else if (known)
    known->isOrderKnown = false;
}

void Timeline::addNode(const Value &cudaGraph, Operation node) {
  knowsGraphSources &= capture.has_value();
  if (const auto *upload = node.event.as<event::Upload>(); upload && upload->symbol)
    setByCudaGraphs.set(upload->symbol->index);
  node.event.condition = conditions.both(node.event.condition, machine.pathCondition());
  // A graph that the run has not seen being made has other nodes too.
  CudaGraph &owner = find(cudaGraph) ? *find(cudaGraph) : cudaGraphs[0];
  node.node = owner.edges.empty() ? 0 : owner.edges.back().first;
  if (node.event.is<event::Upload, event::Launch, event::RecordEvent, event::StreamWaitsForEvent>())
    owner.nodes.push_back(std::move(node));
}

void Timeline::addChildGraph(const Value &cudaGraph, const Value &child) {
  const CudaGraph *inner = find(child);
  if (!inner || !inner->edges.empty() || !inner->sideStreams.empty())
    addEdge(cudaGraph, {}, {});
  for (const Operation &node : inner ? inner->nodes : std::vector<Operation>())
    addNode(cudaGraph, node);
}

Value Timeline::instantiate(const Value &cudaGraph, Site site) {
  if (!find(cudaGraph))
    return machine.unknown();
  const Value made = createGraph(site);
  cudaGraphs[made.object] = *find(cudaGraph);
  return made;
}

void Timeline::updateGraph(const Value &executable, const Value &cudaGraph) {
  CudaGraph *target = find(executable);
  const CudaGraph *source = find(cudaGraph);
  if (!target)
    return;
  if (!source) {
    cudaGraphs.erase(executable.object);
    return;
  }
  const Condition updated = machine.pathCondition();
  for (Operation &node : target->nodes)
    node.event.condition = conditions.both(node.event.condition, !updated);
  std::erase_if(target->nodes,
                [](const Operation &node) { return !node.event.condition.isPossible(); });
  for (Operation node : source->nodes) {
    node.event.condition = conditions.both(node.event.condition, updated);
    target->nodes.push_back(std::move(node));
  }
  llvm::append_range(target->sideStreams, source->sideStreams);
  for (const auto &[node, earlier] : source->edges)
    target->edges[node] = earlier;
  target->isOrderKnown &= source->isOrderKnown;
}

std::vector<Timeline::Operation> Timeline::schedule(const CudaGraph &cudaGraph, Stream stream) {
  // Each node of a built graph gets a stream, and the work on streams grows with their square.
  constexpr size_t MaxNodesInOrder = 64;
  const auto ownStream = [](uint64_t id) { return Stream{{combine(id, 0x57)}, false}; };
  const auto isUpload = [](const Operation &each) { return each.event.is<event::Upload>(); };
  std::vector<Operation> all = cudaGraph.nodes;
  const bool isMixed = !cudaGraph.edges.empty() &&
                       llvm::any_of(all, [](const Operation &each) { return !each.node; });
  if (!cudaGraph.isOrderKnown || isMixed || cudaGraph.edges.size() > MaxNodesInOrder) {
    // The uploads come first, on streams that may or may not be ordered with the launches.
    std::ranges::stable_partition(all, isUpload);
    for (Operation &each : all)
      each.event.stream = isUpload(each) ? unknownStream() : stream;
    return all;
  }
  for (Operation &each : all)
    each.event.stream = each.node ? ownStream(each.node)
                        : llvm::is_contained(cudaGraph.sideStreams, each.event.stream.id)
                            ? ownStream(each.event.stream.id)
                            : stream;
  if (cudaGraph.edges.empty())
    return all;

  // Node 0 stands for the start of the launch.
  const auto endOf = [](ObjectId node) { return Handle{combine(node, 0xe7)}; };
  std::vector<Operation> ordered{{{event::RecordEvent{endOf(0)}, {}, stream}}};
  llvm::DenseSet<ObjectId> done;
  const std::function<void(ObjectId)> emit = [&](ObjectId node) {
    if (!done.insert(node).second)
      return;
    std::vector<ObjectId> earlier = cudaGraph.edges.lookup(node);
    llvm::for_each(earlier, emit);
    earlier.push_back(0);
    for (const ObjectId each : earlier)
      ordered.push_back({{event::StreamWaitsForEvent{endOf(each)}, {}, ownStream(node)}});
    llvm::copy_if(all, std::back_inserter(ordered),
                  [&](const Operation &each) { return each.node == node; });
    ordered.push_back({{event::RecordEvent{endOf(node)}, {}, ownStream(node)}});
  };
  for (const Operation &upload : llvm::make_filter_range(all, isUpload))
    emit(upload.node);
  llvm::for_each(cudaGraph.edges.keys(), emit);
  for (const ObjectId node : cudaGraph.edges.keys())
    ordered.push_back({{event::StreamWaitsForEvent{endOf(node)}, {}, stream}});
  return ordered;
}

void Timeline::launchGraph(const Value &cudaGraph, Stream stream, Site site) {
  const CudaGraph *found = find(cudaGraph);
  if (!found) {
    const ReasonId reason = machine.hostContext.addReason(
        {.site = site, .message = "which CUDA graph this call launches is not known"});
    VariableSet reads;
    for (const auto &[handle, each] : cudaGraphs)
      for (const Operation &node : each.nodes)
        if (const auto *launch = node.event.as<event::Launch>())
          reads |= machine.hostContext.effects.of(*launch->kernel.function).reads;
    return append({event::Unseen{.reason = reason, .reads = reads, .mayWait = true}, site});
  }
  for (auto &[event, source, node] : schedule(*found, stream)) {
    if (auto *upload = std::get_if<event::Upload>(&event.what)) {
      upload->sourceHasEnded = machine.objectAt(source).hasEnded;
      upload->data = machine.dataAt(source, upload->bytes);
      upload->uninitialised = {};
      // It reads its source anew at each launch, so ordinary memory is never left stale.
      if (!upload->sourceIsPinned || !knowsGraphSources)
        upload->source = 0;
    } else if (auto *launch = std::get_if<event::Launch>(&event.what)) {
      launch->node = std::exchange(event.site, site);
    } else {
      event.site = site;
    }
    append(std::move(event));
  }
}

} // namespace cuconst
