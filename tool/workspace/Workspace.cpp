#include "tool/workspace/Workspace.h"

namespace cuconst {

Workspace::Workspace(Settings given)
    : settings(std::move(given)), cache(settings.cacheFolder, settings.cacheMegabytes) {
  if (settings.wantsFixes())
    cache.outliveRun();
}

void Workspace::update(llvm::StringRef file, std::optional<std::string> contents) {
  drafts.set(file, std::move(contents));
}

llvm::Expected<Project> Workspace::load() {
  forgetRealPaths();
  return loadProject(settings, drafts, cache);
}

Result Workspace::analyse(Project project, llvm::ArrayRef<Recording> recordings) {
  Result result{std::move(project), {}};
  HeaderPool headers;
  const Run run{result.project, settings, drafts, cache, onProgress, headers, {}, recordings};
  analyseUnits(run, result.analysis);
  if (!settings.shards)
    analysePrograms(run, result.analysis);
  cache.prune();
  return result;
}

llvm::Expected<Result> Workspace::analyse() {
  llvm::Expected<Project> project = load();
  if (!project)
    return project.takeError();
  return analyse(std::move(*project));
}

} // namespace cuconst
