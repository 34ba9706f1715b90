#include "tool/report/Map.h"

#include "tool/report/Selection.h"

namespace cuconst {

static void putDearestFirst(std::vector<ReportedSymbol> &symbols) {
  for (MappedSymbol &symbol : symbols)
    llvm::stable_sort(symbol.reads, [](const MappedRead &a, const MappedRead &b) {
      return rankOf(a.cost) > rankOf(b.cost);
    });
  const auto worst = [](const MappedSymbol &symbol) {
    return rankOf(symbol.reads.empty() ? Cost() : symbol.reads.front().cost);
  };
  llvm::stable_sort(
      symbols, [&](const MappedSymbol &a, const MappedSymbol &b) { return worst(a) > worst(b); });
}

/// A symbol that was not selected takes its space all the same.
static std::vector<UnitTotal> totalsOf(const Result &result) {
  std::map<Path, int64_t> sizes;
  for (const MappedSymbol &symbol : result.analysis.map)
    for (const Path &unit : symbol.copies)
      sizes[unit] += symbol.size;
  std::vector<UnitTotal> totals;
  for (const Input &input : result.project.inputs)
    if (const auto entry = sizes.extract(input.command.build.file); entry && input.isSelected)
      totals.push_back({entry.key(), entry.mapped(), input.command.build.rdc == Rdc::On});
  llvm::stable_sort(totals, [](const UnitTotal &a, const UnitTotal &b) { return a.size > b.size; });
  return totals;
}

Map makeMap(const Result &result, const Selection &selection, llvm::ArrayRef<Gap> gaps) {
  std::set<Location> doubted;
  for (const Gap &gap : gaps)
    for (const Gap::Subject &symbol : gap.symbols)
      doubted.insert(symbol.declaration);
  std::set<Path> partial;
  for (const auto &[input, unit] : llvm::zip(result.project.inputs, result.analysis.units))
    if (unit.status >= Status::Partial)
      partial.insert(input.command.build.file);

  Map map{.totals = totalsOf(result)};
  for (const MappedSymbol &symbol : result.analysis.map) {
    const bool isInPartialUnit =
        llvm::any_of(symbol.copies, [&](const Path &unit) { return partial.contains(unit); });
    const bool hasGap = doubted.contains(symbol.where);
    if (selection.has(symbol.where.file))
      map.symbols.push_back({symbol, isInPartialUnit || hasGap, !hasGap});
  }
  putDearestFirst(map.symbols);
  return map;
}

} // namespace cuconst
