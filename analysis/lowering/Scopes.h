// Keeps track of the destructors that are due, and of where jumps lead.
#pragma once

#include "analysis/lowering/Emitter.h"

namespace cuconst::lowering {

/// The end of an Op::Scope, and how many clean-ups are still due there.
struct Exit {
  LabelId label;
  size_t depth = 0;
  /// What a jump there does first.
  NodeId prelude;
};

class Scopes {
public:
  explicit Scopes(Emitter &emit) : emit(emit) {}

  Exit newExit() { return {emit.newLabel(), depth()}; }
  /// Runs the clean-ups on the way, and jumps.
  NodeId leave(const Exit &exit);

  size_t depth() const { return cleanups.size(); }
  /// Makes `cleanup` due at the end of the current block.
  void defer(NodeId cleanup);
  NodeId takeLast() { return cleanups.pop_back_val().code; }

  /// Makes `cleanup` due at the end of the full expression, provided that the returned node has
  /// run.
  NodeId deferForExpression(NodeId cleanup);
  /// Lowers an expression, and destroys its temporaries. `result` is the type of its value, if that
  /// is wanted.
  NodeId fullExpression(llvm::function_ref<NodeId()> lower, Scalar result = {});

  Exit returning, breaking, continuing;
  /// The labels and cases that can be reached from here.
  llvm::DenseMap<const clang::Stmt *, Exit> labels;

private:
  struct Cleanup {
    NodeId code;
    /// For each label, this clean-up with the rest of the way there. All jumps share it.
    llvm::SmallDenseMap<LabelId, NodeId, 2> ways;
  };
  struct Temporary {
    NodeId isAlive;
    NodeId cleanup;
  };

  Emitter &emit;
  llvm::SmallVector<Cleanup, 0> cleanups;
  std::vector<Temporary> temporaries;
};

/// The steps of a block. What one of them defers is run at the end, also if a later one throws.
class BlockSteps {
public:
  BlockSteps(Emitter &emit, Scopes &scopes)
      : emit(emit), scopes(scopes), outerDepth(scopes.depth()) {}

  void add(NodeId step);
  /// Takes out all steps so far as one, so that a label can end it.
  NodeId takeAll();
  NodeId finish();

private:
  Emitter &emit;
  Scopes &scopes;
  size_t outerDepth;
  std::vector<NodeId> steps;
  /// For each clean-up, the first step that it covers.
  std::vector<size_t> starts;
};

} // namespace cuconst::lowering
