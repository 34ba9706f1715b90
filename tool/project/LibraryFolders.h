// Tells which of a unit's -I folders hold a large library, to read them as -isystem ones.
#pragma once

#include "tool/project/Project.h"

namespace cuconst {

class LibraryFolders {
public:
  explicit LibraryFolders(IncludeScanner &includeScanner) : includeScanner(includeScanner) {}

  /// Makes system folders of them, and include closures the unit again.
  void setApart(Input &input);
  /// True if the folder, as this unit sees it, is vendored or installed.
  bool isThirdParty(const std::string &folder, const Input &input);

private:
  /// The include folders that seem to hold somebody else's code.

  IncludeScanner &includeScanner;
  /// By the folder of a source.
  llvm::StringMap<std::string> repositories;
};

} // namespace cuconst
