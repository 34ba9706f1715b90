// One event graph, with what each of its launches reads and the definitions that reach those bytes.
#pragma once

#include "analysis/device/LaunchReads.h"
#include "analysis/events/Definitions.h"
#include "analysis/events/Ordering.h"

namespace cuconst {

/// A launch, or code that we did not follow, that may read a symbol.
struct Use {
  const Event *event = nullptr;
  const Symbol *symbol = nullptr;
  Definitions definitions;

  bool isLaunch() const { return event->is<event::Launch>(); }
};

class GraphState {
public:
  /// `untouched` holds the symbols that only this graph's events can change.
  GraphState(const EventGraph &graph, const HostFacts &facts, const DeviceFacts &device,
             LaunchReader &reader, const Program &program, const VariableSet &mayBeSet,
             VariableSet untouched);

  /// These run the kernel, so a check asks only once the definitions give it cause to.
  const LaunchReads &readsOf(const Event &launch) const;
  const BytesRead &readsOf(const Use &use) const;
  /// The values that the launch surely finds in its symbols.
  KnownValues valuesAt(const Event &launch) const;
  llvm::ArrayRef<Use> usesAt(const Event &event) const;
  /// The paths on which no byte of the symbol has been uploaded.
  Condition blankPathsOf(const Use &use) const;
  bool startsProgram() const { return graph.kind == EventGraph::Main; }
  /// True if the answers of this graph are not to be trusted, as it has too many paths or streams.
  bool isExhausted() const { return conditions.isExhausted() || ordering.isExhausted(); }

  const EventGraph &graph;
  Conditions &conditions;
  const HostFacts &facts;
  const SymbolStates states;
  const Ordering ordering;
  /// In the order of their events. A table that nothing can change has none.
  std::vector<Use> uses;

private:
  /// Null if it is not known.
  const Data *dataOf(const Definition &definition, const Symbol &symbol) const;

  LaunchReader &reader;
  const VariableSet untouched;
  mutable llvm::DenseMap<const Event *, const LaunchReads *> reads;
};

} // namespace cuconst
