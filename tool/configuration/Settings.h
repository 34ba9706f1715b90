// What the user asked for, on the command line and in the configuration file.
#pragma once

#include "analysis/findings/Check.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/GlobPattern.h"

namespace cuconst {

enum class Action : uint8_t { Lint, Serve, Help, Version, ListChecks, Explain, WriteLesson };
enum class Format : uint8_t { Text, Json, Sarif, GitHub, GitLab, Html };
enum class FailOn : uint8_t { Warning, Error, Never };

/// Globs over paths, relative to the folder of the configuration file.
class PathSet {
public:
  llvm::Error add(llvm::StringRef glob, llvm::StringRef folder);
  /// A glob that matches a folder matches all that is in it.
  bool contains(llvm::StringRef path) const;

private:
  struct Entry {
    std::string folder;
    std::shared_ptr<const std::string> text;
    llvm::GlobPattern glob;
  };
  std::vector<Entry> entries;
};

struct Settings {
  Settings();

  Action action = Action::Lint;
  /// The check or lesson that the action is about.
  std::string topic;

  /// Real paths, and for one that was given through a link, the link.
  std::vector<std::string> paths;
  std::map<std::string, std::string> links;
  std::string database;
  /// What follows `--`, if that was given.
  std::optional<std::vector<std::string>> flags;
  /// What follows `--run`. Only the command line can set it.
  std::vector<std::string> commandToRun;
  std::vector<std::string> configuredFlags;
  std::string configurationFile;
  std::string configurationFolder;
  std::string cudaPath;
  PathSet excluded;
  std::map<std::string, PathSet> programs;

  std::set<std::string> checks;
  std::map<std::string, Severity> severities;
  CheckOptions checkOptions;

  unsigned jobs = 0;
  unsigned timeoutSeconds = 600;
  /// Empty: no cache.
  std::string cacheFolder;
  unsigned cacheMegabytes = 512;
  unsigned shard = 0;
  unsigned shards = 0;
  bool takesShortcuts = true;
  bool dumpsIr = false;
  bool dumpsTrace = false;

  Format format = Format::Text;
  FailOn failOn = FailOn::Warning;
  std::string output;
  std::string baseline;
  std::string newBaseline;
  std::string exportedFixes;
  std::string exportedDatabase;
  bool fixes = false;
  bool showsDiff = false;
  bool showsMap = false;
  bool reportsUnusedSuppressions = false;
  bool listsGaps = false;
  bool failsOnGaps = false;
  bool isStrict = false;
  bool isVerbose = false;
  /// The same units will be parsed again and again, so their headers are worth keeping.
  bool expectsEdits = false;

  bool wantsFixes() const { return fixes || showsDiff || !exportedFixes.empty(); }
  std::vector<const Check *> enabledChecks() const;

  /// A list that begins with a name starts from no checks; one that begins with `-name`, from
  /// these.
  llvm::Error chooseChecks(llvm::StringRef list);
  llvm::Error chooseFailOn(llvm::StringRef word);
  llvm::Error chooseCallers(llvm::StringRef list);
  void chooseMinWays(unsigned ways);
};

/// "unknown check 'x'; did you mean 'y'?"
llvm::Error unknownWord(llvm::StringRef kind, llvm::StringRef word,
                        llvm::ArrayRef<llvm::StringRef> known);
llvm::Error unknownCheck(llvm::StringRef name);

/// `words` names the enumerators, in order.
template <class Enum>
llvm::Error chooseWord(llvm::StringRef kind, llvm::StringRef word,
                       llvm::ArrayRef<llvm::StringRef> words, Enum &choice) {
  const auto *found = llvm::find(words, word);
  if (found == words.end())
    return unknownWord(kind, word, words);
  choice = static_cast<Enum>(found - words.begin());
  return llvm::Error::success();
}

} // namespace cuconst
