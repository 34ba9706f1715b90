#include "analysis/device/Slice.h"

#include "analysis/ir/SortUnique.h"

#include "llvm/ADT/STLExtras.h"

namespace cuconst {

/// Slices one function backwards from its reads, without regard to the order of statements.
class Slice::Planner {
public:
  Planner(Slice &slice, FunctionRef functionRef)
      : slice(slice), functionRef(functionRef), function(*functionRef.function),
        needed(slice.needed[&function]), writers(function.locals.size()) {
    needed.resize(function.locals.size());
  }

  void plan() {
    addStatement(function.body, 0);
    while (!pending.empty()) {
      const auto [index, isForValue] = pending.pop_back_val();
      keep(index, isForValue);
    }
    listOmissions();
  }

private:
  /// They are listed in the order of the code, each before those that it contains.
  struct Statement {
    const NodeId *operand = nullptr;
    size_t parent = 0;
    size_t end = 0;
    /// The locals of its own expression, or of its condition.
    llvm::SmallVector<LocalId, 4> written;
    llvm::SmallVector<LocalId, 4> read;
    llvm::SmallVector<size_t, 1> jumpsToEnd;
    bool isKept = false;
    bool isValueNeeded = false;
  };

  const Node &nodeOf(const Statement &statement) const {
    return function.nodes[*statement.operand];
  }

  void addStatement(const NodeId &operand, size_t parent) {
    const size_t index = statements.size();
    statements.push_back({&operand, parent});
    const Node &node = function.nodes[operand];
    llvm::ArrayRef<NodeId> inner = function.operandsOf(node);
    if (node.op == Op::Scope)
      scopes[node.ref.as<Label>()] = index;
    if (node.op == Op::Jump)
      statements[scopes[node.ref.as<Label>()]].jumpsToEnd.push_back(index);
    const bool isLeaf = !llvm::is_contained({Op::Sequence, Op::Scope, Op::Loop, Op::If}, node.op);
    if (isLeaf || node.op == Op::If)
      if (scan(isLeaf ? operand : inner.consume_front(), index, false))
        pending.emplace_back(index, false);
    if (!isLeaf)
      for (const NodeId &each : inner)
        addStatement(each, index);
    statements[index].end = statements.size();
  }

  /// Notes an expression's locals. Returns whether it matters in itself.
  bool scan(NodeId id, size_t index, bool isOnlyRead) {
    const Node &node = function.nodes[id];
    const llvm::ArrayRef<NodeId> operands = function.operandsOf(node);
    if (node.op == Op::Local) {
      (isOnlyRead ? statements[index].read : statements[index].written)
          .push_back(node.ref.as<Local>());
      if (!isOnlyRead)
        writers[node.ref.index].push_back(index);
    }
    bool relevant = namesConstant(*functionRef.module, node) ||
                    llvm::is_contained({Op::Halt, Op::Throw, Op::Jump, Op::Launch}, node.op);
    for (const auto &[position, operand] : llvm::enumerate(operands))
      if (scan(operand, index, onlyReads(node, position, isOnlyRead))) {
        relevant = true;
        if (node.op == Op::Index && position == 0)
          needAll(operands[1]);
        if (node.op == Op::If && position > 0)
          needAll(operands[0]);
      }
    return (node.op == Op::Call && scanCall(node)) || relevant;
  }

  /// Whether a node only reads what one of its operands points to.
  static bool onlyReads(const Node &node, size_t position, bool isItselfOnlyRead) {
    if (node.op == Op::Argument)
      return node.detailAs<Passing>() != Passing::Writable;
    return node.op == Op::Load || (node.op == Op::Copy && position == 1) ||
           (isItselfOnlyRead && llvm::is_contained({Op::Field, Op::Index, Op::Reread}, node.op));
  }

  bool scanCall(const Node &call) {
    if (!function.calleeOf(call) || isVirtualCall(call))
      return true;
    const FunctionRef callee =
        slice.graph.resolve(functionRef.sibling(function.calleeOf(call))).onDevice();
    if (!slice.relevant.contains(callee.function))
      return false;
    slice.prepare(callee);
    const std::vector<bool> &neededThere = slice.needed[callee.function];
    for (const auto &[position, argument] : llvm::enumerate(function.operandsOf(call).drop_front()))
      if (const size_t local = Function::parameter(position).index;
          local < neededThere.size() && neededThere[local])
        needAll(argument);
    return true;
  }

  void needAll(NodeId id) {
    const Node &node = function.nodes[id];
    if (node.op == Op::Local)
      requested.push_back(node.ref.as<Local>());
    for (const NodeId operand : function.operandsOf(node))
      needAll(operand);
  }

  void keep(size_t index, bool isForValue) {
    Statement &statement = statements[index];
    if (!std::exchange(statement.isKept, true)) {
      const Statement &parent = statements[statement.parent];
      pending.emplace_back(statement.parent, nodeOf(parent).op == Op::If);
      for (const size_t jump : statement.jumpsToEnd)
        pending.emplace_back(jump, false);
    }
    if (isForValue && !std::exchange(statement.isValueNeeded, true))
      llvm::append_range(requested, llvm::concat<LocalId>(statement.read, statement.written));
    for (const LocalId local : std::exchange(requested, {}))
      if (!needed[local.index]) {
        needed[local.index] = true;
        for (const size_t writer : writers[local.index])
          pending.emplace_back(writer, true);
      }
  }

  void listOmissions() {
    for (size_t next = 1; next < statements.size();) {
      const size_t first = next++;
      const size_t parent = statements[first].parent;
      if (statements[first].isKept || !statements[parent].isKept ||
          nodeOf(statements[parent]).op != Op::Sequence)
        continue;
      Omission &omission = slice.omissions[statements[first].operand];
      for (next = first; next < statements[parent].end && !statements[next].isKept;
           next = statements[next].end)
        ++omission.count;
      for (const Statement &statement : llvm::ArrayRef(statements).slice(first, next - first)) {
        llvm::append_range(omission.written, statement.written);
        llvm::append_range(omission.read, statement.read);
      }
      sortUnique(omission.written);
      sortUnique(omission.read);
    }
  }

  Slice &slice;
  FunctionRef functionRef;
  const Function &function;
  std::vector<bool> &needed;
  std::vector<Statement> statements;
  std::vector<llvm::SmallVector<size_t, 2>> writers;
  llvm::DenseMap<LabelId, size_t> scopes;
  /// Statements to keep, and whether for their values too; and locals that have become needed.
  llvm::SmallVector<std::pair<size_t, bool>> pending{{0, false}};
  std::vector<LocalId> requested;
};

FunctionSet functionsThatMatter(const Program &program, const EffectTable &effects) {
  const auto isUnknown = [](const Node &node) {
    return node.op == Op::Halt || node.op == Op::Throw || isVirtualCall(node);
  };
  return program.graph.leadingTo([&](FunctionRef functionRef) {
    const Effects &effect = effects.of(*functionRef.function);
    return functionRef->side != Side::Host &&
           (effect.callsUnseen || !effect.reads.empty() || callsIndirectly(*functionRef.function) ||
            llvm::any_of(functionRef->nodes, isUnknown));
  });
}

Slice::Slice(const CallGraph &graph, const FunctionSet &relevant, FunctionRef entry)
    : graph(graph), relevant(relevant) {
  if (entry->body)
    Planner(*this, entry).plan();
}

void Slice::prepare(FunctionRef callee) {
  if (callee->body && relevant.contains(callee.function) && !needed.contains(callee.function))
    Planner(*this, callee).plan();
}

const Omission *Slice::omissionAt(const NodeId &operand) const {
  const auto found = omissions.find(&operand);
  return found == omissions.end() ? nullptr : &found->second;
}

} // namespace cuconst
