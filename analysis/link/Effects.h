// What each function may do, with all that it calls. A run that does not enter a function goes by
// this summary.
#pragma once

#include "analysis/link/Program.h"
#include "analysis/link/Relevance.h"

#include "llvm/ADT/SparseBitVector.h"

namespace cuconst {

/// Of a program's variables, by their indices.
using VariableSet = llvm::SparseBitVector<>;

struct Effects {
  /// The symbols that host code names for more than a download, and so may set.
  VariableSet sets;
  /// The constants that device code names.
  VariableSet reads;
  /// The host variables that it may write, and those through whose pointers it may.
  VariableSet writes;
  VariableSet follows;
  /// See Relevance.h.
  bool isRelevant = false;
  /// It may put work on the GPU, or wait for some.
  bool usesGpu = false;
  /// It may choose another device or context.
  bool changesDevice = false;
  /// See resetsDevice().
  bool resets = false;
  /// It may take a lock.
  bool locks = false;
  /// It calls a function of the user's that we do not have.
  bool callsUnseen = false;

  /// Returns whether that added anything.
  bool include(const Effects &other);
};

class EffectTable {
public:
  EffectTable(const Program &program, llvm::ArrayRef<NamedContract> contracts);

  const Effects &of(const Function &function) const { return table.at(&function); }
  /// Without its callees.
  const VariableSet &setBy(const Function &function) const { return ownSets.at(&function); }

private:
  Effects ownEffects(FunctionRef functionRef) const;

  const Program &program;
  llvm::ArrayRef<NamedContract> contracts;
  llvm::DenseMap<const Function *, Effects> table;
  llvm::DenseMap<const Function *, VariableSet> ownSets;
};

/// Calls `visit` with each Op::Local and Op::Global under `root`, and whether the code may change
/// that variable. It leaves out a branch that constants rule out.
void forEachVariableUse(const Function &function, NodeId root,
                        llvm::function_ref<void(const Node &, bool mayChange)> visit);

} // namespace cuconst
