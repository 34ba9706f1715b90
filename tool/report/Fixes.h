// Applies the findings' fixes, or shows or exports them.
#pragma once

#include "tool/report/Report.h"

namespace cuconst {

struct FixPlan {
  /// Sorted, and without overlaps. A fix is here whole or not at all.
  std::map<Path, std::vector<Edit>> edits;
  std::vector<const Finding *> findings;
  /// Why some fixes were declined.
  std::vector<std::string> remarks;
};

FixPlan planFixes(const Report &report, Surveyor &surveyor);
llvm::Error applyFixes(const FixPlan &plan, const Report &report);
void writeDiff(const FixPlan &plan, const Report &report, llvm::raw_ostream &out);
/// In the YAML of clang-apply-replacements.
llvm::Error exportFixes(const FixPlan &plan, const Report &report, llvm::StringRef path);
/// The text with sorted edits made, where the text begins at offset `start` of its file.
std::string edited(llvm::StringRef text, llvm::ArrayRef<Edit> edits, size_t start = 0);

} // namespace cuconst
