// Makes units of the sources that no database lists, with commands that the tree suggests.
#pragma once

#include "tool/project/Completion.h"

namespace cuconst {

struct Search {
  /// The files and folders in which to look for sources.
  std::vector<std::string> paths;
  /// Those in which to look for constant memory that no unit reads.
  std::vector<std::string> scanned;
  bool namesOnlyFiles = false;
};

/// Also adds the units that are compiled at run time, and fills `unreadFiles`.
llvm::Error addUnlistedUnits(const Search &search, const Settings &settings, Completion &completion,
                             Project &project);

} // namespace cuconst
