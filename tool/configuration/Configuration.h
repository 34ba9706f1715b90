// Reads .cuconst-lint.yaml.
#pragma once

#include "tool/configuration/Settings.h"

namespace cuconst {

inline constexpr llvm::StringLiteral ConfigurationName = ".cuconst-lint.yaml";

/// Without a `file`, takes the nearest one above the first path or the current folder, if any.
llvm::Error configure(llvm::StringRef file, Settings &settings);

} // namespace cuconst
