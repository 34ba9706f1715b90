#include "analysis/host/Timeline.h"

#include "llvm/Support/SaveAndRestore.h"

namespace cuconst {

Timeline::Timeline(HostMachine &machine, Routine root, Trace::Kind kind)
    : trace{kind, root}, machine(machine),
      currentDevice(machine.newSetting(kind == Trace::Main ? Value() : machine.unknown())),
      lockCount(machine.newSetting({})), presumedCount(machine.newSetting({})) {}

uint32_t Timeline::context() {
  uint32_t parent = 0;
  for (Step &step : stack) {
    if (!step.context) {
      const Context outer = trace.contexts[parent];
      step.context = trace.contexts.size();
      const bool isNewOwner = step.object && step.object != trace.contexts[outer.owner].object;
      if (isNewOwner)
        owners.insert(step.object);
      // A destructor's upload puts back what its object found.
      const uint32_t owner = step.callee->kind == Function::Destructor ? 0
                             : isNewOwner                              ? step.context
                                                                       : outer.owner;
      trace.contexts.push_back({parent, step.site, step.callee,
                                combine(outer.route, step.site.place.index), owner, step.object,
                                step.input, step.isTemporary});
    }
    parent = step.context;
  }
  return parent;
}

void Timeline::append(Event event) {
  const Number current = device().number;
  event.device = {
      current.value(),        current.low,
      current.identity(),     !current.value() && current.sources & (FromCaller | FromPosition),
      lastChoice.chosenUnder, lastChoice.chosenBy,
      lastChoice.chosenAt};
  event.context = context();
  event.guard = machine.guard();
  event.thread = thread;
  event.thrower = machine.latestThrower();
  event.lock = holdsLock() ? lockings : 0;
  if (const auto *upload = event.as<event::Upload>(); upload && upload->source)
    sources[upload->source] = machine.contents(upload->source);
  trace.events.push_back(std::move(event));
}

bool Timeline::isCaptured(const Event &event) {
  const bool isStreamWork = event.is<event::Upload, event::Launch, event::Work, event::RecordEvent,
                                     event::StreamWaitsForEvent>();
  if (!capture || !isStreamWork || (event.blocks && event.stream.id == Stream::Legacy))
    return false;
  if (event.is<event::StreamWaitsForEvent>())
    capture->streams.push_back(event.stream);
  return captures(event.stream);
}

bool Timeline::captures(Stream stream) const {
  return capture && llvm::any_of(capture->streams, [&](const Stream &each) {
           return each.id == stream.id || !each.isKnown || !stream.isKnown;
         });
}

void Timeline::add(Event event) {
  // A call of the runtime that has no model, such as cudaLaunchHostFunc, counts as a wait.
  knowsGraphSources &= !capture || !event.is<event::RecordEvent, event::WaitForDevice>();
  if (isCaptured(event))
    return addToGraph(machine.pointerTo(capture->graph, {}), std::move(event));
  if (auto *upload = std::get_if<event::Upload>(&event.what); upload && capture)
    upload->capture = capture->begin;
  append(std::move(event));
}

Stream Timeline::streamOf(const Value &handle) const {
  if (const Object &made = machine.objectAt(handle); made.kind == Object::Handle)
    return {handle.object, made.detail <= 1, made.detail == 0};
  const std::optional<int64_t> number = handle.integer();
  // 1 is cudaStreamLegacy, and 2 is cudaStreamPerThread.
  if (number == 2 || (number == 0 && machine.buildAtHand().hasPerThreadStream))
    return {Stream::perThread(thread)};
  const SourceSet sources = number ? 0 : handle.number.sources;
  return {.isKnown = number == 0 || number == 1,
          .isCallers = machine.objectAt(handle).kind == Object::Outside || sources & FromCaller,
          .isOfHandle = (sources & FromHandle) != 0};
}

void Timeline::setDevice(const Value &device, Site site) {
  if (thread && site && !device.integer())
    machine.study.facts.threadChoosesDevice = site;
  lastChoice = {.chosenUnder = machine.guard(), .chosenBy = thread, .chosenAt = site};
  teamHasChosenDevices |= isInTeam() && device.number.sources & FromPosition;
  machine.study.want(device.number);
  machine.writeWord(currentDevice, device);
}

void Timeline::noteWrite(const Value &address, std::optional<int64_t> size, Site site,
                         DoubtId doubt) {
  if (!isSource(address))
    return;
  // An index that we do not know stands for the lowest that it can be.
  const int64_t offset = std::max<int64_t>(address.number.low, 0);
  const bool isPlaced = address.number.value() || address.number.low >= 0;
  add({event::HostWrite{
           address.object, {isPlaced ? std::optional(offset) : std::nullopt, size}, doubt},
       site});
}

void Timeline::noteStore(const Value &address, int64_t size, const Value &value, Site site) {
  if (!isSource(address))
    return;
  const std::optional<int64_t> offset = address.number.value();
  if (!offset)
    return noteWrite(address, size, site);
  const auto holdsValue = [&](const Contents &contents) {
    const std::optional<Value> held = contents.read(*offset, size);
    return held && held->sameAs(value);
  };
  if (!holdsValue(machine.contents(address.object)))
    add({event::HostWrite{address.object,
                          {offset, size},
                          None,
                          holdsValue(sources[address.object]),
                          !value.isNull()},
         site});
}

void Timeline::noteOtherUse(const Value &address, Site site) {
  if (isSource(address))
    add({event::OtherUse{address.object}, site});
}

uint64_t Timeline::objectAt(const Value &address) const {
  const bool isPlaced =
      address.object && address.number.value() && machine.objectAt(address).kind != Object::Outside;
  return isPlaced ? combine(address.object, address.number.base) : 0;
}

void Timeline::noteAssignment(const Value &to, const Value &from, Site site) {
  if (owners.empty() || !owners.contains(objectAt(from)) || !objectAt(to))
    return;
  owners.insert(objectAt(to));
  append({event::Assignment{objectAt(to), objectAt(from)}, site});
}

uint32_t Timeline::runThread(Team team, Site site, llvm::function_ref<void()> body) {
  const auto started = static_cast<uint32_t>(trace.threads.size());
  trace.threads.push_back(
      {.parent = thread, .isTeam = team == Team::Region, .hasOwnDevices = teamHasChosenDevices});
  append({event::StartThread{started}, site});
  const Value outerDevice = device();
  // The first thread of a team is the one that started it; any other begins on device 0.
  if (team == Team::NewThread)
    machine.writeWord(currentDevice, {});
  const Value outerLocks = machine.read(lockCount, Int64);
  const Value outerPresumed = machine.read(presumedCount, Int64);
  machine.writeWord(lockCount, {});
  machine.writeWord(presumedCount, {});
  {
    const llvm::SaveAndRestore inside(thread, started);
    body();
  }
  machine.writeWord(lockCount, outerLocks);
  machine.writeWord(presumedCount, outerPresumed);
  if (team == Team::NewThread)
    machine.writeWord(currentDevice, outerDevice);
  else if (!device().sameAs(outerDevice))
    machine.writeWord(currentDevice, machine.unknown());
  if (team != Team::NewThread)
    join(started, site);
  return started;
}

void Timeline::join(std::optional<int64_t> which, Site site) {
  const bool isKnown = which && *which >= 0 && *which < std::ssize(trace.threads);
  for (size_t each = isKnown ? *which : 1; each < (isKnown ? *which + 1 : trace.threads.size());
       ++each)
    if (each > thread && trace.threads[each].joinedAt == SIZE_MAX) {
      trace.threads[each].joinedAt = trace.events.size();
      append({event::JoinThread{static_cast<uint32_t>(each)}, site});
    }
}

bool Timeline::holdsLock() {
  return !machine.read(lockCount, Int64).isNull() || !machine.read(presumedCount, Int64).isNull();
}

void Timeline::changeLocks(int64_t change, bool isPresumed) {
  lockings += change > 0 && !holdsLock();
  const Value &count = isPresumed ? presumedCount : lockCount;
  const int64_t before = machine.read(count, Int64).number.high;
  machine.writeWord(count, Number::constant(std::clamp<int64_t>(before + change, 0, INT32_MAX)));
}

void Timeline::beginCapture(Stream stream, Site site) {
  const ObjectId graph = machine.pointerTo({.kind = Object::Handle}, site).object;
  graphs[graph].isInOrder = true;
  capture = {trace.events.size(), {stream}, graph};
  append({event::BeginCapture{}, site, stream});
}

Value Timeline::endCapture() {
  const std::optional<Capture> ended = std::exchange(capture, std::nullopt);
  return ended ? machine.pointerTo(ended->graph, {}) : machine.unknown();
}

void Timeline::addToGraph(const Value &graph, Event event) {
  knowsGraphSources &= capture.has_value();
  // We may miss the graph's launches, so from here on the symbol may have been set.
  if (const auto *upload = event.as<event::Upload>(); upload && upload->symbol) {
    event::Unseen later;
    later.sets.set(upload->symbol->index);
    append({std::move(later), event.site});
  }
  if (event.is<event::Upload, event::Launch>())
    graphs[graph.object].nodes.push_back(std::move(event));
}

void Timeline::launchGraph(const Value &graph, Stream stream, Site site) {
  const auto found = graph.object ? graphs.find(graph.object) : graphs.end();
  if (found == graphs.end())
    return append(
        {event::Unseen{.reads = machine.study.effects.readByKernels(), .mayWait = true}, site});

  std::vector<Event> nodes = found->second.nodes;
  // We do not read the edges of a graph that is built node by node, and assume the best of them.
  if (!found->second.isInOrder) {
    std::ranges::stable_partition(nodes,
                                  [](const Event &node) { return node.is<event::Upload>(); });
    stream.isKnown = false;
  }
  for (Event &node : nodes) {
    node.stream = stream;
    if (auto *upload = std::get_if<event::Upload>(&node.what)) {
      upload->sourceHasEnded = machine.object(upload->source).hasEnded;
      // It reads its source anew at each launch, so ordinary memory is never left stale.
      if (!upload->sourceIsPinned || !knowsGraphSources)
        upload->source = 0;
    } else {
      node.site = site;
    }
    append(std::move(node));
  }
}

void Timeline::forgetAfter(size_t count) {
  trace.events.erase(trace.events.begin() + static_cast<ptrdiff_t>(count), trace.events.end());
  if (capture && capture->begin >= count)
    capture.reset();
}

Trace Timeline::finish(const std::deque<Decision> &decisions) {
  for (const Decision &decision : decisions) {
    const uint32_t parent = decision.parent ? decision.parent->serial : 0;
    const bool isOnce = decision.condition.sources & FromStatic || trace.guards[parent].isOnce;
    trace.guards.push_back({parent, decision.condition.identity(), decision.truth, decision.isWayOn,
                            isOnce, decision.condition.doubt});
  }
  return std::move(trace);
}

} // namespace cuconst
