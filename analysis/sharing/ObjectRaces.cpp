#include "analysis/sharing/Races.h"

namespace cuconst {

/// Whether `theirs` is a sibling object's own data, which the launch can tell from `mine`.
static bool replaces(const GraphState &state, const Use &use, const Event &theirs,
                     const Event &mine) {
  const Context &me = state.graph.ownerOf(mine);
  const Context &other = state.graph.ownerOf(theirs);
  if (!other.object || other.object == me.object || other.callee->scope != me.callee->scope ||
      other.input == me.input)
    return false;
  const event::Upload &upload = theirs.upload();
  const event::Upload &own = mine.upload();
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

/// A constructor uploads its arguments, and a method of its class launches without an upload.
static void findInLibrary(const Results &results, const GraphState &state,
                          std::vector<Race> &races) {
  for (const Use &use : state.uses) {
    const EventGraph *other = results.otherUploader(*use.symbol, state.graph);
    if (!use.isLaunch() || use.definitions.front().kind != Definition::Initial || !other ||
        other->root->kind != Function::Constructor || other->root->scope != state.graph.root->scope)
      continue;
    for (const Event &event : other->events)
      if (const auto *upload = event.as<event::Upload>(); upload && upload->symbol == use.symbol &&
                                                          upload->data.isCallers &&
                                                          upload->hasFixedOffset)
        races.push_back({Race::CallersObjects, &use, &event, nullptr, {Certainty::OnSomeInput}});
  }
}

std::vector<Race> racesOfObjects(const Results &results, const GraphState &state) {
  const EventGraph &graph = state.graph;
  std::vector<Race> races;
  if (graph.kind == EventGraph::Entry && graph.root->hasThis)
    findInLibrary(results, state, races);
  std::set<uint64_t> launchers;
  for (const Event &event : graph.events)
    if (event.is<event::Launch>())
      launchers.insert(graph.ownerOf(event).object);
  // For each object, its last upload of each symbol.
  std::map<uint64_t, std::map<const Symbol *, const Event *>> uploads;
  for (const Event &event : graph.events) {
    const uint64_t owner = graph.ownerOf(event).object;
    if (const auto *assignment = event.as<event::Assignment>())
      for (const auto &[symbol, upload] : uploads[assignment->from])
        uploads[assignment->to][symbol] = upload;
    if (!owner)
      continue;
    if (event.is<event::Upload>())
      uploads[owner][event.upload().symbol] = &event;
    for (const Use &use : state.usesAt(event))
      for (const Definition &theirs : use.definitions) {
        const Event *mine = uploads[owner][use.symbol];
        if (!mine || !use.isLaunch() || theirs.kind != Definition::Uploaded ||
            theirs.event <= mine || !replaces(state, use, *theirs.event, *mine))
          continue;
        Certainty certainty = graph.certaintyOf(
            state.conditions.both(theirs.condition, mine->condition,
                                  graph.sameDevice(mine->device, event.device, false)),
            event);
        // As in `replace(filter, Filter(2))`: it was made only to be handed on.
        if (const Context &other = graph.ownerOf(*theirs.event);
            certainty.isReal() && other.isTemporary && !launchers.contains(other.object))
          certainty = {Certainty::Unknown,
                       {Atom::Unknown, other.site, None, "which object takes over this temporary"}};
        races.push_back({Race::Objects, &use, theirs.event, mine, certainty});
      }
  }
  return races;
}

} // namespace cuconst
