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

bool usesCuda(const Outline &outline) {
  return outline.namesSymbols || outline.launches ||
         llvm::any_of(runtimeApis(),
                      [&](const Api &api) { return outline.uses(wordOf(api.name)); });
}

/// The headers that a unit reads from one folder.
class Reached {
public:
  Reached(const Survey &survey, llvm::StringRef folder) {
    for (const auto &[file, details] : llvm::zip(survey.files, survey.details))
      if (isUnder(file, folder)) {
        outlines.push_back(details.outline);
        includers.push_back(survey.files[details.includer]);
        bytes += details.outline->size;
      }
  }

  bool isEmpty() const { return bytes == 0; }
  bool isLargeLibrary() const {
    return bytes >= LargeLibraryBytes &&
           llvm::none_of(outlines, std::mem_fn(&Outline::namesSymbols));
  }
  /// As Python's headers serve PyTorch's, which cannot be precompiled without them.
  bool serves(llvm::ArrayRef<std::string> libraries) const {
    return llvm::any_of(includers, [&](auto file) { return isUnderAny(file, libraries); }) &&
           llvm::none_of(llvm::make_pointee_range(outlines), usesCuda);
  }

private:
  std::vector<const Outline *> outlines;
  std::vector<llvm::StringRef> includers;
  size_t bytes = 0;
};

/// The names of the functions and macros that lead to a call such as cudaSetDevice. A call is taken
/// to reach every function of its name.
llvm::DenseSet<Word> steeringNames(llvm::ArrayRef<const Outline *> outlines) {
  llvm::DenseSet<Word> names;
  const auto leadsToOne = [&](llvm::ArrayRef<Word> words) {
    return !names.empty() && llvm::any_of(words, [&](Word word) { return names.contains(word); });
  };
  for (bool grew = true; std::exchange(grew, false);)
    for (const Outline *outline : outlines) {
      for (const FileNames::Definition &function : outline->names.functions)
        if (function.steers || leadsToOne(function.calls))
          grew |= names.insert(function.name).second;
      for (const SpelledMacro &macro : outline->definitions)
        if (leadsToOne(macro.body))
          grew |= names.insert(macro.name).second;
    }
  return names;
}

/// Whether the unit's own code may have these libraries change its device or its stream. To Clang,
/// a header that a system header includes is the system's too.
bool isSteeredBy(llvm::ArrayRef<std::string> libraries, const Survey &survey) {
  std::vector<bool> isOfLibrary(survey.files.size());
  std::vector<const Outline *> own;
  std::vector<const Outline *> theirs;
  for (const auto &[index, file, details] : llvm::enumerate(survey.files, survey.details)) {
    isOfLibrary[index] = isOfLibrary[details.includer] || isUnderAny(file, libraries);
    (isOfLibrary[index] ? theirs : own).push_back(details.outline);
  }
  return llvm::any_of(steeringNames(theirs), [&](Word name) {
    return llvm::any_of(own, [&](const Outline *outline) { return outline->uses(name); });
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
  // The survey does not enter the system's headers, so it misses the folders that only they use.
  const bool hasInstalledLibrary = llvm::any_of(
      input.survey.outside, [](const auto &use) { return isOfLargeLibrary(use.first->name); });
  if (input.survey.bytes < LargeLibraryBytes && !hasInstalledLibrary)
    return;
  std::vector<std::pair<std::string, Reached>> candidates;
  for (const std::string &folder : input.command.includeFolders)
    if (isThirdParty(folder, input))
      candidates.emplace_back(folder, Reached(input.survey, folder));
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
  if (libraries.empty() || isSteeredBy(libraries, input.survey))
    return;
  Command &command = input.command;
  const auto moved =
      std::ranges::stable_partition(command.includeFolders, [&](const std::string &each) {
        return !isUnderAny(each, libraries);
      });
  command.systemFolders.insert(command.systemFolders.begin(), moved.begin(), moved.end());
  command.includeFolders.erase(moved.begin(), moved.end());
  input.survey = surveyor.survey(command);
}

} // namespace cuconst
