// Tells, without a run, that device code reads symbols only as in `settings.gravity.z`: at
// addresses that are fixed in the code. Such reads are uniform, aligned and inside their symbol.
#pragma once

#include "analysis/link/Effects.h"

namespace cuconst {

class FixedReads {
public:
  FixedReads(const Program &program, const EffectTable &effects)
      : program(program), effects(effects) {}

  /// Whether that holds for the function and all that it calls.
  bool areAllFixed(Routine routine);

private:
  const Program &program;
  const EffectTable &effects;
  llvm::DenseMap<const Function *, bool> known;
};

} // namespace cuconst
