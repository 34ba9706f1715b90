#include "tool/cli/Lint.h"

#include "analysis/evidence/Check.h"
#include "tool/files/Files.h"
#include "tool/report/Baseline.h"
#include "tool/report/ExportedDatabase.h"
#include "tool/report/Fixes.h"

#include "llvm/Support/FileSystem.h"

namespace cuconst {

void say(llvm::StringRef words) { llvm::errs() << "cuconst-lint: " + printable(words) + "\n"; }

namespace {

/// On a terminal it rewrites one line. In a log it adds a line now and then.
class ProgressLine {
public:
  void operator()(size_t finished, size_t total) {
    const bool isTerminal = llvm::errs().is_displayed();
    const auto now = std::chrono::steady_clock::now();
    if (now - since < std::chrono::seconds(isTerminal ? 1 : 30))
      return;
    const std::string words = text("parsed {0} of {1} units", finished, total);
    if (isTerminal) {
      llvm::errs() << "\r" << (finished < total ? "cuconst-lint: " + words : "") << "\033[K";
    } else {
      say(words);
      since = now;
    }
  }

private:
  std::chrono::steady_clock::time_point since = std::chrono::steady_clock::now();
};

} // namespace

static size_t countFiles(const Report &report, Status status) {
  return llvm::count_if(report.files,
                        [&](const FileStatus &file) { return file.status == status; });
}

static void describeCommands(const Project &project) {
  for (const Input &input : project.inputs) {
    const Arguments arguments = argumentsFor(input);
    const std::string name = relativePath(input.file());
    say(text("{0}: {1:$[ ]} {2:$[ ]}", name, llvm::iterator_range(arguments.shared),
             llvm::iterator_range(arguments.own)));
    say(text("{0}: macros {1:$[ ]}", name, llvm::iterator_range(arguments.nvccMacros)));
    if (!input.command.dropped.empty())
      say(text("{0}: dropped {1:$[ ]}", name, llvm::iterator_range(input.command.dropped)));
  }
}

static void summarise(const Report &report, const Settings &settings, size_t cached) {
  for (const FileStatus &file : report.files) {
    if (file.status < Status::Partial)
      continue;
    say(text("{0}: {1}: {2}", relativePath(file.file.name), nameOf(file.status), file.reason()));
    for (const Note &cause : llvm::drop_begin(
             file.causes, settings.isVerbose && !file.causes.empty() ? 1 : file.causes.size()))
      say(text("  {0}: {1}", placeText(cause.where), cause.message));
  }
  if (countFiles(report, Status::Partial))
    say("in a partial unit, findings may be missing; a macro or include folder after -- often "
        "cures it");
  const size_t errors = llvm::count_if(
      report.findings, [](const Finding &finding) { return finding.severity == Severity::Error; });
  std::string line = settings.shards ? text("shard {0} of {1}", settings.shard, settings.shards)
                                     : counted(errors, "error") + ", " +
                                           counted(report.findings.size() - errors, "warning");
  const auto add = [&](size_t number, llvm::StringRef what) {
    line += number ? text(", {0} {1}", number, what) : "";
  };
  add(report.suppressed, "suppressed");
  add(report.inBaseline, "in the baseline");
  line += "; " + counted(countFiles(report, Status::Analysed), "unit") + " analysed";
  for (const Status status : {Status::Partial, Status::Failed, Status::Skipped})
    add(countFiles(report, status), nameOf(status));
  say(line + (cached && settings.isVerbose ? text(" ({0} from the cache)", cached) : ""));
}

static llvm::Error writeReport(const Report &report, const Settings &settings) {
  static constexpr std::array Writers{writeText,   writeJson,   writeSarif,
                                      writeGitHub, writeGitLab, writeHtml};
  const auto write = Writers[static_cast<size_t>(settings.format)];
  if (!settings.showsDiff)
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

static llvm::Error deliverFixes(const FixPlan &plan, const Report &report, const Settings &settings) {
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
  if (countFiles(report, Status::Failed) ||
      (settings.isStrict && countFiles(report, Status::Partial)))
    return Trouble;
  const bool fails = llvm::any_of(report.findings, [&](const Finding &finding) {
    return settings.failOn == FailOn::Warning ||
           (settings.failOn == FailOn::Error && finding.severity == Severity::Error);
  });
  return fails && settings.newBaseline.empty() ? FindingsMade : NothingFound;
}

static llvm::Error recordBaseline(const Project &project, const Report &report,
                                  const std::string &path) {
  if (path.empty())
    return llvm::Error::success();
  if (countFiles(report, Status::Failed))
    return failure("not writing {0}: it would lack the findings of the units that failed",
                   relativePath(path));
  if (llvm::Error error = writeBaseline(path, project, report))
    return error;
  say(text("wrote {0} to {1}", counted(report.findings.size(), "finding"), relativePath(path)));
  return llvm::Error::success();
}

llvm::Expected<ExitStatus> lint(const Settings &settings) {
  llvm::Expected<Baseline> baseline =
      settings.baseline.empty() ? Baseline() : readBaseline(settings.baseline);
  if (!baseline)
    return baseline.takeError();
  Workspace workspace(settings);
  llvm::Expected<Project> project = workspace.load();
  if (!project)
    return project.takeError();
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
  workspace.onProgress = ProgressLine();
  const Result result = workspace.analyse(std::move(*project));
  if (settings.isVerbose)
    llvm::for_each(result.analysis.retries, say);
  if (!workspace.cache.problem.empty())
    say("going on without the cache: " + workspace.cache.problem);

  Report report = makeReport(result.project, settings, result.analysis);
  llvm::Error errors = recordBaseline(result.project, report, settings.newBaseline);
  applyBaseline(std::move(*baseline), settings.baseline, result.project, report);
  const FixPlan plan = settings.wantsFixes() ? planFixes(workspace, result, report) : FixPlan();
  errors = llvm::joinErrors(std::move(errors), writeReport(report, settings));
  llvm::outs().flush();
  errors = llvm::joinErrors(std::move(errors), deliverFixes(plan, report, settings));
  llvm::for_each(report.remarks, say);
  summarise(report, settings, result.analysis.cached);
  if (errors)
    return errors;
  return statusOf(report, settings);
}

} // namespace cuconst
