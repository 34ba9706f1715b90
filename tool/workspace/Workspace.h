// A project and what is known of it. The command line and the editor are its two clients.
#pragma once

#include "tool/workspace/Analysis.h"

namespace cuconst {

struct Result {
  Project project;
  Analysis analysis;
};

class Workspace {
public:
  explicit Workspace(Settings settings);

  /// From now on the file reads as `contents`, or without them as it is on the disk.
  void update(llvm::StringRef file, std::optional<std::string> contents);

  /// Finds the units, and parses none.
  llvm::Expected<Project> load();
  /// Prints nothing. Only the work that a change has outdated is done again.
  Result analyse(Project project, llvm::ArrayRef<Recording> recordings = {});
  llvm::Expected<Result> analyse();

  /// The file as the analysis sees it.
  llvm::Expected<std::string> read(llvm::StringRef file) const { return drafts.read(file); }

  const Settings settings;
  Cache cache;
  Progress onProgress = [](auto...) {};

private:
  Drafts drafts;
};

} // namespace cuconst
