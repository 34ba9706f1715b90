#include "tool/workspace/Variants.h"

namespace cuconst {

/// How often one unit is parsed again.
static constexpr unsigned MaxVariants = 6;
/// Each variant has its whole program checked again. This many bytes of that program's sources
/// with symbols may be, in all.
static constexpr size_t MaxBytesCheckedAgain = 300'000;

static llvm::StringRef macroOf(llvm::StringRef flag) { return flag.drop_front(2).split('=').first; }

std::vector<std::string> flagsThatTouch(const Input &input, llvm::ArrayRef<std::string> variant) {
  std::vector<std::string> flags;
  for (const std::string &flag :
       input.command.build.isGuessed ? variant : llvm::ArrayRef<std::string>()) {
    const NameHash macro = nameHash(macroOf(flag));
    if (llvm::any_of(input.includeClosure.details, [&](const IncludeClosure::File &file) {
          return llvm::binary_search(file.lexicalIndex->tested, macro);
        }))
      flags.push_back(flag);
  }
  return flags;
}

namespace {

class Variants {
public:
  Variants(const Run &run, ProgramResults &outcomes, Coverage &coverage, Analysis &base)
      : run(run), outcomes(outcomes), coverage(coverage), base(base), parses(base.units.size()),
        repeats(base.programs.size()) {
    for (const Finding &finding : base.findings)
      reported.emplace(finding.check, finding.where, finding.symbol);
  }

  void tryAll() {
    for (const Coverage::Hidden &hidden : coverage.hiddenUses(base.map))
      if (std::optional<Analysis> other = tryFor(hidden))
        takeAll(*other, hidden);
    for (const Coverage::Hidden &hidden : coverage.hiddenCalls(base.calledWhereInactive))
      if (std::optional<Analysis> other = usesValue(hidden) ? std::nullopt : tryFor(hidden))
        takeOrder(*other, hidden);
  }

private:
  /// The value that we would make up for the macro goes into the code.
  static bool usesValue(const Coverage::Hidden &hidden) {
    return llvm::any_of(hidden.why.flagFix.list(), [&](const std::string &flag) {
      return llvm::is_contained(hidden.stretch.used(), nameHash(macroOf(flag)));
    });
  }

  /// What the user's own flags say of a macro stands.
  bool isOurChoice(size_t unit, llvm::ArrayRef<std::string> flags) const {
    const Command &command = run.project.inputs[unit].command;
    return command.triesVariants && !flags.empty() && parses[unit] < MaxVariants &&
           llvm::none_of(
               flags,
               [&](const std::string &flag) {
                 return llvm::any_of(
                     llvm::ArrayRef(command.macros).drop_front(command.assumedMacros),
                     [&](const std::string &given) { return macroOf(given) == macroOf(flag); });
               });
  }

  size_t bytesWithSymbols(size_t unit) const {
    size_t bytes = 0;
    for (const IncludeClosure::File &file : run.project.inputs[unit].includeClosure.details)
      if (base.units[unit].status != Status::Skipped &&
          (!file.include || file.lexicalIndex->namesSymbols))
        bytes += file.lexicalIndex->size;
    return bytes;
  }

  /// Counts a variant in which these units change, unless that would go past the limit.
  bool charge(const std::set<size_t> &changed) {
    std::vector<size_t> after = repeats;
    for (const auto &[bytes, units] : llvm::zip(after, base.programs)) {
      if (llvm::none_of(units, [&](size_t unit) { return changed.contains(unit); }))
        continue;
      for (const size_t unit : units)
        bytes += bytesWithSymbols(unit);
      if (bytes > MaxBytesCheckedAgain)
        return false;
    }
    repeats = std::move(after);
    for (const size_t unit : changed)
      ++parses[unit];
    return true;
  }

  std::optional<Analysis> tryFor(const Coverage::Hidden &hidden) {
    const std::vector<std::string> flags = hidden.why.flagFix.list();
    if (coverage.wasRead(hidden.stretch) || !isOurChoice(hidden.unit, flags) ||
        !tried.insert(flags).second)
      return std::nullopt;
    Run variant = run;
    variant.variant = flags;
    variant.recordings = {};
    Analysis other{base.units};
    std::set<size_t> changed;
    for (const auto &[index, input] : llvm::enumerate(run.project.inputs))
      if (base.units[index].interface && !flagsThatTouch(input, flags).empty())
        changed.insert(index);
    if (!charge(changed))
      return std::nullopt;
    parseUnits(variant, changed, other);
    const auto cannotBeBuilt = [&](size_t unit) {
      return other.units[unit].isRefused && !base.units[unit].isRefused;
    };
    if (llvm::any_of(changed, cannotBeBuilt))
      return std::nullopt;
    analysePrograms(variant, outcomes, other);
    return other;
  }

  void takeFindings(Analysis &other, const Coverage::Hidden &hidden) {
    for (Finding &finding : other.findings)
      if (reported.emplace(finding.check, finding.where, finding.symbol).second) {
        // No build is known to define the macro.
        finding.warning().fix.clear();
        finding.notes.push_back(
            {finding.where, "in a build with " + llvm::join(hidden.why.flagFix.list(), " ")});
        base.findings.push_back(std::move(finding));
      }
  }

  void takeAll(Analysis &other, const Coverage::Hidden &hidden) {
    coverage.addReadings(other.units);
    // The macro may select a back end that the library's callers never see.
    std::erase_if(other.findings, std::mem_fn(&Finding::restsOnCallers));
    takeFindings(other, hidden);
    llvm::append_range(base.gaps, other.gaps);
    llvm::append_range(base.map, other.map);
  }

  /// Callers bring the order. Their sizes may hang on other macros of that build.
  void takeOrder(Analysis &other, const Coverage::Hidden &hidden) {
    std::erase_if(other.findings, [](const Finding &finding) {
      return finding.check != "upload-order" && finding.check != "never-uploaded" &&
             finding.check != "upload-race";
    });
    takeFindings(other, hidden);
  }

  const Run &run;
  ProgramResults &outcomes;
  Coverage &coverage;
  Analysis &base;
  /// How many variants each unit has had, and how many bytes of each program were checked again.
  std::vector<unsigned> parses;
  std::vector<size_t> repeats;
  std::set<std::vector<std::string>> tried;
  std::set<std::tuple<std::string, Location, std::string>> reported;
};

} // namespace

void tryVariants(const Run &run, ProgramResults &outcomes, Coverage &coverage, Analysis &analysis) {
  Variants(run, outcomes, coverage, analysis).tryAll();
}

} // namespace cuconst
