// Guesses, from a project's files, what its build would tell us.
#pragma once

#include "tool/project/Installation.h"
#include "tool/project/Listing.h"
#include "tool/project/Survey.h"

namespace cuconst {



class SourceTree {
public:
  /// The tree is the repository that holds `start`, or else the current folder or `start` itself.
  SourceTree(const std::string &start, Listing &listing, Installation &installation);

  /// Adds the folders that hold the headers which the unit lacks, and returns its survey.
  Survey findHeaders(Command &command, Surveyor &surveyor);
  /// Off if the tree has build files for CUDA and none of them asks for relocatable device code.
  Rdc rdcByBuildFiles();
  llvm::ArrayRef<std::string> files();

  std::set<std::string> assumedFolders;

private:
  std::optional<std::string> folderWith(const Include &include, llvm::StringRef from, const Command &command);
  bool hidesStandardHeader(const std::string &folder, const Command &command);

  Listing &listing;
  Installation &installation;

  std::string root;
  llvm::ArrayRef<std::string> all;
  std::multimap<llvm::StringRef, llvm::StringRef> byName;
  std::optional<Rdc> rdc;
  llvm::StringMap<bool> isStandard;
};

} // namespace cuconst
