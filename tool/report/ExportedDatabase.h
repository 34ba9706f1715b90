// Our translation of the project's commands, for clangd and clang-tidy.
#pragma once

#include "tool/project/Project.h"

namespace cuconst {

/// Also writes the stand-in headers that the commands use, into a folder beside the file.
llvm::Error exportDatabase(const Project &project, const std::string &path);

} // namespace cuconst
