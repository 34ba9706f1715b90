#include "tool/report/BaselineMatch.h"

#include "tool/files/Files.h"
#include "tool/report/Selection.h"

#include "llvm/Support/FileSystem.h"

namespace cuconst {
namespace {

using Entry = Baseline::Entry;

/// Without what a formatter adds or moves: continuations, braces, and the quotes of a split string.
std::string essenceOf(std::string code) {
  llvm::erase_if(code, [](char c) { return llvm::StringRef("\\{}\"").contains(c); });
  return code;
}

/// A file's code as one string, in which it no longer shows where the lines break. An entry made
/// from the line
///     if (ready) cudaMemcpyToSymbol(&c, v, 4);
/// has the code `if(ready)cudaMemcpyToSymbol(&c,v,4);`. After a formatter has spread that over
/// three lines, the string still has this code, and it still runs through the finding at `&`.
class TokenStream {
public:
  explicit TokenStream(const Source &source) : source(source) {
    for (unsigned line = 1; line <= source.lineCount(); ++line) {
      starts.push_back(code.size());
      code += essenceOf(codeOf(source.line(line)));
    }
  }

  size_t offsetOf(const Location &where) const {
    if (where.line > starts.size())
      return code.size();
    return starts[where.line - 1] +
           essenceOf(codeOf(source.line(where.line).take_front(where.column - 1))).size();
  }
  bool has(llvm::StringRef essence) const { return llvm::StringRef(code).contains(essence); }
  bool hasThrough(llvm::StringRef essence, size_t offset) const {
    const size_t first = offset + 1 - std::min(offset + 1, essence.size());
    return llvm::StringRef(code).slice(first, offset + essence.size()).contains(essence);
  }

private:
  const Source &source;
  std::string code;
  std::vector<size_t> starts;
};

/// A finding, or one symbol of a gap.
struct Claim {
  Entry entry;
  Location where;
  bool isAccepted = false;
};

class Matcher {
public:
  Matcher(const Result &result, Report &report)
      : start(startOfPaths(report.settings.baseline, result.project)), project(result.project),
        selection(result, report.settings), report(report) {}

  /// Each entry goes first to the claims that equal it, then to those in its file that were
  /// formatted anew, and last, if its file is gone, to those in any other.
  void match(Baseline::Counts &counts, std::vector<Claim> &claims) {
    for (Claim &claim : claims)
      if (const auto found = counts.find(claim.entry); found != counts.end() && found->second > 0) {
        --found->second;
        claim.isAccepted = true;
      }
    std::map<Entry, Spares> spares;
    for (auto &[entry, count] : counts)
      if (count > 0)
        spares[{exists(entry) ? entry.file : "", entry.check, entry.symbol}].push_back(
            {essenceOf(entry.code), &count});
    for (const bool isRenamed : {false, true})
      for (Claim &claim : claims) {
        const auto &[file, check, symbol, code] = claim.entry;
        const auto found = spares.find({isRenamed ? "" : file, check, symbol});
        if (!claim.isAccepted && found != spares.end())
          claim.isAccepted = takeOne(found->second, claim.where);
      }
  }

  void reportLeftovers(const Baseline::Counts &counts) {
    for (const auto &[entry, count] : counts)
      if (count > 0 && isStale(entry))
        report.stale.push_back({pathOf(entry), entry.check, entry.symbol, entry.code, count});
  }

  const std::string start;

private:
  struct Spare {
    std::string essence;
    int64_t *count = nullptr;
  };
  using Spares = std::deque<Spare>;

  Path pathOf(const Entry &entry) const { return {joinPath(start, entry.file)}; }
  bool exists(const Entry &entry) const { return llvm::sys::fs::exists(pathOf(entry).name); }
  const TokenStream &streamOf(const Path &file) {
    return streams.try_emplace(file, report.sources[file]).first->second;
  }

  bool takeOne(Spares &spares, const Location &where) {
    const TokenStream &stream = streamOf(where.file);
    const size_t offset = stream.offsetOf(where);
    const auto found = llvm::find_if(
        spares, [&](const Spare &spare) { return stream.hasThrough(spare.essence, offset); });
    if (found == spares.end())
      return false;
    if (--*found->count == 0)
      spares.erase(found);
    return true;
  }

  /// A run over part of the project, or with fewer checks, cannot tell this of every entry.
  bool isStale(const Entry &entry) {
    const Path file = pathOf(entry);
    const Settings &settings = report.settings;
    if (!exists(entry))
      return settings.paths.empty() || isUnderAny(file.name, settings.paths);
    if (!selection.wholeFiles.contains(file.name))
      return false;
    const bool isGap =
        llvm::any_of(GapKinds, [&](const GapKind &kind) { return kind.name == entry.check; });
    const bool wasLookedFor = isGap ? llvm::includes(settings.checks, defaultChecks)
                                    : settings.checks.contains(entry.check) &&
                                          !report.coverage.withGaps.contains(entry.symbol);
    return (project.linking.isComplete && wasLookedFor) ||
           !streamOf(file).has(essenceOf(entry.code));
  }

  const Project &project;
  const Selection selection;
  const std::set<std::string> defaultChecks = Settings().checks;
  Report &report;
  std::map<Path, TokenStream> streams;
};

void acceptFindings(Matcher &matcher, Baseline::Counts &counts, Report &report) {
  std::vector<Claim> claims;
  for (const Reported &finding : report.findings)
    claims.push_back({entryOf(finding, matcher.start), finding.where});
  matcher.match(counts, claims);
  std::vector<Reported> fresh;
  for (auto [finding, claim] : llvm::zip(report.findings, claims))
    if (claim.isAccepted)
      ++report.inBaseline;
    else
      fresh.push_back(std::move(finding));
  report.findings = std::move(fresh);
}

void acceptGaps(Matcher &matcher, Baseline::Counts &counts, Report &report) {
  std::vector<Claim> claims;
  std::vector<size_t> owners;
  for (const auto &[index, gap] : llvm::enumerate(report.gaps))
    for (Entry &entry : entriesOf(gap, matcher.start)) {
      claims.push_back({std::move(entry), gap.where});
      owners.push_back(index);
    }
  matcher.match(counts, claims);
  std::set<size_t> open;
  for (const auto &[claim, owner] : llvm::zip(claims, owners))
    if (!claim.isAccepted)
      open.insert(owner);
  std::vector<ReportedGap> fresh;
  for (const size_t index : open)
    fresh.push_back(std::move(report.gaps[index]));
  report.acceptedGaps += report.gaps.size() - fresh.size();
  report.gaps = std::move(fresh);
}

} // namespace

void applyBaseline(Baseline baseline, const Result &result, Report &report) {
  if (report.settings.baseline.empty() || report.settings.shards)
    return;
  Matcher matcher(result, report);
  acceptFindings(matcher, baseline.findings, report);
  acceptGaps(matcher, baseline.gaps, report);
  if (!report.settings.newBaseline.empty())
    return;
  matcher.reportLeftovers(baseline.findings);
  matcher.reportLeftovers(baseline.gaps);
}

} // namespace cuconst
