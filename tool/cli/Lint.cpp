#include "tool/cli/Lint.h"

#include "analysis/findings/Check.h"
#include "tool/cli/Messages.h"
#include "tool/cli/Outputs.h"
#include "tool/files/Files.h"
#include "tool/files/Writing.h"
#include "tool/report/BaselineMatch.h"
#include "tool/report/ExportedDatabase.h"
#include "tool/report/Fixes.h"
#include "tool/report/Merging.h"
#include "tool/run/Execution.h"

#include "llvm/Support/FileSystem.h"

#include <unistd.h>

namespace cuconst {

static llvm::Error writeReport(const Report &report, const Settings &settings) {
  static constexpr std::array Writers{writeText,   writeJson,   writeSarif,
                                      writeGitHub, writeGitLab, writeHtml};
  const auto write = Writers[static_cast<size_t>(settings.format)];
  if (!settings.showsDiff && !isOpenAs(settings.output, STDOUT_FILENO))
    (settings.output.empty() ? write : writeText)(report, llvm::outs());
  if (settings.output.empty())
    return llvm::Error::success();
  std::string contents;
  llvm::raw_string_ostream out(contents);
  write(report, out);
  return writeFile(settings.output, contents);
}

/// Takes the fixes that fail their trial out of the report.
static FixPlan planFixes(Workspace &workspace, const Result &result, Report &report) {
  std::vector<const Finding *> shown;
  for (const Finding &finding : report.findings)
    shown.push_back(&finding);
  FixPlan plan = tryFixes(workspace, result, shown);
  const std::set<const Finding *> passed(plan.findings.begin(), plan.findings.end());
  for (Finding &finding : report.findings)
    if (!passed.contains(&finding))
      finding.fix.clear();
  return plan;
}

static llvm::Error deliverFixes(const FixPlan &plan, const Report &report,
                                const Settings &settings) {
  llvm::for_each(plan.remarks, say);
  if (settings.showsDiff)
    writeDiff(plan, llvm::outs());
  if (!settings.exportedFixes.empty())
    if (llvm::Error error = exportFixes(plan, report, settings.exportedFixes))
      return error;
  if (!settings.fixes)
    return llvm::Error::success();
  if (llvm::Error error = applyFixes(plan))
    return error;
  say(text("fixed {0} in {1}", counted(plan.findings.size(), "finding"),
           counted(plan.edits.size(), "file")));
  return llvm::Error::success();
}

static ExitStatus statusOf(const Report &report, const Settings &settings) {
  const bool acceptsAll = !settings.newBaseline.empty();
  const bool failsByUnit =
      report.count(Status::Failed) || (settings.isStrict && report.count(Status::Partial));
  const bool failsByGap = settings.failsOnGaps && !report.gaps.empty() && !acceptsAll;
  if (failsByUnit || failsByGap)
    return Trouble;
  const bool fails = llvm::any_of(report.findings, [&](const Finding &finding) {
    return settings.failOn == FailOn::Warning ||
           (settings.failOn == FailOn::Error && finding.severity == Severity::Error);
  });
  return fails && !acceptsAll ? FindingsMade : NothingFound;
}

static llvm::Error recordBaseline(const Project &project, const Report &report,
                                  const std::string &path) {
  if (path.empty())
    return llvm::Error::success();
  if (report.count(Status::Failed))
    return failure("not writing {0}: it would lack the findings of the units that failed",
                   relativePath(path));
  if (llvm::Error error = writeBaseline(path, project, report))
    return error;
  say(text("wrote {0}{1} to {2}", counted(report.findings.size(), "finding"),
           report.gaps.empty() ? "" : " and " + counted(report.gaps.size(), "gap"),
           relativePath(path)));
  return llvm::Error::success();
}

llvm::Expected<ExitStatus> lint(const Settings &settings) {
  if (llvm::Error error = checkOutputs(settings))
    return error;
  llvm::Expected<Baseline> baseline = readBaseline(settings);
  if (!baseline)
    return baseline.takeError();
  Workspace workspace(settings);
  llvm::Expected<Project> project = workspace.load();
  if (!project)
    return project.takeError();
  if (llvm::Error error = checkOutputs(settings))
    return error;
  llvm::for_each(project->assumptions, say);
  if (settings.isVerbose)
    describeCommands(*project);
  if (!settings.exportedDatabase.empty()) {
    if (llvm::Error error = exportDatabase(*project, settings.exportedDatabase))
      return error;
    return NothingFound;
  }

  // A shard that has no unit still leaves a folder to merge.
  if (settings.shards)
    std::ignore = llvm::sys::fs::create_directories(settings.cacheFolder);
  Execution execution;
  if (!settings.commandToRun.empty())
    if (llvm::Error error = execution.run(settings.commandToRun,
                                          project->inputs.front().command.toolkit.folders.front()))
      return error;
  ProgressLine progress;
  workspace.onProgress = std::ref(progress);
  const Result result = workspace.analyse(std::move(*project), execution.recordings);
  progress.clear();
  llvm::errs() << result.analysis.dump;
  if (settings.isVerbose)
    llvm::for_each(result.analysis.retries, say);
  if (!workspace.cache.problem.empty())
    say("going on without the cache: " + workspace.cache.problem);

  if (llvm::Error error = checkOutputs(settings))
    return error;
  Report report = makeReport(workspace, result);
  llvm::Error errors = recordBaseline(result.project, report, settings.newBaseline);
  applyBaseline(std::move(*baseline), result, report);
  mergeByRootCause(report.findings);
  const FixPlan plan = settings.wantsFixes() ? planFixes(workspace, result, report) : FixPlan();
  progress.clear();
  errors = llvm::joinErrors(std::move(errors), writeReport(report, settings));
  llvm::outs().flush();
  errors = llvm::joinErrors(std::move(errors), deliverFixes(plan, report, settings));
  llvm::for_each(report.remarks, say);
  describeRun(result.analysis);
  std::vector<std::string> problems = result.analysis.failedReplays;
  if (!execution.problem.empty())
    problems.push_back(execution.problem);
  llvm::for_each(problems, say);
  summarise(report, result.analysis.cached);
  if (errors)
    return errors;
  const ExitStatus status = statusOf(report, settings);
  return status == NothingFound && !problems.empty() ? Trouble : status;
}

} // namespace cuconst
