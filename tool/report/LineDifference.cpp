#include "tool/report/LineDifference.h"

#include "llvm/ADT/STLExtras.h"

namespace cuconst {

static constexpr size_t ContextLines = 2;

std::string lineDifference(llvm::ArrayRef<llvm::StringRef> before,
                           llvm::ArrayRef<llvm::StringRef> after) {
  // common[i][j] is the length of the longest common subsequence of the lines from i and j on.
  std::vector common(before.size() + 1, std::vector<size_t>(after.size() + 1));
  for (size_t i = before.size(); i-- > 0;)
    for (size_t j = after.size(); j-- > 0;)
      common[i][j] = before[i] == after[j] ? common[i + 1][j + 1] + 1
                                           : std::max(common[i + 1][j], common[i][j + 1]);
  std::vector<std::string> lines;
  for (size_t i = 0, j = 0; i < before.size() || j < after.size();)
    if (i < before.size() && j < after.size() && before[i] == after[j]) {
      lines.push_back(" " + before[i++].str());
      ++j;
    } else if (j == after.size() || (i < before.size() && common[i + 1][j] >= common[i][j + 1])) {
      lines.push_back("-" + before[i++].str());
    } else {
      lines.push_back("+" + after[j++].str());
    }

  std::string shown;
  size_t next = 0;
  for (const auto &[index, line] : llvm::enumerate(lines)) {
    const auto nearby = llvm::ArrayRef(lines)
                            .take_front(index + ContextLines + 1)
                            .drop_front(index - std::min(index, ContextLines));
    if (llvm::all_of(nearby, [](const std::string &each) { return each.front() == ' '; }))
      continue;
    shown += (index > next && !shown.empty() ? " ...\n" : "") + line + "\n";
    next = index + 1;
  }
  return shown;
}

} // namespace cuconst
