// Keeps the options that name an output from overwriting a source or an input of the run.
#pragma once

#include "tool/configuration/Settings.h"

namespace cuconst {

/// Compares the outputs with the inputs that have been read so far, so it is called again after
/// each step that reads more.
llvm::Error checkOutputs(const Settings &settings);

} // namespace cuconst
