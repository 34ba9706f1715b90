#include "analysis/device/FixedReads.h"

#include "llvm/ADT/STLExtras.h"

namespace cuconst {

static bool ownReadsAreFixed(Routine routine) {
  const auto namesConstant = [&](const Node &node) {
    return node.op == Op::Global &&
           routine.module->variables[node.ref.as<Variable>()].space == Space::Constant;
  };
  const auto isFixedAddress = [&](NodeId id) {
    const Node *node = &routine->nodes[id];
    while (node->op == Op::Field)
      node = &routine->operand(*node, 0);
    return namesConstant(*node);
  };
  return llvm::all_of(routine->nodes, [&](const Node &node) {
    // A pointer in a symbol is followed by other checks.
    const bool loadsNumber = node.op == Op::Load && node.type != Address;
    return loadsNumber || node.op == Op::Field ||
           llvm::none_of(routine->operandsOf(node), isFixedAddress);
  });
}

bool FixedReads::areAllFixed(Routine routine) {
  if (effects.of(*routine.function).reads.empty())
    return true;
  // A function that calls itself meets this `false`.
  if (const auto [entry, isNew] = known.try_emplace(routine.function, false); !isNew)
    return entry->second;
  const bool areFixed = !callsIndirectly(*routine.function) && ownReadsAreFixed(routine) &&
                        llvm::all_of(program.graph.successors(*routine.function),
                                     [&](Routine callee) { return areAllFixed(callee); });
  return known[routine.function] = areFixed;
}

} // namespace cuconst
