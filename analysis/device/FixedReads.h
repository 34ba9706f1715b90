// Tells, without a run, that device code reads symbols only as in `settings.gravity.z`: at
// addresses that are fixed in the code. Such reads are uniform, aligned and inside their symbol.
#pragma once

#include "analysis/link/Effects.h"

#include <set>

namespace cuconst {

/// Each is a symbol's index and an offset in it.
using FixedAddresses = std::set<std::pair<unsigned, int64_t>>;

class FixedReads {
public:
  FixedReads(const Program &program, const EffectTable &effects)
      : program(program), effects(effects) {}

  /// What the function and all that it calls may read. Nothing unless all of that is fixed.
  std::optional<FixedAddresses> addressesOf(FunctionRef functionRef);

private:
  std::optional<FixedAddresses> ownAddressesOf(FunctionRef functionRef) const;

  const Program &program;
  const EffectTable &effects;
  llvm::DenseMap<const Function *, std::optional<FixedAddresses>> known;
};

} // namespace cuconst
