// Guesses, from a project's files, what its build would tell us.
#pragma once

#include "tool/input/Survey.h"

namespace cuconst {

/// Every file under a folder, sorted, without hidden folders and CMake's own.
const std::vector<std::string> &filesUnder(llvm::StringRef folder);

class SourceTree {
public:
  /// The tree is the repository that holds `start`, or else the current folder or `start` itself.
  explicit SourceTree(const std::string &start);

  /// Adds the folders that hold the headers which the unit lacks, and returns its survey.
  Survey findHeaders(Command &command, Surveyor &surveyor);
  /// Off if the tree has build files for CUDA and none of them asks for relocatable device code.
  Rdc rdcByBuildFiles();
  llvm::ArrayRef<std::string> files();

  std::set<std::string> assumedFolders;

private:
  std::optional<std::string> folderWith(const Include &include, llvm::StringRef from,
                                        const Toolkit &toolkit);
  bool hidesStandardHeader(const std::string &folder, const Toolkit &toolkit);

  std::string root;
  llvm::ArrayRef<std::string> all;
  std::multimap<llvm::StringRef, llvm::StringRef> byName;
  std::optional<Rdc> rdc;
  llvm::StringMap<bool> isStandard;
};

} // namespace cuconst
