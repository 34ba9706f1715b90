// Follows a unit's own #includes, to tell without parsing whether it can touch a symbol.
#pragma once

#include "tool/cache/Cache.h"
#include "tool/commands/Command.h"
#include "tool/files/Drafts.h"
#include "tool/index/LexicalIndex.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace cuconst {

/// Whether it is a header of Thrust, CUB or libcu++.
bool isCcclHeader(llvm::StringRef name);

struct IncludeClosure {
  struct File {
    const LexicalIndex *lexicalIndex = nullptr;
    /// The first #include that leads to it, and the index of the file that has it.
    const Include *include = nullptr;
    size_t includer = 0;
  };

  /// The source and its headers, other than system ones.
  std::vector<llvm::StringRef> files;
  /// One for each of `files`.
  std::vector<File> details;
  /// What they include and we did not find in the user's folders, with the file that asks.
  std::vector<std::pair<const Include *, llvm::StringRef>> outside;
  /// The files that are included whatever the macros are.
  llvm::DenseSet<const char *> certainFiles;
  size_t bytes = 0;
  bool isRelevant = false;
  bool hasKernels = false;
  bool launches = false;
  bool hasTextureReferences = false;
  bool testsArchitecture = false;
  /// It uses names that Thrust 3 removed, and does not supply them itself.
  bool needsOldThrust = false;
  /// It names Thrust's back ends, or a library that they bring in.
  bool needsBackends = false;

  bool includesCccl() const;
  bool includesHip() const;
  bool spells(llvm::StringRef identifier) const;
  bool sparesBackends() const { return includesCccl() && !needsBackends; }
};

class IncludeScanner {
public:
  explicit IncludeScanner(const Drafts &drafts) : drafts(drafts) {}
  IncludeClosure includeClosure(const Command &command);
  const LexicalIndex &lexicalIndex(llvm::StringRef path) { return load(path).second; }

  /// Whether the text has `__constant__` or an upload. It is quicker than a lexical index.
  bool spellsConstant(llvm::StringRef path);

  /// These carry lexical indexes from one run to the next, for the files that keep their stamps.
  void recall(const Cache &cache, llvm::StringRef key);
  void remember(Cache &cache, llvm::StringRef key) const;

private:
  const llvm::StringMapEntry<LexicalIndex> &load(llvm::StringRef path);
  /// Remembers under `key` what `make` finds in the file's text.
  const llvm::StringMapEntry<LexicalIndex> &
  load(llvm::StringRef key, llvm::StringRef path,
       llvm::function_ref<LexicalIndex(std::string &)> make);
  const LexicalIndex &lexicalIndexOfSource(const Command &command);
  /// Empty unless it is one of the user's files.
  llvm::StringRef resolve(const Include &include, llvm::StringRef from, const Command &command);

  const Drafts &drafts;
  llvm::StringMap<LexicalIndex> lexicalIndexes;
  llvm::StringMap<LexicalIndex> recalled;
  bool hasLearned = false;
  llvm::StringMap<std::string> realPaths;
};

} // namespace cuconst
