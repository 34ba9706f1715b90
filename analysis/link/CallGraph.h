// Which functions lead to which, within a unit or across a program.
#pragma once

#include "analysis/ir/Code.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace cuconst {

using FunctionSet = llvm::DenseSet<const Function *>;

class CallGraph {
public:
  /// How names are bound in a program of several binaries. The modules come in load order.
  struct Scopes {
    llvm::DenseMap<const Module *, uint32_t> binaries;
    /// Only calls from their own binary reach these.
    FunctionSet hidden;
    /// An earlier binary's definition replaces these, even for calls from their own.
    FunctionSet preemptible;
  };

  CallGraph(llvm::ArrayRef<const Module *> modules, Scopes scopes);

  /// The definition that a call of `declared` runs, or `declared` itself if we have none.
  FunctionRef resolve(FunctionRef declared) const;
  /// The definitions that a virtual call of `declared` may run.
  llvm::ArrayRef<FunctionRef> overridersOf(const Function &declared) const;
  /// The functions whose address some code takes.
  llvm::ArrayRef<FunctionRef> addressed() const { return pointedTo; }
  /// Those of them that the program's own pointers may hold. One that goes straight to a library,
  /// as to pthread_create, is not among them.
  llvm::ArrayRef<FunctionRef> stored() const { return held; }
  llvm::ArrayRef<FunctionRef> functionRefs() const { return all; }
  /// What it calls or takes the address of.
  llvm::ArrayRef<FunctionRef> successors(const Function &function) const;
  llvm::ArrayRef<FunctionRef> predecessors(const Function &function) const;

  /// What the chosen functions call or take the address of, directly or not, and themselves.
  FunctionSet reachableFrom(llvm::function_ref<bool(FunctionRef)> isChosen) const;
  /// The functions that lead to a chosen one, and those themselves.
  FunctionSet leadingTo(llvm::function_ref<bool(FunctionRef)> isChosen) const;
  bool isCalled(const Function &function) const { return called.contains(&function); }

private:
  using Edges = llvm::DenseMap<const Function *, std::vector<FunctionRef>>;
  void define(FunctionRef functionRef);
  void addEdges(FunctionRef caller);
  FunctionSet closure(const Edges &edges, llvm::function_ref<bool(FunctionRef)> isChosen) const;

  std::vector<FunctionRef> all;
  std::vector<FunctionRef> pointedTo;
  std::vector<FunctionRef> held;
  Scopes scopes;
  /// Those that all binaries see, and each binary's own.
  llvm::StringMap<FunctionRef> definitions;
  llvm::DenseMap<std::pair<uint32_t, llvm::StringRef>, FunctionRef> inBinary;
  /// Null where several functions have the name.
  llvm::StringMap<FunctionRef> byName;
  llvm::StringMap<std::vector<FunctionRef>> overriders;
  Edges forward;
  Edges backward;
  FunctionSet called;
};

/// Whether it has an Op::Call, or an Op::Launch, that goes through a pointer.
bool goesThroughPointer(const Function &function, Op op);
inline bool callsIndirectly(const Function &function) {
  return goesThroughPointer(function, Op::Call) || goesThroughPointer(function, Op::Launch);
}

inline bool isVirtualCall(const Node &node) {
  return node.op == Op::Call && node.detail & Dispatches;
}

inline bool namesConstant(const Module &module, const Node &node) {
  return node.op == Op::Global &&
         module.variables[node.ref.as<Variable>()].space == Space::Constant;
}

} // namespace cuconst
