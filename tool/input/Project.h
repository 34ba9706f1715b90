// Turns the user's paths and database into units.
#pragma once

#include "tool/Settings.h"
#include "tool/input/Survey.h"

namespace cuconst {

struct Input {
  Command command;
  Survey survey;
  /// Why it cannot be analysed; empty if it can.
  std::string problem;
  std::string digest;
  bool definesMain = false;
  bool isExcluded = false;
  /// The user asked about it. The others only lend evidence.
  bool isSelected = true;

  const std::string &file() const { return command.build.file.name; }
};

struct Project {
  std::vector<Input> inputs;
  std::set<std::string> databases;
  /// Owns the text that the surveys refer to.
  std::unique_ptr<Surveyor> surveyor = std::make_unique<Surveyor>();
  /// The folder that moves when the checkout does.
  std::string root;
  /// These are all its units.
  bool isComplete = true;
  /// The files and folders to report on; empty for all.
  std::vector<std::string> selection;
  /// What we had to assume, for the user to read.
  std::vector<std::string> assumptions;

  bool selects(llvm::StringRef file) const;
};

llvm::Expected<Project> loadProject(const Settings &settings, Cache &cache);

} // namespace cuconst
