// Finds the project's own headers behind -isystem, as `target_include_directories(SYSTEM)` puts
// them. Taking them for a library's would cut the calls between the project's files.
#pragma once

#include "tool/project/Project.h"

namespace cuconst {

/// A folder is such if it lies in the project and its headers name a function that a unit defines.
/// Moves those behind -I, include closures their units again, and fills `project.systemHeaders`.
void readOwnSystemFolders(Project &project);

} // namespace cuconst
