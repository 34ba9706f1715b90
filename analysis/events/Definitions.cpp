#include "analysis/events/Definitions.h"

#include "analysis/ir/ListAt.h"

namespace cuconst {

/// A walk that takes more steps leaves the rest unknown. Once all walks have taken their share, one
/// may take just enough to find an upload that lies on every path.
static constexpr uint64_t StepsInWalk = 50'000;
static constexpr uint64_t StepsInAllWalks = 1'000'000;
static constexpr uint64_t StepsInShortWalk = 500;

SymbolStates::SymbolStates(const EventGraph &graph, VariableSet lost)
    : graph(graph), escaped(std::move(lost)) {
  for (const Event &event : graph.events) {
    const auto *unseen = event.as<event::Unseen>();
    const auto *upload = event.as<event::Upload>();
    if (event.is<event::Reset>() || (unseen && unseen->mayReset))
      resets.push_back(&event);
    if (upload && upload->symbol) {
      writers[upload->symbol->index].push_back(&event);
      uploads[upload->symbol->index].push_back(&event);
    } else if (upload || unseen) {
      for (const unsigned index : upload ? escaped : unseen->sets)
        writers[index].push_back(&event);
    }
  }
}

llvm::ArrayRef<const Event *> SymbolStates::uploadsOf(const Symbol &symbol) const {
  return listAt(uploads, symbol.index);
}

llvm::ArrayRef<const Event *> SymbolStates::writersOf(const Symbol &symbol) const {
  return listAt(writers, symbol.index);
}

llvm::SmallVector<Definition, 2> SymbolStates::effectsOf(const Event &event, const Symbol &symbol,
                                                         const Event &at,
                                                         Unknowns &unknowns) const {
  Conditions &conditions = *graph.conditions;
  const auto *unseen = event.as<event::Unseen>();
  const auto perhaps = [&](Definition::Kind kind, const char *subject) {
    std::optional<Condition> &atom = unknowns[kind == Definition::Reset];
    if (!atom)
      atom = conditions.atom(combine(graph.indexOf(event), kind),
                             {Atom::Unknown, event.site, unseen ? unseen->reason : None, subject});
    return Definition{kind, &event, {}, conditions.both(event.condition, *atom)};
  };
  llvm::SmallVector<Definition, 2> effects;
  if (!conditions.meet(event.condition, at.condition))
    return effects;
  if (unseen) {
    if (unseen->sets.test(symbol.index))
      effects.push_back(perhaps(Definition::Unknown, "whether this call uploads"));
    if (unseen->mayReset)
      effects.push_back(perhaps(Definition::Reset, "whether this call resets the device"));
    return effects;
  }
  const Condition onDevice = graph.sameDevice(event.device, at.device, /*ifEach=*/true);
  // A thread that has taken a lock sees what others did under one, as after std::call_once.
  const bool isHandedOver =
      &event < &at && event.locks.hold && graph.threads[at.thread].firstLockAt <= graph.indexOf(at);
  Definition effect{Definition::Uploaded, &event, {}, event.condition};
  if (event.is<event::Reset>())
    effect = graph.areConcurrent(event, at)
                 ? perhaps(Definition::Reset, "when this thread resets the device")
                 : Definition{Definition::Reset, &event, {}, event.condition};
  else if (!event.upload().symbol)
    effect = perhaps(Definition::Unknown, "which symbol this call uploads");
  else if (graph.areConcurrent(event, at) && !isHandedOver)
    effect = perhaps(Definition::Unknown, "whether other threads wait for this upload");
  if (event.is<event::Upload>())
    effect.bytes = event.upload().bytes;
  effect.condition = conditions.both(effect.condition, onDevice);
  return {effect};
}

// Walks back from the event, and keeps for each range of bytes the paths on which nothing has
// defined it yet. The latest upload mostly ends the walk.
Definitions SymbolStates::reaching(const Event &at, const Symbol &symbol,
                                   Condition condition) const {
  Conditions &conditions = *graph.conditions;
  const int64_t size = symbol.type().size;
  Definitions open{{Definition::Initial, nullptr, {0, size > 0 ? size : Unbounded}, condition}};
  Definitions found;
  Unknowns unknowns;
  const auto define = [&](const Definition &effect) {
    Definitions left;
    for (const Definition &part : open) {
      const Bytes common = part.bytes & effect.bytes;
      const Condition paths =
          common.isEmpty() ? Never : conditions.both(part.condition, effect.condition);
      if (!paths.isPossible()) {
        left.push_back(part);
        continue;
      }
      found.push_back({effect.kind, effect.event, common, paths});
      const Definition rests[] = {
          {Definition::Initial, nullptr, {part.bytes.begin, common.begin}, part.condition},
          {Definition::Initial, nullptr, common, conditions.both(part.condition, !paths)},
          {Definition::Initial, nullptr, {common.end, part.bytes.end}, part.condition}};
      llvm::copy_if(rests, std::back_inserter(left), [](const Definition &rest) {
        return !rest.bytes.isEmpty() && rest.condition.isPossible();
      });
    }
    open = std::move(left);
  };
  const auto before = [&](llvm::ArrayRef<const Event *> events) {
    return events.take_front(llvm::lower_bound(events, &at) - events.begin());
  };
  llvm::ArrayRef<const Event *> written = before(writersOf(symbol));
  llvm::ArrayRef<const Event *> wiped = before(resets);
  const uint64_t start = conditions.stepsTaken();
  uint64_t visited = 0;
  const auto spent = [&] { return conditions.stepsTaken() - start + visited; };
  for (; !open.empty() && !(written.empty() && wiped.empty()); ++visited) {
    const Event *latest = std::max(written.empty() ? nullptr : written.back(),
                                   wiped.empty() ? nullptr : wiped.back());
    if (spent() > (steps < StepsInAllWalks ? StepsInWalk : StepsInShortWalk)) {
      const Atom rest{Atom::Unknown, graph.root.site(), None,
                      "more paths through this function than can be followed"};
      define({Definition::Unknown, latest, {}, conditions.atom(nameHash(rest.subject), rest)});
      break;
    }
    for (llvm::ArrayRef<const Event *> *list : {&written, &wiped})
      if (!list->empty() && list->back() == latest)
        *list = list->drop_back();
    llvm::for_each(effectsOf(*latest, symbol, at, unknowns), define);
  }
  steps += spent();
  // The events of another thread may stand later, and still come first.
  const llvm::ArrayRef<const Event *> all = uploadsOf(symbol);
  if (at.thread && !open.empty())
    for (const Event *later : all.drop_front(before(all).size()))
      if (graph.areConcurrent(*later, at))
        llvm::for_each(effectsOf(*later, symbol, at, unknowns), define);
  found.append(open);
  return found;
}

Condition pathsOf(Conditions &conditions, llvm::ArrayRef<Definition> definitions,
                  llvm::function_ref<bool(const Definition &)> isChosen) {
  Condition paths = Never;
  for (const Definition &each : definitions)
    if (isChosen(each))
      paths = conditions.either(paths, each.condition);
  return paths;
}

} // namespace cuconst
