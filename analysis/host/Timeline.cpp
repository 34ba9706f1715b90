#include "analysis/host/Timeline.h"

#include "llvm/Support/SaveAndRestore.h"

namespace cuconst {

static bool startsOnFirstDevice(EventGraph::Kind kind, const HostOptions &options) {
  return kind == EventGraph::Main || kind == EventGraph::OnTwoDevices ||
         (kind == EventGraph::Entry && options.callers && !options.callers->devices);
}

Timeline::Timeline(HostMachine &machine, FunctionRef root, EventGraph::Kind kind)
    : graph{kind, root, machine.conditions}, machine(machine), conditions(*machine.conditions),
      currentDevice(machine.newSetting(startsOnFirstDevice(kind, machine.hostContext.options)
                                           ? Value()
                                           : machine.newInput(0, INT16_MAX))),
      lockCount(machine.newSetting({})), presumedCount(machine.newSetting({})),
      heldMutexes(machine.newSetting({})) {}

uint32_t Timeline::context() {
  uint32_t parent = 0;
  for (Step &step : stack) {
    if (!step.context) {
      const Context outer = graph.contexts[parent];
      step.context = graph.contexts.size();
      const bool isNewOwner = step.object && step.object != graph.contexts[outer.owner].object;
      if (isNewOwner)
        owners.insert(step.object);
      // A destructor's upload puts back what its object found.
      const uint32_t owner = step.callee->kind == Function::Destructor ? 0
                             : isNewOwner                              ? step.context
                                                                       : outer.owner;
      graph.contexts.push_back(
          {parent, step.site, step.callee, owner, step.object, step.input, step.isTemporary});
    }
    parent = step.context;
  }
  return parent;
}

void Timeline::append(Event event) {
  const Condition reached = conditions.both(event.condition, machine.pathCondition());
  event.context = context();
  event.thread = thread;
  event.locks = locks();
  event.call = call;
  event.isSummary = machine.isWidening();
  changesOfSymbols +=
      event.is<event::Upload, event::Reset, event::BeginCapture, event::EndCapture>();
  if (const auto *upload = event.as<event::Upload>(); upload && upload->source)
    sources[upload->source] = machine.contents(upload->source);
  // Code that we do not see may have been given a CUDA graph.
  if (auto *unseen = std::get_if<event::Unseen>(&event.what); unseen && unseen->reason)
    unseen->sets |= setByCudaGraphs;
  for (const auto &[paths, value] : machine.casesOf(device())) {
    const Number &number = value.number;
    event.device = {{number.term, number.base, number.low, number.high},
                    machine.atomFor(number, deviceChoices.lookup(number.term >> 1)),
                    !number.value() && number.sources & (FromLoop | FromPosition),
                    chooser};
    event.device.atom.subject = "which device this call chooses";
    event.condition = conditions.both(reached, paths);
    if (event.condition.isPossible())
      graph.events.push_back(event);
  }
}

void Timeline::add(Event event, const Value &source) {
  // A call without a model, such as cudaLaunchHostFunc, may tell the host how far a graph is.
  knowsGraphSources &= !capture || !event.is<event::RecordEvent, event::Unseen>();
  const Condition captured = capturedPaths(event);
  if (captured.isPossible()) {
    Operation node{event, source};
    node.event.condition = conditions.both(event.condition, captured);
    addNode(machine.pointerTo(capture->cudaGraph, {}), std::move(node));
  }
  event.condition = conditions.both(event.condition, !captured);
  append(std::move(event));
}

Handle Timeline::handleOf(const Value &value) const {
  const Object &object = machine.objectAt(value);
  if (object.kind == Object::Handle)
    return {value.object, object.isCallers ? Handle::Passed : Handle::Made};
  const SourceSet sources = value.number.sources;
  const Handle::Origin origin = sources & FromHandle ? Handle::InCallersObject
                                : object.kind == Object::Outside || sources & FromCaller
                                    ? Handle::Passed
                                    : Handle::Unknown;
  return value.integer() ? Handle() : Handle{value.identity(), origin};
}

Stream Timeline::streamOf(const Value &handle) const {
  if (const Object &made = machine.objectAt(handle); made.kind == Object::Handle)
    return {handleOf(handle),
            made.detail <= 1 && !made.isCallers ? std::optional(made.detail == 0) : std::nullopt};
  const std::optional<int64_t> number = handle.integer();
  // 1 is cudaStreamLegacy, and 2 is cudaStreamPerThread.
  if (number == 2 || (number == 0 && machine.buildAtHand().hasPerThreadStream))
    return Stream::ofThread(thread);
  // Code that we have not read may have made it with any flags.
  machine.hostContext.facts.hasNonBlockingStream |= !number && handle.number.reason;
  return number ? Stream() : Stream{handleOf(handle), std::nullopt};
}

void Timeline::setDevice(const Value &device, Site site) {
  chooser = thread;
  if (thread && !device.integer())
    machine.hostContext.facts.threadChoosesDevice = site;
  if (graph.kind == EventGraph::Entry && !device.integer() && device.number.sources & FromCaller)
    machine.hostContext.facts.callerChoosesDevice = site;
  for (const Case &each : machine.casesOf(device))
    deviceChoices.try_emplace(each.value.number.term >> 1, site);
  teamHasChosenDevices |= isInTeam() && device.number.sources & FromPosition;
  machine.writeWord(currentDevice, device);
}

void Timeline::onDevice(const Value &other, llvm::function_ref<void()> work) {
  const Value before = device();
  machine.writeWord(currentDevice, other);
  work();
  machine.writeWord(currentDevice, before);
}

void Timeline::noteWrite(const Value &address, std::optional<int64_t> size, Site site) {
  if (isSource(address))
    add({event::HostWrite{address.object, bytesAt(address.number, size)}, site});
}

void Timeline::notePossibleWrite(const Value &address, Site site, ReasonId reason) {
  if (isSource(address))
    add({event::HostWrite{address.object, {}, true, reason}, site});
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
                          {*offset, *offset + size},
                          false,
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
  const auto started = static_cast<uint32_t>(graph.threads.size());
  graph.threads.push_back(
      {.parent = thread, .isTeam = team == Team::Region, .hasOwnDevices = teamHasChosenDevices});
  append({event::StartThread{started}, site});
  const Value outerDevice = device();
  // The first thread of a team is the one that started it; any other begins on device 0.
  if (team == Team::NewThread)
    machine.writeWord(currentDevice, {});
  llvm::SmallVector<std::pair<Value, Value>, 3> outerLocks;
  for (const Value &setting : {lockCount, presumedCount, heldMutexes}) {
    outerLocks.emplace_back(setting, machine.read(setting, Int64));
    machine.writeWord(setting, {});
  }
  {
    const llvm::SaveAndRestore inside(thread, started);
    body();
  }
  for (const auto &[setting, value] : outerLocks)
    machine.writeWord(setting, value);
  if (team == Team::NewThread)
    machine.writeWord(currentDevice, outerDevice);
  else if (!device().sameAs(outerDevice))
    setDevice(machine.unknown(), site);
  if (team != Team::NewThread)
    join(started, site);
  return started;
}

void Timeline::join(std::optional<int64_t> which, Site site) {
  const bool isKnown = which && *which >= 0 && *which < std::ssize(graph.threads);
  for (size_t each = isKnown ? *which : 1; each < (isKnown ? *which + 1 : graph.threads.size());
       ++each)
    if (each > thread && graph.threads[each].joinedAt == SIZE_MAX) {
      graph.threads[each].joinedAt = graph.events.size();
      append({event::JoinThread{static_cast<uint32_t>(each)}, site});
    }
}

Locks Timeline::locks() {
  if (machine.read(lockCount, Int64).isNull() && machine.read(presumedCount, Int64).isNull())
    return {};
  return {holds, static_cast<uint64_t>(machine.read(heldMutexes, Int64).integer().value_or(-1))};
}

void Timeline::changeLocks(int64_t change, const Value &mutex, bool isPresumed) {
  if (change > 0) {
    const Locks held = locks();
    holds += !held.hold;
    size_t &first = graph.threads[thread].firstLockAt;
    first = std::min(first, graph.events.size());
    const bool isKnown = mutex.object && mutex.number.value();
    const unsigned bit =
        mutexBits.try_emplace(mutex.identity() >> 1, mutexBits.size()).first->second;
    const uint64_t mutexes = isKnown ? held.mutexes | uint64_t{1} << bit % 60 : UINT64_MAX;
    machine.writeWord(heldMutexes, Number::constant(static_cast<int64_t>(mutexes)));
  }
  const Value &count = isPresumed ? presumedCount : lockCount;
  const int64_t before = machine.read(count, Int64).number.high;
  machine.writeWord(count, Number::constant(std::clamp<int64_t>(before + change, 0, INT32_MAX)));
}

void Timeline::forgetAfter(size_t count) {
  graph.events.erase(graph.events.begin() + static_cast<ptrdiff_t>(count), graph.events.end());
  if (capture && capture->begin >= count)
    capture.reset();
}

} // namespace cuconst
