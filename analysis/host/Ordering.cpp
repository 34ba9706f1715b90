#include "analysis/host/Ordering.h"

#include <map>

namespace cuconst {

/// The CUDA event that it names, or nothing for other kinds.
static std::optional<ObjectId> cudaEventOf(const Event &event) {
  return std::visit(
      [](const auto &what) -> std::optional<ObjectId> {
        if constexpr (requires { what.event; })
          return what.event;
        return std::nullopt;
      },
      event.what);
}

static bool waitsForEverything(const Event &event) {
  return !event.stream.isKnown || cudaEventOf(event) == 0 ||
         event.is<event::WaitForDevice, event::Reset>();
}

Ordering::Ordering(const Trace &trace) : trace(trace) {
  numberGuards();
  setClocks();
}

void Ordering::numberGuards() {
  const size_t count = trace.guards.size();
  guardSizes.assign(count, 1);
  for (size_t guard = count - 1; guard > 0; --guard)
    guardSizes[trace.guards[guard].parent] += guardSizes[guard];
  guardPositions.assign(count, 0);
  std::vector<uint32_t> used(count, 1);
  for (size_t guard = 1; guard < count; ++guard) {
    const uint32_t parent = trace.guards[guard].parent;
    guardPositions[guard] = guardPositions[parent] + used[parent];
    used[parent] += guardSizes[guard];
  }
}

// Vector clocks. With an upload on stream A, a launch on A and an upload on B, the clocks are
// {A: 1}, {A: 2} and {B: 1}: the second upload knows nothing of A, so it may pass the launch. A
// wait for A in between puts {A: 3} into the host's clock, from which B then inherits it.
void Ordering::setClocks() {
  const auto join = [](Clock &into, const Clock &other) {
    for (const auto &[stream, count] : other)
      into[stream] = std::max(into[stream], count);
  };
  // Threads stand one after the other here, so a wait in one counts for all that follow.
  Clock host;
  Clock blockingStreams;
  std::map<uint32_t, Clock> streams;
  std::map<ObjectId, Clock> recorded;
  size_t barrier = 0;
  size_t unseenWait = 0;
  for (const Event &event : trace.events) {
    if (waitsForEverything(event)) {
      barrier = indexOf(event);
      host = blockingStreams = Clock();
      streams.clear();
      recorded.clear();
    }
    if (const auto *unseen = event.as<event::Unseen>(); unseen && unseen->mayWait)
      unseenWait = indexOf(event);
    barriers.push_back(barrier);
    unseenWaits.push_back(unseenWait);
    const ObjectId named = cudaEventOf(event).value_or(0);
    if (event.is<event::WaitForEvent>())
      join(host, recorded[named]);
    if (!event.is<event::Upload, event::Launch, event::Work, event::RecordEvent,
                  event::StreamWaitsForEvent>()) {
      clocks.push_back(host);
      continue;
    }
    Clock &clock = streams[event.stream.id];
    join(clock, host);
    if (event.stream.isBlocking)
      join(clock, event.stream.id == Stream::Legacy ? blockingStreams : streams[Stream::Legacy]);
    if (event.is<event::StreamWaitsForEvent>())
      join(clock, recorded[named]);
    ++clock[event.stream.id];
    if (event.stream.isBlocking)
      join(blockingStreams, clock);
    if (event.is<event::RecordEvent>())
      recorded[named] = clock;
    if (event.blocks)
      join(host, clock);
    clocks.push_back(clock);
  }
}

bool Ordering::finishesBefore(const Event &earlier, const Event &later) const {
  const size_t first = indexOf(earlier);
  const size_t second = indexOf(later);
  return barriers[second] > first || !earlier.stream.isKnown ||
         clocks[second].lookup(earlier.stream.id) >= clocks[first].lookup(earlier.stream.id);
}

const event::Unseen *Ordering::unseenBetween(const Event &earlier, const Event &later) const {
  const size_t last = unseenWaits[indexOf(later)];
  return last > indexOf(earlier) ? trace.events[last].as<event::Unseen>() : nullptr;
}

bool Ordering::encloses(uint32_t outer, uint32_t inner) const {
  return guardPositions[inner] - guardPositions[outer] < guardSizes[outer];
}

bool Ordering::leadsTo(const Event &earlier, const Event &later) const {
  llvm::SmallVector<const Guard *> onlyEarlier;
  uint32_t common = earlier.guard;
  for (; !encloses(common, later.guard); common = trace.guards[common].parent)
    onlyEarlier.push_back(&trace.guards[common]);
  if (onlyEarlier.empty())
    return true;
  llvm::SmallDenseMap<uint64_t, bool> onlyLater;
  for (uint32_t guard = later.guard; guard != common; guard = trace.guards[guard].parent)
    onlyLater.try_emplace(trace.guards[guard].condition >> 1, trace.guards[guard].truth);
  return llvm::all_of(onlyEarlier, [&](const Guard *guard) {
    const auto same = onlyLater.find(guard->condition >> 1);
    return same == onlyLater.end() ? guard->isWayOn : same->second == guard->truth;
  });
}

DoubtId Ordering::doubtOnWay(const Event &earlier, const Event &later) const {
  // A `try` that has not ended before the later event passes over both, or over the later alone.
  DoubtId doubt = later.thrower >= earlier.thrower ? DoubtId() : earlier.thrower;
  for (uint32_t guard = earlier.guard; !encloses(guard, later.guard);
       guard = trace.guards[guard].parent)
    doubt = std::max(doubt, trace.guards[guard].doubt);
  return doubt;
}

bool Ordering::areConcurrent(const Event &earlier, const Event &later) const {
  const auto isAbove = [&](uint32_t thread) {
    uint32_t inner = later.thread;
    while (inner > thread)
      inner = trace.threads[inner].parent;
    return inner == thread;
  };
  for (uint32_t thread = earlier.thread; !isAbove(thread); thread = trace.threads[thread].parent)
    if (trace.threads[thread].joinedAt > indexOf(later))
      return true;
  return false;
}

} // namespace cuconst
