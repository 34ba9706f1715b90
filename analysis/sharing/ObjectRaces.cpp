#include "analysis/sharing/Races.h"

namespace cuconst {
namespace {

/// An upload, and the call by which one object came to make it.
struct Owned {
  const Event *upload = nullptr;
  const Context *owner = nullptr;
};

/// Whether `theirs` is a sibling object's own data, which the launch can tell from `mine`.
bool replaces(const GraphState &state, const Use &use, Owned theirs, Owned mine) {
  const Context &me = *mine.owner;
  const Context &other = *theirs.owner;
  if (other.object == me.object || other.callee->scope != me.callee->scope ||
      other.input == me.input)
    return false;
  const event::Upload &upload = theirs.upload->upload();
  const event::Upload &own = mine.upload->upload();
  // Objects that upload one global are meant to share it, whatever it holds by then.
  const bool picksOtherTable =
      other.callee == me.callee && upload.data.isKnown && own.data.isKnown &&
      (upload.source != own.source || !upload.sourceBytes.overlaps(own.sourceBytes));
  return (!upload.sourceIsGlobal || picksOtherTable) && upload.hasFixedOffset &&
         own.hasFixedOffset &&
         differenceOf(upload.data, own.data,
                      state.readsOf(use).possibleIn(upload.bytes & own.bytes)) >=
             Difference::Likely;
}

class ObjectRaces {
public:
  explicit ObjectRaces(const GraphState &state) : state(state), graph(state.graph) {
    for (const Event &event : graph.events)
      if (event.is<event::Launch>())
        for (const Context *owner : graph.ownersOf(event))
          launchers.insert(owner->object);
  }

  std::vector<Race> find() {
    for (const Event &event : graph.events) {
      if (const auto *assignment = event.as<event::Assignment>())
        for (const auto &[symbol, upload] : uploads[assignment->from])
          uploads[assignment->to][symbol] = upload;
      if (!event.is<event::Upload, event::Launch>())
        continue;
      for (const Context *owner : graph.ownersOf(event)) {
        if (event.is<event::Upload>())
          uploads[owner->object][event.upload().symbol] = {&event, owner};
        for (const Use &use : state.usesAt(event))
          check(use, *owner);
      }
    }
    return std::move(races);
  }

private:
  void check(const Use &use, const Context &launcher) {
    const Owned mine = uploads[launcher.object][use.symbol];
    for (const Definition &theirs : use.definitions) {
      if (!mine.upload || theirs.kind != Definition::Uploaded || theirs.event <= mine.upload)
        continue;
      for (const Context *other : graph.ownersOf(*theirs.event)) {
        if (!replaces(state, use, {theirs.event, other}, mine))
          continue;
        Certainty certainty = graph.certaintyOf(
            state.conditions.both(theirs.condition, mine.upload->condition,
                                  graph.sameDevice(mine.upload->device, use.event->device, false)),
            *use.event);
        // As in `replace(filter, Filter(2))`: it was made only to be handed on.
        if (certainty.isReal() && other->isTemporary && !launchers.contains(other->object))
          certainty = {
              Certainty::Unknown,
              {Atom::Unknown, other->site, None, "which object takes over this temporary"}};
        races.push_back({Race::Objects,
                         &use,
                         theirs.event,
                         mine.upload,
                         certainty,
                         {mine.owner, other, &launcher}});
      }
    }
  }

  const GraphState &state;
  const EventGraph &graph;
  std::set<uint64_t> launchers;
  /// For each object, its last upload of each symbol.
  std::map<uint64_t, std::map<const Symbol *, Owned>> uploads;
  std::vector<Race> races;
};

/// A launch in another function on the same kind of object that relies on an earlier upload. With
/// no launch of the symbol's readers anywhere, a race without a use.
std::optional<Race> readerOf(const Results &results, const GraphState &setter,
                             const Event &upload) {
  const Symbol &symbol = *upload.upload().symbol;
  bool isLaunched = false;
  for (const GraphState &state :
       llvm::concat<const GraphState>(results.graphs, results.libraryGraphs))
    for (const Use &use : state.uses) {
      if (use.symbol != &symbol)
        continue;
      isLaunched = true;
      if (&state != &setter && state.graph.owner == setter.graph.owner && use.isLaunch() &&
          !use.event->call && state.states.uploadsOf(symbol).empty() &&
          !state.readsOf(use).possibleIn(upload.upload().bytes).empty())
        return Race{Race::CallersObjects,     &use, &upload,         nullptr,
                    {Certainty::OnSomeInput}, {},   state.graph.root};
    }
  if (isLaunched || !symbol.isNamedOnDevice || !setter.graph.root->hasThis)
    return std::nullopt;
  return Race{Race::CallersObjects, nullptr, &upload, nullptr, {Certainty::OnSomeInput}};
}

} // namespace

std::vector<Race> racesOfObjects(const GraphState &state) { return ObjectRaces(state).find(); }

std::vector<Race> racesOfCallersObjects(const Results &results, const GraphState &state) {
  const EventGraph &graph = state.graph;
  // A function that takes only its object is how a caller makes that object's data current.
  const FunctionRef root = graph.root;
  if (graph.owner.empty() || !graph.callers.objects)
    return {};
  const bool creates = root->kind == Function::Constructor || root->resultPointee == graph.owner;
  if (!creates && root->parameterCount == root->hasResultAddress + 1U)
    return {};
  for (const Event &event : graph.events)
    if (const auto *upload = event.as<event::Upload>();
        upload && upload->symbol && !event.call && upload->data.isCallers && upload->hasFixedOffset)
      if (std::optional<Race> race = readerOf(results, state, event))
        return {*race};
  return {};
}

} // namespace cuconst
