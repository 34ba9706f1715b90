// A check's manual page, from its own text, its lessons and their record.
#pragma once

#include "analysis/evidence/Check.h"

namespace cuconst {

/// Markdown that also reads well in a terminal.
std::string explain(const Check &check);

} // namespace cuconst
