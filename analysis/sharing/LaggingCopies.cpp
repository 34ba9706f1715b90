#include "analysis/sharing/LaggingCopies.h"

namespace cuconst {

static Difference differenceOf(const Event &a, const Event &b) {
  return differenceOf(a.upload().data, b.upload().data, {a.upload().bytes & b.upload().bytes});
}

std::vector<LaggingCopy> findLaggingCopies(const GraphState &state) {
  std::vector<LaggingCopy> found;
  // For each name, the last upload to any copy.
  llvm::StringMap<const Event *> newest;
  for (const Event &event : state.graph.events) {
    if (const auto *upload = event.as<event::Upload>(); upload && upload->symbol)
      newest[upload->symbol->name()] = &event;
    for (const Use &use : state.usesAt(event)) {
      const Event *update = newest.lookup(use.symbol->name());
      const Symbol *twin = update ? update->upload().symbol : use.symbol;
      const Definition &older = use.definitions.front();
      if (!use.isLaunch() || twin == use.symbol || twin->location() != use.symbol->location() ||
          older.kind != Definition::Uploaded)
        continue;
      const Condition paths = state.conditions.both(older.condition, update->condition);
      const Difference difference = differenceOf(*older.event, *update);
      if (difference < Difference::Likely || !state.graph.certaintyOf(paths, event).isReal())
        continue;
      const Definition replaced = state.states.reaching(*update, *twin, paths).front();
      found.push_back({older.event, update,
                       replaced.kind == Definition::Uploaded &&
                           differenceOf(*replaced.event, *older.event) == Difference::None,
                       difference, state.readsOf(use).where});
    }
  }
  return found;
}

} // namespace cuconst
