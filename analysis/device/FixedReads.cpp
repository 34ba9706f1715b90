#include "analysis/device/FixedReads.h"

namespace cuconst {

std::optional<FixedAddresses> FixedReads::ownAddressesOf(Routine routine) const {
  if (callsIndirectly(*routine.function))
    return std::nullopt;
  FixedAddresses addresses;
  for (const Node &user : routine->nodes) {
    if (user.op == Op::Field)
      continue;
    for (const NodeId operand : routine->operandsOf(user)) {
      const Node *node = &routine->nodes[operand];
      int64_t offset = 0;
      for (; node->op == Op::Field; node = &routine->operand(*node, 0))
        offset += node->value;
      if (!namesConstant(*routine.module, *node))
        continue;
      // A pointer in a symbol is followed by other checks.
      const bool loadsNumber = user.op == Op::Load && user.type != Address;
      if (!loadsNumber)
        return std::nullopt;
      addresses.emplace(program.symbolOf(*routine.module, node->ref.as<Variable>()).index, offset);
    }
  }
  return addresses;
}

std::optional<FixedAddresses> FixedReads::addressesOf(Routine routine) {
  if (effects.of(*routine.function).reads.empty())
    return FixedAddresses();
  // A function that calls itself meets this blank entry.
  if (const auto [entry, isNew] = known.try_emplace(routine.function); !isNew)
    return entry->second;
  std::optional<FixedAddresses> addresses = ownAddressesOf(routine);
  if (!addresses)
    return std::nullopt;
  for (const Routine callee : program.graph.successors(*routine.function)) {
    std::optional<FixedAddresses> more = addressesOf(callee);
    if (!more)
      return std::nullopt;
    addresses->merge(*more);
  }
  return known[routine.function] = std::move(addresses);
}

} // namespace cuconst
