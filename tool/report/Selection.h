// The part of a project that the user asked about.
#pragma once

#include "tool/workspace/Workspace.h"

#include "llvm/ADT/StringSet.h"

namespace cuconst {

class Selection {
public:
  Selection(const Result &result, const Settings &settings);

  bool has(const Path &file) const;
  /// A finding elsewhere is shown too if one of its notes lies in a path that the user gave.
  bool shows(const Finding &finding) const;

  /// The selected files that no excluded, partial or failed unit reads. Only in these does a
  /// missing finding mean that the mistake has gone.
  std::set<std::string> wholeFiles;

private:
  bool hides(const Path &file) const;

  const Project &project;
  const Settings &settings;
  /// A source that was asked about brings its headers with it.
  llvm::StringSet<> reached;
};

} // namespace cuconst
