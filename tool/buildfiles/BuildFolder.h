// Reads what a configured build folder holds beside its compilation database.
#pragma once

#include "tool/buildfiles/Database.h"
#include "tool/buildfiles/LinkCommand.h"
#include "tool/commands/Command.h"

namespace cuconst {

/// The database may be a copy, as editors want one beside the sources.
std::string buildFolderOf(const std::string &database, llvm::ArrayRef<DatabaseEntry> entries);

/// The link commands in build.ninja, or else in the link.txt and dlink.txt of CMake's Makefiles.
/// Fails if CMake or Meson made the database, and these are missing, damaged or do not match its
/// compile commands.
llvm::Expected<std::vector<LinkCommand>> readLinkFiles(const std::string &folder,
                                                       llvm::ArrayRef<const Command *> compiled);

/// The nvcc commands that FindCUDA keeps in scripts of its own, and leaves out of the database.
std::vector<DatabaseEntry> readFindCudaCommands(const std::string &folder);

/// Replaces paths by indices, and leaves out the files that nothing here makes.
std::vector<Link> resolveLinks(llvm::ArrayRef<LinkCommand> commands,
                               llvm::ArrayRef<const Command *> units);

} // namespace cuconst
