#include "tool/project/LibraryFolders.h"

#include "analysis/models/Registry.h"
#include "tool/project/Libraries.h"

namespace cuconst {
namespace {

/// A small library may wrap CUDA's calls, and costs little to read.
constexpr size_t LargeLibraryBytes = 1 << 20;

bool isInCondaEnvironment(llvm::StringRef folder, llvm::StringRef source) {
  const std::optional<std::string> environment = findUpward(folder, "conda-meta");
  return environment && !isUnder(source, *environment);
}

bool isVendoredOrInstalled(llvm::StringRef folder, llvm::StringRef repository) {
  static constexpr std::array Vendored{"3rdparty",      "third_party",  "third-party", "thirdparty",
                                       "external",      "extern",       "vendor",      "_deps",
                                       "site-packages", "dist-packages"};
  const bool isOwn = !repository.empty() && isUnder(folder, repository);
  const std::string path = (isOwn ? folder.drop_front(repository.size()) : folder).lower();
  return llvm::any_of(llvm::split(path, '/'),
                      [](llvm::StringRef part) { return llvm::is_contained(Vendored, part); }) ||
         (!isOwn && (!repository.empty() || isUnder(folder, "/usr") || isUnder(folder, "/opt")));
}

bool usesCuda(const LexicalIndex &lexicalIndex) {
  return lexicalIndex.namesSymbols || lexicalIndex.launches ||
         llvm::any_of(runtimeApis(),
                      [&](const Api &api) { return lexicalIndex.uses(nameHash(api.name)); });
}

/// The headers that a unit reads from one folder.
class Reached {
public:
  Reached(const IncludeClosure &includeClosure, llvm::StringRef folder) {
    for (const auto &[file, details] : llvm::zip(includeClosure.files, includeClosure.details))
      if (isUnder(file, folder)) {
        lexicalIndexes.push_back(details.lexicalIndex);
        includers.push_back(includeClosure.files[details.includer]);
        bytes += details.lexicalIndex->size;
      }
  }

  bool isEmpty() const { return bytes == 0; }
  bool isLargeLibrary() const {
    return bytes >= LargeLibraryBytes &&
           llvm::none_of(lexicalIndexes, std::mem_fn(&LexicalIndex::namesSymbols));
  }
  /// As Python's headers serve PyTorch's, which cannot be precompiled without them.
  bool serves(llvm::ArrayRef<std::string> libraries) const {
    return llvm::any_of(includers, [&](auto file) { return isUnderAny(file, libraries); }) &&
           llvm::none_of(llvm::make_pointee_range(lexicalIndexes), usesCuda);
  }

private:
  std::vector<const LexicalIndex *> lexicalIndexes;
  std::vector<llvm::StringRef> includers;
  size_t bytes = 0;
};

/// The names of the functions and macros that lead to a call such as cudaSetDevice. A call is taken
/// to reach every function of its name.
llvm::DenseSet<NameHash> configuringNames(llvm::ArrayRef<const LexicalIndex *> lexicalIndexes) {
  llvm::DenseSet<NameHash> names;
  const auto reachesOne = [&](llvm::ArrayRef<NameHash> words) {
    return !names.empty() &&
           llvm::any_of(words, [&](NameHash word) { return names.contains(word); });
  };
  for (bool grew = true; std::exchange(grew, false);)
    for (const LexicalIndex *lexicalIndex : lexicalIndexes) {
      for (const FileNames::Definition &function : lexicalIndex->names.functions)
        if (function.changesDevice || reachesOne(function.calls))
          grew |= names.insert(function.name).second;
      for (const SpelledMacro &macro : lexicalIndex->definitions)
        if (reachesOne(macro.body))
          grew |= names.insert(macro.name).second;
    }
  return names;
}

/// Whether the unit's own code may have these libraries change its device or its stream. To Clang,
/// a header that a system header includes is the system's too.
bool mayChangeDeviceIn(llvm::ArrayRef<std::string> libraries,
                       const IncludeClosure &includeClosure) {
  std::vector<bool> isOfLibrary(includeClosure.files.size());
  std::vector<const LexicalIndex *> own;
  std::vector<const LexicalIndex *> theirs;
  for (const auto &[index, file, details] :
       llvm::enumerate(includeClosure.files, includeClosure.details)) {
    isOfLibrary[index] = isOfLibrary[details.includer] || isUnderAny(file, libraries);
    (isOfLibrary[index] ? theirs : own).push_back(details.lexicalIndex);
  }
  return llvm::any_of(configuringNames(theirs), [&](NameHash name) {
    return llvm::any_of(own,
                        [&](const LexicalIndex *lexicalIndex) { return lexicalIndex->uses(name); });
  });
}

} // namespace

bool LibraryFolders::isThirdParty(const std::string &folder, const Input &input) {
  const auto [repository, isNew] = repositories.try_emplace(folderOf(input.file()));
  if (isNew)
    repository->second = findUpward(repository->first(), ".git").value_or("");
  return !isUnder(input.file(), folder) && (isVendoredOrInstalled(folder, repository->second) ||
                                            isInCondaEnvironment(folder, input.file()));
}

void LibraryFolders::setApart(Input &input) {
  // The include closure does not enter the system's headers, so it misses the folders that only
  // they use.
  const bool hasInstalledLibrary = llvm::any_of(input.includeClosure.outside, [](const auto &use) {
    return isOfLargeLibrary(use.first->name);
  });
  if (input.includeClosure.bytes < LargeLibraryBytes && !hasInstalledLibrary)
    return;
  std::vector<std::pair<std::string, Reached>> candidates;
  for (const std::string &folder : input.command.includeFolders)
    if (isThirdParty(folder, input))
      candidates.emplace_back(folder, Reached(input.includeClosure, folder));
  std::vector<std::string> libraries;
  for (bool grew = true; std::exchange(grew, false);)
    for (const auto &[folder, reached] : candidates) {
      if (isUnderAny(folder, libraries))
        continue;
      const bool servesInstalledLibrary =
          hasInstalledLibrary && reached.isEmpty() && isUnder(folder, "/usr/include");
      if (reached.isLargeLibrary() || reached.serves(libraries) || servesInstalledLibrary) {
        libraries.push_back(folder);
        grew = true;
      }
    }
  if (libraries.empty() || mayChangeDeviceIn(libraries, input.includeClosure))
    return;
  Command &command = input.command;
  const auto moved =
      std::ranges::stable_partition(command.includeFolders, [&](const std::string &each) {
        return !isUnderAny(each, libraries);
      });
  command.systemFolders.insert(command.systemFolders.begin(), moved.begin(), moved.end());
  command.includeFolders.erase(moved.begin(), moved.end());
  input.includeClosure = includeScanner.includeClosure(command);
}

} // namespace cuconst
