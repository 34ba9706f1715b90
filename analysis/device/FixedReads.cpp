#include "analysis/device/FixedReads.h"

namespace cuconst {

std::optional<FixedAddresses> FixedReads::ownAddressesOf(FunctionRef functionRef) const {
  if (callsIndirectly(*functionRef.function))
    return std::nullopt;
  FixedAddresses addresses;
  for (const Node &user : functionRef->nodes) {
    if (user.op == Op::Field)
      continue;
    for (const NodeId operand : functionRef->operandsOf(user)) {
      const Node *node = &functionRef->nodes[operand];
      int64_t offset = 0;
      for (; node->op == Op::Field; node = &functionRef->operand(*node, 0))
        offset += node->value;
      if (!namesConstant(*functionRef.module, *node))
        continue;
      // A pointer in a symbol is followed by other checks.
      const bool loadsNumber = user.op == Op::Load && user.type != Address;
      if (!loadsNumber)
        return std::nullopt;
      addresses.emplace(program.symbolOf(*functionRef.module, node->ref.as<Variable>()).index,
                        offset);
    }
  }
  return addresses;
}

std::optional<FixedAddresses> FixedReads::addressesOf(FunctionRef functionRef) {
  if (effects.of(*functionRef.function).reads.empty())
    return FixedAddresses();
  // A function that calls itself meets this blank entry.
  if (const auto [entry, isNew] = known.try_emplace(functionRef.function); !isNew)
    return entry->second;
  std::optional<FixedAddresses> addresses = ownAddressesOf(functionRef);
  if (!addresses)
    return std::nullopt;
  for (const FunctionRef callee : program.graph.successors(*functionRef.function)) {
    std::optional<FixedAddresses> more = addressesOf(callee);
    if (!more)
      return std::nullopt;
    addresses->merge(*more);
  }
  return known[functionRef.function] = std::move(addresses);
}

} // namespace cuconst
