// Why a value is unknown, or why a piece of code was not followed.
#pragma once

#include "analysis/ir/Code.h"
#include "analysis/ir/Gap.h"
#include "analysis/ir/NameHash.h"

namespace cuconst {

/// It becomes a Gap only if the answer to some question depends on it.
struct Reason {
  Gap::Kind kind = Gap::UnseenCode;
  Site site;
  /// The cause, and the step that removes it.
  std::string message;
  /// More parsing may remove it: of what this function calls, or of the units that use this name.
  FunctionRef callee;
  NameHash name = 0;

  auto fields() { return std::tie(kind, site, message, callee, name); }
};
using ReasonId = Id<Reason>;

} // namespace cuconst
