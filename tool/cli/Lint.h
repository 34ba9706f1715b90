// One run of the linter, from paths to an exit status.
#pragma once

#include "tool/configuration/Settings.h"

namespace cuconst {

enum ExitStatus : uint8_t { NothingFound, FindingsMade, Trouble };

llvm::Expected<ExitStatus> lint(const Settings &settings);

} // namespace cuconst
