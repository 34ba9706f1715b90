#include "tool/lsp/Snapshot.h"

#include "analysis/ir/SortUnique.h"
#include "tool/files/Inputs.h"
#include "tool/report/BaselineMatch.h"
#include "tool/report/Merging.h"
#include "tool/workspace/FixTrial.h"

namespace cuconst {

static llvm::Expected<Result> analyse(Workspace &workspace, const Documents &documents) {
  for (const auto &[file, document] : documents.open)
    workspace.update(file.name, document.text);
  return workspace.analyse();
}

/// Silence in such a buffer would pass for approval.
static void addStrays(const Project &project, const Documents &documents,
                      std::vector<Note> &failures) {
  const std::string advice = project.databases.empty()
                                 ? "save it under " + currentFolder()
                                 : "add it to " + relativePath(*project.databases.begin());
  for (const Path &file : llvm::make_first_range(documents.open)) {
    const auto readsIt = [&](const Input &input) {
      return input.file() == file.name || llvm::is_contained(input.includeClosure.files, file.name);
    };
    if (file.name.ends_with(".cu") && llvm::none_of(project.inputs, readsIt))
      failures.push_back({{file, 1, 1}, "no unit of the project reads this file; " + advice});
  }
}

static llvm::Error fill(Snapshot &snapshot, const Settings &settings, const Documents &documents) {
  llvm::Expected<Baseline> baseline = readBaseline(settings);
  if (!baseline)
    return baseline.takeError();
  Workspace workspace(settings);
  llvm::Expected<Result> result = analyse(workspace, documents);
  if (!result)
    return result.takeError();

  Report report = makeReport(workspace, *result);
  applyBaseline(std::move(*baseline), *result, report);
  mergeByRootCause(report.findings);
  snapshot.findings.assign(report.findings.begin(), report.findings.end());
  snapshot.gaps.assign(report.gaps.begin(), report.gaps.end());
  snapshot.failsOnGaps = settings.failsOnGaps;
  for (const FileStatus &file : report.files)
    if (file.status == Status::Failed)
      snapshot.failures.push_back({{file.file, 1, 1}, file.reason()});
  addStrays(result->project, documents, snapshot.failures);
  if (report.map)
    snapshot.symbols = std::move(report.map->symbols);
  return llvm::Error::success();
}

Snapshot takeSnapshot(llvm::Expected<Settings> settings, const Documents &documents) {
  Snapshot snapshot;
  snapshot.problem =
      llvm::toString(settings ? fill(snapshot, *settings, documents) : settings.takeError());
  for (const llvm::StringRef path : notedInputs().keys())
    snapshot.inputs.push_back(path.str());
  return snapshot;
}

std::vector<std::string> objectionsTo(llvm::ArrayRef<const Finding *> findings,
                                      llvm::Expected<Settings> settings,
                                      const Documents &documents) {
  if (!settings)
    return {findings.size(), llvm::toString(settings.takeError())};
  Workspace workspace(std::move(*settings));
  llvm::Expected<Result> before = analyse(workspace, documents);
  if (!before)
    return {findings.size(), llvm::toString(before.takeError())};
  std::vector<std::string> objections;
  for (const Finding *finding : findings) {
    const FixPlan plan = tryFixes(workspace, *before, finding);
    objections.push_back(
        plan.findings.empty() ? "no fix is offered; " + llvm::join(plan.remarks, "; ") : "");
  }
  return objections;
}

} // namespace cuconst
