// Tries fixes in memory, so that only those that fix and do no harm reach the user's files.
#pragma once

#include "tool/workspace/Workspace.h"

namespace cuconst {

/// The text with sorted edits made, where the text begins at offset `start` of its file.
std::string edited(llvm::StringRef text, llvm::ArrayRef<Edit> edits, size_t start = 0);

struct FixPlan {
  /// Sorted, and without overlaps. A fix is here whole or not at all.
  std::map<Path, std::vector<Edit>> edits;
  /// The text of those files, as it was analysed.
  std::map<Path, std::string> originals;
  /// The findings whose fixes passed.
  std::vector<const Finding *> findings;
  /// Why each of the others was dropped.
  std::vector<std::string> remarks;
};

/// `findings` are those that the user is shown, and `before` is the result that they came from.
FixPlan tryFixes(Workspace &workspace, const Result &before,
                 llvm::ArrayRef<const Finding *> findings);

} // namespace cuconst
