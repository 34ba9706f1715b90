// Picks the statements of device code that seem to have no bearing on where it reads symbols.
// Most of a kernel is such arithmetic. The choice is only a guess: a run that omits a statement
// gives up all that the statement could have written, and notices if a read then depends on that.
#pragma once

#include "analysis/link/CallGraph.h"

#include <map>

namespace cuconst {

/// Neighbouring operands of a sequence.
struct Omission {
  size_t count = 0;
  /// The locals that they may write, and those that they only read.
  std::vector<Id> written;
  std::vector<Id> read;
};

class Sketch {
public:
  Sketch(const Module &module, const CallGraph &graph);

  /// Plans the function and its callees, if that has not been done.
  void prepare(const Function &function);
  /// What may be omitted from this operand of a sequence on; null if nothing.
  const Omission *omissionAt(const Id &operand) const;

private:
  class Planner;

  const Module &module;
  /// The functions that lead to a constant symbol, to code in other units, or to a halt.
  FunctionSet matters;
  /// For each planned function, which of its locals bear on its reads.
  std::map<const Function *, std::vector<bool>> needed;
  llvm::DenseMap<const Id *, Omission> omissions;
};

} // namespace cuconst
