#include "analysis/host/Ordering.h"

namespace cuconst {

static bool waitsForEverything(const Event &event) {
  const bool namesEvent = event.kind == Event::WaitForEvent ||
                          event.kind == Event::StreamWaitsForEvent ||
                          event.kind == Event::RecordEvent;
  return !event.stream.isKnown || (namesEvent && !event.object) || event.kind == Event::Unseen ||
         event.kind == Event::WaitForDevice || event.kind == Event::Reset;
}

Ordering::Ordering(const Trace &trace) : trace(trace) {
  const auto join = [](Clock &into, const Clock &other) {
    for (const auto &[stream, count] : other)
      into[stream] = std::max(into[stream], count);
  };
  Clock host;
  Clock blockingStreams;
  std::map<Id, Clock> streams;
  std::map<Id, Clock> recorded;
  const Event *capture = nullptr;
  size_t barrier = 0;
  for (const Event &event : trace.events) {
    if (event.kind == Event::BeginCapture || event.kind == Event::EndCapture)
      capture = event.kind == Event::BeginCapture ? &event : nullptr;
    captures.push_back(capture);
    if (waitsForEverything(event)) {
      barrier = indexOf(event);
      host = blockingStreams = Clock();
      streams = recorded = {};
    }
    barriers.push_back(barrier);
    if (event.kind == Event::WaitForEvent)
      join(host, recorded[event.object]);
    if (event.kind == Event::WaitForEvent || event.kind == Event::PinnedWrite) {
      clocks.push_back(host);
      continue;
    }
    Clock &clock = streams[event.stream.id];
    join(clock, host);
    if (event.stream.isBlocking)
      join(clock, event.stream.id == Stream::Legacy ? blockingStreams : streams[Stream::Legacy]);
    if (event.kind == Event::StreamWaitsForEvent)
      join(clock, recorded[event.object]);
    ++clock[event.stream.id];
    if (event.stream.isBlocking)
      join(blockingStreams, clock);
    if (event.kind == Event::RecordEvent)
      recorded[event.object] = clock;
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

bool Ordering::leadsTo(const Event &earlier, const Event &later) const {
  llvm::SmallVector<const Guard *> onlyEarlier;
  llvm::SmallVector<const Guard *> onlyLater;
  for (Id a = earlier.guard, b = later.guard; a != b;) {
    Id &newer = a > b ? a : b;
    (a > b ? onlyEarlier : onlyLater).push_back(&trace.guards[newer]);
    newer = trace.guards[newer].parent;
  }
  return llvm::all_of(onlyEarlier, [&](const Guard *guard) {
    const auto same = llvm::find_if(
        onlyLater, [&](const Guard *other) { return other->condition == guard->condition; });
    return same == onlyLater.end() ? guard->isWayOn : (*same)->truth == guard->truth;
  });
}

} // namespace cuconst
