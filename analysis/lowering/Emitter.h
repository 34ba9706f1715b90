// Makes the nodes and locals of one function.
#pragma once

#include "analysis/lowering/Tables.h"

namespace cuconst::lowering {

/// Nodes form a tree that is evaluated from left to right. A node may be used twice if it has no
/// effect, or if only one of its uses runs.
class Emitter {
public:
  Emitter(Tables &tables, Function &function);
  void finish(NodeId body);

  NodeId add(Node node, llvm::ArrayRef<NodeId> operands = {});
  /// Gives a test its place, for a gap to point at.
  NodeId placed(NodeId id, clang::SourceLocation location);
  const Node &operator[](NodeId id) const { return function.nodes[id]; }

  // Values.
  NodeId constant(int64_t value, Meaning meaning = Meaning::None);
  NodeId unknown(Scalar type = {}, llvm::ArrayRef<NodeId> escaping = {});
  NodeId binary(Operator op, Scalar type, NodeId a, NodeId b);
  NodeId convert(NodeId value, Scalar from, Scalar to);
  NodeId intrinsic(Intrinsic which, llvm::ArrayRef<NodeId> operands = {}, Scalar type = {},
                   clang::SourceLocation location = {});

  // Addresses.
  NodeId local(LocalId id) { return add({.op = Op::Local, .ref = id}); }
  NodeId declare(Local declared);
  NodeId temporary(clang::QualType type) { return declare({.type = tables.types.of(type)}); }
  /// A temporary for a pointer or a 64-bit number.
  NodeId word() { return temporary(tables.context.LongTy); }
  NodeId global(VariableId id, clang::SourceLocation location = {});
  NodeId addressOf(FunctionId id, clang::SourceLocation location = {});
  NodeId allocate(clang::QualType element, NodeId count, Start start,
                  clang::SourceLocation location);
  NodeId field(NodeId base, int64_t offset);
  NodeId index(NodeId base, NodeId position, clang::QualType element, uint64_t extent = 0);
  /// The object that a method is called on.
  NodeId self();

  // Memory. All but `load` give the destination.
  NodeId load(NodeId address, Scalar type = Address, clang::SourceLocation location = {});
  NodeId store(NodeId address, NodeId value, Scalar type = Address,
               clang::SourceLocation location = {});
  NodeId copy(NodeId to, NodeId from, clang::QualType type, clang::SourceLocation location = {});
  NodeId fill(NodeId address, NodeId value, clang::QualType type);
  NodeId zero(NodeId address, clang::QualType type) { return fill(address, constant(0), type); }

  // Control.
  NodeId sequence(llvm::ArrayRef<NodeId> steps);
  NodeId branch(NodeId truth, NodeId ifTrue, NodeId ifFalse = None);
  NodeId ifNotNull(NodeId pointer, NodeId ifSet, NodeId ifNull = None);
  LabelId newLabel() { return LabelId(++labels); }
  NodeId scope(LabelId label, NodeId body) { return add({.op = Op::Scope, .ref = label}, body); }
  NodeId jump(LabelId label) { return add({.op = Op::Jump, .ref = label}); }
  /// Runs `trip` until it jumps out. `end` is where the source's loop ends, if it has one.
  NodeId loop(NodeId trip, clang::SourceLocation end = {});
  NodeId loopWhile(NodeId truth, NodeId body);
  /// Runs `trip` with the positions from 0 up to `count`.
  NodeId repeat(NodeId count, llvm::function_ref<NodeId(NodeId)> trip);
  /// Runs `cleanup` after `body`, also if that throws.
  NodeId finally(NodeId body, NodeId cleanup);
  NodeId locked(NodeId body) { return sequence({lock(+1), finally(body, lock(-1))}); }
  /// Without the address of a mutex, it may be any.
  NodeId lock(int change, NodeId mutex = None) {
    return intrinsic(Intrinsic::Lock, {constant(change), mutex ? mutex : constant(0)});
  }
  NodeId thread(Team team, NodeId body, clang::SourceLocation location);

  // Calls.
  NodeId callee(FunctionId id);
  NodeId argument(NodeId value, clang::QualType type, Passing passing, PlaceId place = None);
  void usePointerMember(const clang::FieldDecl &member) {
    function.pointerMembers.push_back(memberName(member));
  }

  /// Whether it is a constant, or the address of a local or of a part of one.
  bool isFixed(NodeId id) const;

private:
  PlaceId placeOfAccess(NodeId address, clang::SourceLocation location);

  Tables &tables;
  Function &function;
  size_t labels = 0;
};

/// Builds a sequence whose later steps use the values of earlier ones.
class Steps {
public:
  explicit Steps(Emitter &emit) : emit(emit) {}

  void add(NodeId step) { steps.push_back(step); }
  /// Evaluates `value` now, and gives a node for the result that can be used again and again.
  NodeId keep(NodeId value, Scalar type = Address);
  /// All the steps, and then `result`.
  NodeId then(NodeId result = None);

private:
  Emitter &emit;
  llvm::SmallVector<NodeId> steps;
};

} // namespace cuconst::lowering
