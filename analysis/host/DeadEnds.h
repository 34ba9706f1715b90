// Places past which a run could not go on any path, such as an `assert` that seems sure to fail.
// Few programs always stop like that. It is likelier that one of our models is wrong, so the code
// that follows must not pass for checked.
#pragma once

#include "analysis/ir/Code.h"

namespace cuconst {

struct HostContext;

struct DeadEnd {
  /// One of the functions that were running.
  FunctionRef functionRef;
  /// The call that does not return, the `throw` or the end of the endless loop, in that function or
  /// in one that it called.
  Site cause;
};

/// Adds a refusal for each dead end that has kept all runs from some use of a symbol.
void noteDeadEnds(HostContext &hostContext);

} // namespace cuconst
