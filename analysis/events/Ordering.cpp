#include "analysis/events/Ordering.h"

namespace cuconst {

static constexpr uint64_t MaxSteps = 5'000'000;

namespace {

/// Who knows that one piece of work has finished, and on which paths. A stream learns it from the
/// legacy default stream or from a CUDA event, and the host by waiting for such a stream.
class Knowledge {
public:
  Knowledge(const EventGraph &graph, const Event &first)
      : graph(graph), conditions(*graph.conditions), streams{{&first, Always}} {}

  /// The paths on which the event's stream runs it after the work.
  Condition ofStream(const Event &event) const {
    Condition knows = Never;
    for (const auto &[other, paths] : streams)
      knows = conditions.either(knows, conditions.both(paths, follows(event, *other)));
    if (const auto *wait = event.as<event::StreamWaitsForEvent>())
      knows = conditions.either(knows, ofCudaEvent(wait->event, event));
    return knows;
  }

  /// Passes the event. Gives the paths on which it makes the host wait for the work.
  Condition pass(const Event &event, Condition knows) {
    const Condition learns = conditions.both(event.condition, knows);
    if (learns.isPossible()) {
      Condition &stream = entryFor(streams, event, [&](const Event &other) {
        return other.stream.id == event.stream.id && other.device == event.device;
      });
      stream = conditions.either(stream, learns);
    }
    if (const auto *record = event.as<event::RecordEvent>()) {
      Condition &recorded = entryFor(records, event, [&](const Event &other) {
        return other.as<event::RecordEvent>()->event.id == record->event.id;
      });
      recorded = conditions.either(learns, conditions.both(recorded, !event.condition));
    }
    return event.blocks ? learns : conditions.both(event.condition, ofWait(event));
  }

  size_t size() const { return streams.size() + records.size(); }

private:
  using Entries = llvm::SmallVector<std::pair<const Event *, Condition>>;

  static Condition &entryFor(Entries &entries, const Event &event,
                             llvm::function_ref<bool(const Event &)> isSame) {
    auto *found = llvm::find_if(entries, [&](const auto &entry) { return isSame(*entry.first); });
    return found == entries.end() ? entries.emplace_back(&event, Never).second : found->second;
  }

  /// Each unknown can only add to the order, so it is enough to know the result with all of them
  /// and with none. The first of a kind stands for the rest.
  Condition perhaps(std::optional<Condition> &first, const Atom &atom) const {
    if (!first)
      first = conditions.atom(combine(nameHash(atom.subject), fingerprintOf(atom.site)), atom);
    return *first;
  }

  Condition ofWait(const Event &event) const {
    if (const auto *wait = event.as<event::WaitForEvent>())
      return ofCudaEvent(wait->event, event);
    if (const auto *unseen = event.as<event::Unseen>(); unseen && unseen->mayWait)
      return perhaps(mayWait,
                     {Atom::Unknown, event.site, unseen->reason, "whether this call waits"});
    Condition knows = Never;
    if (event.is<event::WaitForDevice, event::Reset>())
      for (const auto &[other, paths] : streams)
        knows = conditions.either(
            knows, conditions.both(paths, graph.sameDevice(event.device, other->device, true)));
    return knows;
  }

  Condition ofCudaEvent(Handle handle, const Event &user) const {
    Condition knows = Never;
    for (const auto &[record, paths] : records)
      if (paths.isPossible())
        knows = conditions.either(
            knows,
            conditions.both(paths, isSame(handle, user, record->as<event::RecordEvent>()->event,
                                          *record, "which CUDA event this call names")));
    return knows;
  }

  /// The driver gives each call handles of its own.
  Condition isSame(Handle a, const Event &ofA, Handle b, const Event &ofB,
                   const char *subject) const {
    if (a.id == b.id)
      return Always;
    const bool areApart = a.isCallers() && b.isCallers()
                              ? ofA.call != ofB.call
                              : a.origin != Handle::Unknown && b.origin != Handle::Unknown;
    if (areApart)
      return Never;
    const Site site = b.origin == Handle::Unknown ? ofB.site : ofA.site;
    return perhaps(mayBeSame, {Atom::Unknown, site, None, subject});
  }

  /// A library's caller may pass a non-blocking stream.
  Condition isBlocking(const Event &event) const {
    const Stream &stream = event.stream;
    if (stream.isBlocking || stream.isCallers())
      return stream.isBlocking.value_or(false) ? Always : Never;
    if (graph.hasOnlyBlockingStreams)
      return Always;
    return perhaps(mayBeSame, {Atom::Unknown, event.site, None, "which stream this call uses"});
  }

  /// The paths on which the stream of `later` waits for that of `earlier`.
  Condition follows(const Event &later, const Event &earlier) const {
    const auto isLegacy = [](const Event &event) { return event.stream.id == Stream::Legacy; };
    if (!isLegacy(later) && !isLegacy(earlier))
      return isSame(later.stream, later, earlier.stream, earlier, "which stream this call uses");
    return conditions.both(isBlocking(later), isBlocking(earlier),
                           graph.sameDevice(later.device, earlier.device, true));
  }

  const EventGraph &graph;
  Conditions &conditions;
  /// Each with one event on that stream, or one record of that CUDA event.
  Entries streams;
  Entries records;
  mutable std::optional<Condition> mayWait;
  mutable std::optional<Condition> mayBeSame;
};

} // namespace

bool Ordering::isExhausted() const { return steps > MaxSteps; }

void Ordering::forEachUnordered(const Event &first, llvm::ArrayRef<const Event *> streams,
                                Visitor visit) const {
  if (first.blocks)
    return;
  Conditions &conditions = *graph.conditions;
  if (remaining.empty()) {
    remaining.resize(graph.events.size() + 1, Never);
    for (size_t index = graph.events.size(); index-- > 0;) {
      const Condition later =
          conditions.either(remaining[index + 1], graph.events[index].condition);
      remaining[index] =
          later != remaining[index + 1] && conditions.isLarge(later) ? Always : later;
    }
  }
  Knowledge knowledge(graph, first);
  // For each thread, the paths on which it has not waited. Another thread can take the lock before
  // a wait that comes after the unlock, so for the threads around the first only the waits under
  // the lock count.
  std::map<uint32_t, Condition> pending{{first.thread, first.condition}};
  Condition pendingAtUnlock = first.condition;
  const auto pendingOn = [&](uint32_t thread) {
    const auto known = pending.find(thread);
    return known == pending.end() ? pendingAtUnlock : known->second;
  };
  for (const Event &event : graph.eventsAfter(first)) {
    Condition open = pendingOn(event.thread);
    for (uint32_t thread = event.thread; thread; thread = graph.threads[thread].parent)
      open = conditions.either(open, pendingOn(graph.threads[thread].parent));
    open = conditions.both(open, remaining[graph.indexOf(event)]);
    steps += knowledge.size();
    if (!open.isPossible() || isExhausted() || conditions.isExhausted())
      return;
    const Condition knows = event.isOnStream() ? knowledge.ofStream(event) : Never;
    const Condition unordered = conditions.both(pendingOn(event.thread), event.condition, !knows);
    if (unordered.isPossible())
      visit(event, unordered);
    const Condition waits = knowledge.pass(event, knows);
    Condition own = conditions.both(pendingOn(event.thread), !waits);
    if (const auto *start = event.as<event::StartThread>())
      pending[start->thread] = own;
    else if (const auto *join = event.as<event::JoinThread>();
             join && pending.contains(join->thread))
      own = conditions.both(own, pending[join->thread]);
    pending[event.thread] = own;
    if (event.thread == first.thread && (event.locks.hold == first.locks.hold || !first.locks.hold))
      pendingAtUnlock = own;
    const auto isBehind = [&](const Event *each) {
      return conditions.implies(open, knowledge.ofStream(*each));
    };
    if (knows.isPossible() && !streams.empty() && llvm::all_of(streams, isBehind))
      return;
  }
}

} // namespace cuconst
