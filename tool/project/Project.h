// A project as a list of units.
#pragma once

#include "analysis/link/Linking.h"
#include "tool/buildfiles/Targets.h"
#include "tool/configuration/Settings.h"
#include "tool/project/IncludeClosure.h"
#include "tool/project/Installation.h"
#include "tool/project/Libraries.h"

namespace cuconst {

/// An #include that nothing on this machine answers.
struct MissingHeader {
  const Include *include = nullptr;
  llvm::StringRef from;
  /// No #if stands around it, or around an #include that leads to it.
  bool isCertain = false;
};

struct Input {
  Command command;
  IncludeClosure includeClosure;
  std::vector<MissingHeader> missingHeaders;
  /// The system headers and stand-ins that are read for these names.
  std::map<std::string, std::string> replacedHeaders;
  /// Why it cannot be analysed; empty if it can.
  std::string problem;
  std::string digest;
  bool definesMain = false;
  bool isExcluded = false;
  /// As in LinkInput.
  bool isUnlisted = false;
  /// The user asked about it. The others only lend evidence.
  bool isSelected = true;

  const std::string &file() const { return command.build.file.name; }
  /// Its tokens have a symbol, or else a kernel for a check that looks at every kernel.
  bool isRelevant(bool withKernels) const {
    return includeClosure.isRelevant ||
           (withKernels && includeClosure.hasKernels && command.build.isCuda);
  }
  /// Only a parse can tell whether this CUDA unit asks for a header of the project's that is
  /// missing.
  bool mayLackOwnHeader() const {
    return command.build.isCuda && llvm::any_of(missingHeaders, [](const MissingHeader &header) {
             return !isLibraryHeader(header.include->name, header.include->isAngled);
           });
  }
};

struct Project {
  explicit Project(const Drafts &drafts)
      : includeScanner(std::make_unique<IncludeScanner>(drafts)) {}

  std::vector<Input> inputs;
  std::set<std::string> databases;
  /// The files in the user's folders that spell `__constant__`, and that no unit includes.
  std::set<std::string> unreadFiles;
  /// Owns the text that the include closures refer to.
  std::unique_ptr<IncludeScanner> includeScanner;
  /// The folder that moves when the checkout does.
  std::string root;
  LinkFacts linking;
  /// The targets of its build scripts, until `linking` has them.
  std::vector<SpelledTarget> spelledTargets;
  /// The files and folders to report on; empty for all.
  std::vector<std::string> selection;
  /// What we had to assume, for the user to read.
  std::vector<std::string> assumptions;

  /// The folders that hold the project's own files. A fix edits nothing outside them.
  std::vector<std::string> ownFolders;
  /// Headers of the project's own that units reach only through -isystem. They are analysed like
  /// any other, but not reported.
  llvm::StringSet<> systemHeaders;

  bool selects(llvm::StringRef file) const;
};

/// Turns the user's paths and database into units.
llvm::Expected<Project> loadProject(const Settings &settings, const Drafts &drafts, Cache &cache);

} // namespace cuconst
