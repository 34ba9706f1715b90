#include "tool/report/Report.h"

#include "analysis/findings/Check.h"
#include "analysis/ir/SortUnique.h"
#include "tool/files/Files.h"
#include "tool/report/Selection.h"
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

std::string describeCoverage(const SymbolCount &coverage) {
  return text("{0} of {1} fully checked", coverage.checked,
              counted(coverage.symbols, "constant symbol"));
}

llvm::ArrayRef<ReportedGap> Report::listedGaps() const {
  if (settings.listsGaps || settings.failsOnGaps)
    return gaps;
  return {};
}

size_t Report::count(Severity severity) const {
  return llvm::count_if(findings, [&](const Finding &each) { return each.severity == severity; });
}

size_t Report::count(Status status) const {
  return llvm::count_if(files, [&](const FileStatus &file) { return file.status == status; });
}

static auto subjectOf(const Finding &finding) {
  return std::tie(finding.where, finding.check, finding.symbol, finding.mistake);
}

/// Keeps the gravest finding on each subject. A fix stays only if it suits all that led there.
static void dropRepeats(std::vector<Finding> &findings) {
  llvm::sort(findings, [](const Finding &a, const Finding &b) {
    const auto weight = [](const Finding &f) {
      return std::tuple(f.severity, rankOf(f.cost.value_or(Cost())), f.ways.value_or(Ways()).max,
                        f.ways);
    };
    return std::tuple(subjectOf(a), a.isObserved, weight(b),
                      std::tie(a.message, a.notes, a.lanes, a.declaration)) <
           std::tuple(subjectOf(b), b.isObserved, weight(a),
                      std::tie(b.message, b.notes, b.lanes, b.declaration));
  });
  std::vector<Finding> kept;
  for (Finding &finding : findings) {
    if (kept.empty() || subjectOf(kept.back()) != subjectOf(finding)) {
      kept.push_back(std::move(finding));
      continue;
    }
    llvm::append_range(kept.back().rootCauses, finding.rootCauses);
    llvm::append_range(kept.back().explains, finding.explains);
    llvm::append_range(kept.back().programs, finding.programs);
    if (kept.back().fix != finding.fix && !finding.isObserved)
      kept.back().fix.clear();
    kept.back().isObserved |= finding.isObserved;
  }
  findings = std::move(kept);
}

static void addFingerprints(Report &report) {
  std::map<std::string, unsigned> seen;
  const auto fingerprintOf = [&](llvm::StringRef check, const Path &file, llvm::StringRef symbol,
                                 llvm::StringRef code) {
    const std::string subject =
        llvm::join_items("\n", check, relativePath(file.name, report.repository), symbol, code);
    return digestOf(subject + "\n" + std::to_string(++seen[subject]));
  };
  for (Reported &finding : report.findings) {
    finding.code = codeOf(report.sources[finding.where.file].line(finding.where.line));
    finding.fingerprint =
        fingerprintOf(finding.check, finding.where.file, finding.symbol, finding.code);
  }
  for (ReportedGap &gap : report.gaps)
    gap.fingerprint = fingerprintOf(nameOf(gap.kind), gap.where.file, describeLoss(gap), "");
}

static void addFindings(std::vector<Finding> findings, const Selection &selection,
                        Suppressions &suppressions, Report &report) {
  const std::map<std::string, Severity> &severities = report.settings.severities;
  dropRepeats(findings);
  for (Finding &finding : findings) {
    if (const auto chosen = severities.find(finding.check); chosen != severities.end())
      finding.severity = chosen->second;
    if (finding.isObserved)
      finding.note(finding.where, "observed in this run");
    sortUnique(finding.programs);
    if (!finding.programs.empty())
      finding.note(finding.where, "found in " + someOf(finding.programs, MaxNamesInLine));
    const bool isShown = selection.shows(finding);
    if (suppressions.cover(finding))
      report.suppressed += isShown;
    else if (isShown)
      report.findings.push_back({std::move(finding)});
  }
}

static void addUnusedSuppressions(const Selection &selection, Suppressions &suppressions,
                                  Report &report) {
  for (const std::string &file : selection.wholeFiles)
    for (Finding &finding : suppressions.unusedIn({file}, report.settings.checks))
      report.findings.push_back({std::move(finding)});
  llvm::stable_sort(report.findings,
                    [](const Finding &a, const Finding &b) { return a.where < b.where; });
}

static SymbolCount coverageOf(llvm::ArrayRef<Gap::Subject> spelled, llvm::ArrayRef<Gap> gaps,
                              const Selection &selection) {
  SymbolCount coverage;
  std::set<Gap::Subject> unchecked;
  for (const Gap &gap : gaps)
    for (const Gap::Subject &symbol : gap.symbols) {
      unchecked.insert(symbol);
      coverage.withGaps.insert(symbol.name);
    }
  std::set<Gap::Subject> symbols = unchecked;
  for (const Gap::Subject &symbol : spelled)
    if (selection.has(symbol.declaration.file))
      symbols.insert(symbol);
  coverage.symbols = symbols.size();
  coverage.checked = symbols.size() - unchecked.size();
  return coverage;
}

Report makeReport(const Workspace &workspace, const Result &result) {
  const Settings &settings = workspace.settings;
  const auto &[project, analysis] = result;
  Report report(settings, Sources([&](llvm::StringRef file) { return workspace.read(file); }));
  report.repository = findUpward(currentFolder(), ".git").value_or(currentFolder());
  for (const auto &[input, unit] : llvm::zip(project.inputs, analysis.units))
    if (input.isSelected && isInShard(input, project, settings))
      report.files.push_back({input.command.build.file, unit.status, unit.causes});
  sortUnique(report.files);

  const Selection selection(result, settings);
  Suppressions suppressions(report.sources);
  addFindings(analysis.findings, selection, suppressions, report);
  const std::vector<Gap> gaps = selectGaps(analysis.gaps, selection, settings.checks);
  report.coverage = coverageOf(analysis.symbols, gaps, selection);
  for (const Gap &gap : gaps)
    if (suppressions.cover(gap))
      ++report.acceptedGaps;
    else
      report.gaps.push_back({gap});
  if (settings.reportsUnusedSuppressions && !settings.shards)
    addUnusedSuppressions(selection, suppressions, report);
  report.remarks = std::move(suppressions.problems);
  addFingerprints(report);
  if (settings.showsMap || settings.format == Format::Html)
    report.map = makeMap(result, selection, gaps, settings.checks);
  return report;
}

} // namespace cuconst
