// Picks the statements of device code that seem to have no bearing on where it reads symbols.
// Most of a kernel is such arithmetic. The choice is only a guess: a run that omits a statement
// gives up all that the statement could have written, and notices if a read then depends on that.
#pragma once

#include "analysis/link/Effects.h"

#include <map>

namespace cuconst {

/// Neighbouring operands of a sequence.
struct Omission {
  size_t count = 0;
  /// The locals that they may write, and those that they only read.
  std::vector<LocalId> written;
  std::vector<LocalId> read;
};

/// The functions that lead to a constant symbol, to code that we do not have, or to a halt.
FunctionSet functionsThatMatter(const Program &program, const EffectTable &effects);

/// Serves one run. The plan of a recursive function depends on where its cycle was entered, so
/// plans that kernels shared would make one kernel's result depend on another's.
class Slice {
public:
  /// Plans the entry and what it calls by name.
  Slice(const CallGraph &graph, const FunctionSet &relevant, FunctionRef entry);

  /// Plans a callee that is relevant, if that has not been done. Only the run knows the target of
  /// an indirect or virtual call.
  void prepare(FunctionRef callee);
  /// What may be omitted from this operand of a sequence on; null if nothing.
  const Omission *omissionAt(const NodeId &operand) const;

private:
  class Planner;

  const CallGraph &graph;
  const FunctionSet &relevant;
  /// For each planned function, which of its locals bear on its reads.
  std::map<const Function *, std::vector<bool>> needed;
  llvm::DenseMap<const NodeId *, Omission> omissions;
};

} // namespace cuconst
