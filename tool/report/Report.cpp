#include "tool/report/Report.h"

#include "analysis/evidence/Check.h"
#include "analysis/ir/SortUnique.h"
#include "tool/files/Files.h"
#include "tool/report/Suppressions.h"

namespace cuconst {

const char *nameOf(Severity severity) { return severity == Severity::Error ? "error" : "warning"; }

const char *nameOf(Status status) {
  return std::array{"analysed", "skipped", "partial", "failed"}[static_cast<size_t>(status)];
}

std::string FileStatus::reason() const {
  if (causes.empty())
    return "";
  return (causes[0].where ? placeText(causes[0].where) + ": " : "") + causes[0].message;
}

std::string withNotes(const Finding &finding, llvm::StringRef repository) {
  std::string message = printable(finding.message);
  for (const Note &note : llvm::ArrayRef(finding.notes).take_front(10))
    message += "\n" + printable(text("{0}:{1}: {2}", relativePath(note.where.file.name, repository),
                                     note.where.line, note.message));
  return message;
}

static auto subjectOf(const Finding &finding) {
  return std::tie(finding.where, finding.check, finding.symbol);
}

/// Keeps the gravest finding on each subject. A fix stays only if it suits all that led there.
static void dropRepeats(std::vector<Finding> &findings) {
  llvm::sort(findings, [](const Finding &a, const Finding &b) {
    const auto weight = [](const Finding &f) {
      return std::tuple(f.severity, f.ways.value_or(Ways()).max, f.ways);
    };
    return std::tuple(subjectOf(a), weight(b),
                      std::tie(a.message, a.notes, a.lanes, a.declaration)) <
           std::tuple(subjectOf(b), weight(a),
                      std::tie(b.message, b.notes, b.lanes, b.declaration));
  });
  std::map<std::pair<Location, std::string>, std::set<std::vector<Edit>>> fixes;
  for (const Finding &finding : findings)
    fixes[{finding.where, finding.ways ? finding.symbol : ""}].insert(finding.fix);
  for (Finding &finding : findings)
    if (fixes[{finding.where, finding.ways ? finding.symbol : ""}].size() > 1)
      finding.fix.clear();
  findings.erase(
      llvm::unique(findings,
                   [](const Finding &a, const Finding &b) { return subjectOf(a) == subjectOf(b); }),
      findings.end());
}

static void addFingerprints(Report &report) {
  std::map<std::string, unsigned> seen;
  for (Reported &finding : report.findings) {
    for (const char c : printable(
             report.sources[finding.where.file].line(finding.where.line).split("//").first.rtrim()))
      if (!llvm::isSpace(c))
        finding.code += c;
    const std::string subject = llvm::join_items(
        "\n", finding.check, relativePath(finding.where.file.name, report.repository),
        finding.symbol, finding.code);
    finding.fingerprint = digestOf(subject + "\n" + std::to_string(++seen[subject]));
  }
}

Report makeReport(const Project &project, const Settings &settings, const Analysis &analysis) {
  Report report;
  report.repository = findUpward(currentFolder(), ".git").value_or(currentFolder());
  // A source that was asked about brings its headers with it.
  std::set<llvm::StringRef> asked;
  for (auto [input, unit] : llvm::zip(project.inputs, analysis.units)) {
    if (!input.isSelected || !isInShard(input, project, settings))
      continue;
    report.files.push_back({input.command.build.file, unit.status, unit.causes});
    if (project.selects(input.file()) && !input.isExcluded)
      asked.insert(input.survey.files.begin(), input.survey.files.end());
  }
  sortUnique(report.files);
  const auto isAsked = [&](const Location &where) {
    return project.selects(where.file.name) || asked.contains(where.file.name);
  };

  std::vector<Finding> findings = analysis.findings;
  dropRepeats(findings);
  Suppressions suppressions(report.sources);
  for (Finding &finding : findings) {
    const bool isShown =
        !settings.excluded.contains(finding.where.file.name) &&
        (isAsked(finding.where) || llvm::any_of(finding.notes, [&](const Note &note) {
           return project.selects(note.where.file.name);
         }));
    if (const auto chosen = settings.severities.find(finding.check);
        chosen != settings.severities.end())
      finding.severity = chosen->second;
    if (suppressions.cover(finding))
      report.suppressed += isShown;
    else if (isShown)
      report.findings.push_back({std::move(finding)});
  }
  if (settings.reportsUnusedSuppressions && !settings.shards) {
    // Where a unit has gaps, a finding may be missing that the comment is there for.
    for (const auto &[input, unit] : llvm::zip(project.inputs, analysis.units))
      for (const llvm::StringRef file : unit.status >= Status::Partial || input.isExcluded
                                            ? input.survey.files
                                            : std::vector<llvm::StringRef>())
        asked.erase(file);
    for (const llvm::StringRef file : asked)
      if (!settings.excluded.contains(file))
        for (Finding &finding : suppressions.unusedIn({file.str()}, settings.checks))
          report.findings.push_back({std::move(finding)});
    llvm::stable_sort(report.findings,
                      [](const Finding &a, const Finding &b) { return a.where < b.where; });
  }
  report.remarks = std::move(suppressions.problems);
  addFingerprints(report);
  if (settings.showsMap || settings.format == Format::Html) {
    report.map = analysis.map;
    llvm::erase_if(*report.map, [&](const MappedSymbol &symbol) {
      return !isAsked(symbol.where) || settings.excluded.contains(symbol.where.file.name);
    });
    
  }
  return report;
}

} // namespace cuconst
