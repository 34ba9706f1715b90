// Which functions lead to which, within a unit or across a program.
#pragma once

#include "analysis/ir/Code.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"

namespace cuconst {

using FunctionSet = llvm::DenseSet<const Function *>;

class CallGraph {
public:
  explicit CallGraph(llvm::ArrayRef<const Module *> modules);

  /// The definition that a call of `declared` runs, or `declared` itself if we have none.
  Routine resolve(Routine declared) const;
  llvm::ArrayRef<Routine> routines() const { return all; }
  /// What the chosen functions call or take the address of, directly or not, and themselves.
  FunctionSet reachableFrom(llvm::function_ref<bool(Routine)> isChosen) const;
  /// The functions that lead to a chosen one, and those themselves.
  FunctionSet leadingTo(llvm::function_ref<bool(Routine)> isChosen) const;
  bool isCalled(const Function &function) const { return called.contains(&function); }

private:
  using Edges = llvm::DenseMap<const Function *, std::vector<const Function *>>;
  FunctionSet closure(const Edges &edges, llvm::function_ref<bool(Routine)> isChosen) const;

  std::vector<Routine> all;
  llvm::StringMap<Routine> definitions;
  Edges forward;
  Edges backward;
  FunctionSet called;
};

/// Whether code outside its unit, or code that we do not read, can start it.
bool isEntryPoint(const Function &function);
bool mentionsSymbol(Routine routine);

} // namespace cuconst
