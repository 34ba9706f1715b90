// Applies the findings' fixes, or shows or exports them.
#pragma once

#include "tool/report/Report.h"
#include "tool/workspace/FixTrial.h"

namespace cuconst {

llvm::Error applyFixes(const FixPlan &plan);
void writeDiff(const FixPlan &plan, llvm::raw_ostream &out);
/// In the YAML of clang-apply-replacements.
llvm::Error exportFixes(const FixPlan &plan, const Report &report, llvm::StringRef path);

} // namespace cuconst
