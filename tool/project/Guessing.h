// Makes units of the sources that no database lists.
#pragma once

#include "tool/project/Completion.h"
#include "tool/project/Listing.h"

namespace cuconst {

/// `searched` are the files and folders to look in. Adds the units, and what was assumed of them.
llvm::Error addUnlistedUnits(llvm::ArrayRef<std::string> searched, bool namesOnlyFiles,
                             const Settings &settings, Completion &completion, Project &project);

} // namespace cuconst
