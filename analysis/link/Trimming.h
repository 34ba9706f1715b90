// Makes a module small enough to keep for every unit of a large program.
#pragma once

#include "analysis/ir/Code.h"

namespace cuconst {

/// Drops the code that no host run will enter, and the places, types and strings that only it used.
void keepHostCode(Module &module);

} // namespace cuconst
