// Where no build says which macros it sets, also reads the constant memory that an #if hides.
#pragma once

#include "tool/workspace/Coverage.h"
#include "tool/workspace/Programs.h"

namespace cuconst {

/// Those of a variant's flags that could change what a guessed unit says.
std::vector<std::string> flagsThatTouch(const Input &input, llvm::ArrayRef<std::string> variant);

/// Analyses the project again with the flags that turn on each such stretch. All units get the same
/// flags, as they would from a build. Adds the findings that are new, with a note on the flags.
void tryVariants(const Run &run, ProgramResults &outcomes, Coverage &coverage, Analysis &analysis);

} // namespace cuconst
