// The state of constant memory at each event: which uploads and resets reach which bytes, on which
// paths. This is the classic analysis of reaching definitions, with path conditions.
#pragma once

#include "analysis/events/EventGraph.h"

namespace cuconst {

/// What gave some bytes of a symbol their value, on the device of the event that asks.
struct Definition {
  enum Kind : uint8_t {
    /// Nothing in the graph.
    Initial,
    Uploaded,
    Reset,
    /// Code that we did not follow, an upload to an unknown symbol, or one on another thread.
    Unknown,
  };

  Kind kind = Initial;
  /// Null for the initial value.
  const Event *event = nullptr;
  Bytes bytes;
  Condition condition;

  bool isUnset() const { return kind == Initial || kind == Reset; }
};
using Definitions = llvm::SmallVector<Definition, 2>;

class SymbolStates {
public:
  /// An upload to an unknown symbol may write each of the `escaped` ones.
  SymbolStates(const EventGraph &graph, VariableSet escaped);

  /// The definitions that reach `at` on the paths of `condition`, newest first.
  Definitions reaching(const Event &at, const Symbol &symbol, Condition condition) const;
  /// The uploads of the symbol in order, whatever their device.
  llvm::ArrayRef<const Event *> uploadsOf(const Symbol &symbol) const;

  /// With the events that only may upload it.
  llvm::ArrayRef<const Event *> writersOf(const Symbol &symbol) const;

  const EventGraph &graph;

private:
  /// In one walk, the first unknown upload decides for all of them, and so does the first unknown
  /// reset. That leaves the best and the worst case, which is all that an answer depends on.
  using Unknowns = std::array<std::optional<Condition>, 2>;

  /// Whether the event defines the symbol for `at`, as what, and on which paths.
  llvm::SmallVector<Definition, 2> effectsOf(const Event &event, const Symbol &symbol,
                                             const Event &at, Unknowns &unknowns) const;

  const VariableSet escaped;
  /// By the symbol's index: the events that may write it.
  llvm::DenseMap<unsigned, std::vector<const Event *>> writers;
  llvm::DenseMap<unsigned, std::vector<const Event *>> uploads;
  /// The events that may reset a device.
  std::vector<const Event *> resets;
  mutable uint64_t steps = 0;
};

/// The paths on which one of the chosen definitions reaches.
Condition pathsOf(Conditions &conditions, llvm::ArrayRef<Definition> definitions,
                  llvm::function_ref<bool(const Definition &)> isChosen);

} // namespace cuconst
