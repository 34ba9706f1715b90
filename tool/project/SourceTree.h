// Guesses, from a project's files, what its build would tell us.
#pragma once

#include "tool/buildfiles/BuildScripts.h"
#include "tool/buildfiles/Targets.h"
#include "tool/project/IncludeClosure.h"
#include "tool/project/Installation.h"
#include "tool/project/Listing.h"

namespace cuconst {

class SourceTree {
public:
  /// The tree is the repository that holds `start`, or else the current folder or `start` itself.
  SourceTree(const std::string &start, Listing &listing, Installation &installation);

  /// Tells the command where the headers lie that the unit lacks, and returns its include closure.
  IncludeClosure findHeaders(Command &command, IncludeScanner &includeScanner);
  /// What the build files in that folder and above it say together. Its `rdc` is Unknown if there
  /// are none, or if they disagree.
  const BuildFacts &factsFor(const std::string &folder);
  llvm::ArrayRef<std::string> files();
  /// Those whose sources a CMakeLists.txt or a Makefile spells out.
  const std::vector<SpelledTarget> &targets();
  /// It lies under such a target's folder, and no build file can mean it.
  bool isUnlisted(const std::string &source);

  std::set<std::string> assumedFolders;

private:
  bool isLeftToSystem(const Include &include, const Command &command);
  std::optional<std::string> folderWith(const Include &include, llvm::StringRef from,
                                        const Command &command);
  std::optional<std::string> fileLike(const Include &include, llvm::StringRef from);
  bool hidesStandardHeader(const std::string &folder, const Command &command);
  bool fragmentsMayAskForRdc();

  Listing &listing;
  Installation &installation;

  std::string root;
  llvm::ArrayRef<std::string> all;
  /// By their names in lower case.
  llvm::StringMap<std::vector<llvm::StringRef>> byName;
  /// The build files of each folder.
  llvm::StringMap<std::vector<std::string>> scripts;
  std::map<std::string, BuildFacts> facts;
  std::optional<bool> fragmentsAsk;
  bool withFindCuda = false;
  std::optional<std::vector<SpelledTarget>> spelled;
  /// The stems that the build files spell; nothing if one of them takes sources by a pattern.
  std::optional<llvm::StringSet<>> stems;
  llvm::StringMap<bool> isStandard;
};

} // namespace cuconst
