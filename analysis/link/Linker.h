// Does what the linker and the loader do with a build's link commands.
#pragma once

#include "analysis/link/Groups.h"

namespace cuconst {

/// Fills `linkedInto`, `isInModule` and `isOpenToModules`.
void noteLinks(llvm::MutableArrayRef<LinkInput> inputs, llvm::ArrayRef<Link> links);

/// A plan for each executable, then for each shared library, and then for each module.
std::vector<ProgramPlan> linkPrograms(const Groups &groups, const LinkFacts &facts);

} // namespace cuconst
