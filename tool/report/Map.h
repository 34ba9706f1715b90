// The selected symbols, the dearest first, and how much of the 64 KiB they take.
#pragma once

#include "analysis/driver/SymbolMap.h"
#include "analysis/findings/Question.h"
#include "analysis/ir/Gap.h"

namespace cuconst {

class Selection;
struct Result;

struct ReportedSymbol : MappedSymbol {
  /// Code that the linter did not see may upload or read it too.
  bool isUncertain = false;
  /// As the summary counts it.
  bool isChecked = true;
  /// In the order of `Question`. One whose checks are all off stays unknown.
  std::vector<Answer> answers;
  auto fields() {
    return std::tuple_cat(MappedSymbol::fields(), std::tie(isUncertain, isChecked, answers));
  }
};

/// The constant data of one unit, without the padding between its symbols.
struct UnitTotal {
  Path file;
  int64_t size = 0;
  /// It shares the 64 KiB with the other units of its program.
  bool isRelocatable = false;
};

struct Map {
  std::vector<ReportedSymbol> symbols;
  /// The fullest first.
  std::vector<UnitTotal> totals;
};

Map makeMap(const Result &result, const Selection &selection, llvm::ArrayRef<Gap> gaps,
            const std::set<std::string> &checks);

/// Orders costs by their upper bounds. One without a bound is the greatest.
inline std::pair<uint64_t, uint64_t> rankOf(Cost cost) {
  return {cost.max.value_or(UINT64_MAX), cost.min};
}

} // namespace cuconst
