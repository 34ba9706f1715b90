#include "tool/report/Gaps.h"

#include "analysis/ir/SortUnique.h"
#include "analysis/ir/Text.h"
#include "tool/report/Selection.h"

namespace cuconst {

/// Returns whether anything is left of it.
static bool narrow(Gap &gap, const Selection &selection, const std::set<std::string> &checks) {
  const bool namesChecks = !gap.checks.empty();
  llvm::erase_if(gap.checks, [&](const std::string &check) { return !checks.contains(check); });
  if (namesChecks && gap.checks.empty())
    return false;
  if (selection.has(gap.where.file))
    return true;
  llvm::erase_if(gap.symbols, [&](const Gap::Subject &symbol) {
    return !selection.has(symbol.declaration.file);
  });
  return !gap.symbols.empty();
}

std::vector<Gap> selectGaps(std::vector<Gap> gaps, const Selection &selection,
                            const std::set<std::string> &checks) {
  std::map<std::tuple<Location, Gap::Kind, std::string>, Gap> merged;
  for (Gap &gap : gaps) {
    // A gap on a whole file stands at its top.
    gap.where.line = std::max(gap.where.line, 1U);
    gap.where.column = std::max(gap.where.column, 1U);
    if (!narrow(gap, selection, checks))
      continue;
    Gap &whole = merged.try_emplace({gap.where, gap.kind, gap.message}, gap).first->second;
    llvm::append_range(whole.symbols, gap.symbols);
    if (gap.checks.empty() || whole.checks.empty())
      whole.checks.clear();
    else
      llvm::append_range(whole.checks, gap.checks);
  }
  gaps.clear();
  for (Gap &gap : llvm::make_second_range(merged)) {
    sortUnique(gap.symbols);
    sortUnique(gap.checks);
    gaps.push_back(std::move(gap));
  }
  return gaps;
}

/// "a, b and c", or "a, b, c, d, e and 3 more"
static std::string inWords(std::vector<std::string> items) {
  constexpr size_t MaxItems = 6;
  if (items.size() > MaxItems) {
    items[MaxItems - 1] = text("{0} more", items.size() - MaxItems + 1);
    items.resize(MaxItems);
  }
  if (items.size() == 1)
    return items.front();
  return llvm::join(llvm::drop_end(items), ", ") + " and " + items.back();
}

std::string describeLoss(const Gap &gap) {
  std::vector<std::string> names;
  for (const Gap::Subject &symbol : gap.symbols)
    names.push_back("'" + symbol.name + "'");
  sortUnique(names);
  const std::string subject =
      names.empty() ? "this code is" : inWords(names) + (names.size() == 1 ? " is" : " are");
  return subject +
         (gap.checks.empty() ? " not fully checked" : " not checked for " + inWords(gap.checks));
}

std::string describeGap(const Gap &gap) { return gap.message + " (" + describeLoss(gap) + ")"; }

} // namespace cuconst
