#include "tool/report/Map.h"

#include "checks/CheckList.h"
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

/// Each symbol's answers where they differ from `holds`. A finding comes before a gap.
static std::map<Location, std::map<Question, Answer>> otherAnswers(llvm::ArrayRef<Finding> findings,
                                                                   llvm::ArrayRef<Gap> gaps) {
  std::map<Location, std::map<Question, Answer>> answers;
  for (const Gap &gap : gaps)
    for (const Gap::Subject &symbol : gap.symbols)
      for (const Check *check : allChecks())
        if (gap.checks.empty() || llvm::is_contained(gap.checks, check->name))
          answers[symbol.declaration][check->question] = Answer::Unknown;
  for (const Finding &finding : findings)
    answers[finding.declaration][findCheck(finding.check)->question] = Answer::Fault;
  return answers;
}

Map makeMap(const Result &result, const Selection &selection, llvm::ArrayRef<Gap> gaps,
            const std::set<std::string> &checks) {
  std::set<Location> withGaps;
  for (const Gap &gap : gaps)
    for (const Gap::Subject &symbol : gap.symbols)
      withGaps.insert(symbol.declaration);
  std::vector<Answer> asked(QuestionNames.size(), Answer::Unknown);
  for (const std::string &check : checks)
    asked[static_cast<size_t>(findCheck(check)->question)] = Answer::Holds;
  auto answers = otherAnswers(result.analysis.findings, gaps);
  std::set<Path> partial;
  for (const auto &[input, unit] : llvm::zip(result.project.inputs, result.analysis.units))
    if (unit.status >= Status::Partial)
      partial.insert(input.command.build.file);

  Map map{.totals = totalsOf(result)};
  for (const MappedSymbol &symbol : result.analysis.map) {
    const bool isInPartialUnit =
        llvm::any_of(symbol.copies, [&](const Path &unit) { return partial.contains(unit); });
    const bool hasGap = withGaps.contains(symbol.where);
    if (!selection.has(symbol.where.file))
      continue;
    map.symbols.push_back({symbol, isInPartialUnit || hasGap, !hasGap, asked});
    for (const auto &[question, answer] : answers[symbol.where])
      map.symbols.back().answers[static_cast<size_t>(question)] = answer;
  }
  putDearestFirst(map.symbols);
  return map;
}

} // namespace cuconst
