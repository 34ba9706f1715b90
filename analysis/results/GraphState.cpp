#include "analysis/results/GraphState.h"

namespace cuconst {

/// A larger table rarely decides a kernel's branches, and its values would keep launches from
/// sharing a run.
static constexpr size_t MaxValuesOfUpload = 64;

GraphState::GraphState(const EventGraph &graph, const HostFacts &facts, const DeviceFacts &device,
                       LaunchReader &reader, const Program &program, const VariableSet &mayBeSet,
                       VariableSet untouched)
    : graph(graph), conditions(*graph.conditions), facts(facts), states(graph, mayBeSet),
      ordering(graph), reader(reader), untouched(std::move(untouched)) {
  const auto add = [&](const Event &event, const Symbol &symbol) {
    if (symbol.isConstant() && mayBeSet.test(symbol.index))
      uses.push_back({&event, &symbol, states.reaching(event, symbol, event.condition)});
  };
  for (const Event &event : graph.events)
    if (const auto *launch = event.as<event::Launch>())
      for (const SymbolRead &read : device.readsOf(launch->kernel))
        add(event, *read.symbol);
    else if (const auto *unseen = event.as<event::Unseen>())
      for (const unsigned index : unseen->reads)
        add(event, program.variables[index]);
}

llvm::ArrayRef<Use> GraphState::usesAt(const Event &event) const {
  const auto found = std::ranges::equal_range(uses, &event, {}, &Use::event);
  return {std::to_address(found.begin()), found.size()};
}

Condition GraphState::blankPathsOf(const Use &use) const {
  const Condition set =
      pathsOf(conditions, use.definitions, [](const Definition &each) { return !each.isUnset(); });
  return conditions.both(use.event->condition, !set);
}

const Data *GraphState::dataOf(const Definition &definition, const Symbol &symbol) const {
  if (definition.kind == Definition::Uploaded) {
    const event::Upload &upload = definition.event->upload();
    return upload.hasFixedOffset && upload.hasFixedSize && !upload.data.isVolatile ? &upload.data
                                                                                   : nullptr;
  }
  const auto initial = facts.initialData.find(&symbol);
  return definition.isUnset() && untouched.test(symbol.index) && initial != facts.initialData.end()
             ? &initial->second
             : nullptr;
}

/// Adds the pieces within those bytes, and the zeros between them.
static void addValues(const Data &data, Bytes bytes, unsigned symbol, KnownValues &values) {
  int64_t done = bytes.begin;
  const auto addZeros = [&](int64_t end) {
    if (done < end)
      values.push_back({symbol, {done, end}, 0});
  };
  for (const Data::Piece &piece : *data.pieces) {
    if (!piece.bytes.overlaps(bytes))
      continue;
    addZeros(piece.bytes.begin);
    done = piece.bytes.end;
    if (piece.value && bytes.contains(piece.bytes))
      values.push_back({symbol, piece.bytes, *piece.value});
  }
  addZeros(bytes.end);
}

KnownValues GraphState::valuesAt(const Event &launch) const {
  KnownValues values;
  for (const Use &use : usesAt(launch))
    for (const Definition &each : use.definitions)
      if (const Data *data =
              each.condition == launch.condition ? dataOf(each, *use.symbol) : nullptr;
          data && data->pieces && data->pieces->size() <= MaxValuesOfUpload)
        addValues(*data, each.bytes, use.symbol->index, values);
  return values;
}

const LaunchReads &GraphState::readsOf(const Event &launch) const {
  const LaunchReads *&known = reads[&launch];
  if (!known)
    known = &reader.readsOf(facts.launches[launch.as<event::Launch>()->index], valuesAt(launch));
  return *known;
}

const BytesRead &GraphState::readsOf(const Use &use) const {
  static const BytesRead anything{.possible = {Bytes()}};
  return use.isLaunch() ? readsOf(*use.event).bySymbol.at(use.symbol->index) : anything;
}

} // namespace cuconst
