#include "tool/project/SourceTree.h"

#include "analysis/ir/SortUnique.h"
#include "tool/files/Files.h"
#include "tool/project/Installation.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace fs = llvm::sys::fs;
using llvm::sys::path::filename;

namespace cuconst {

SourceTree::SourceTree(const std::string &start, Listing &listing, Installation &installation)
    : listing(listing), installation(installation) {
  const std::string folder = fs::is_directory(start) ? start : folderOf(start);
  const bool isHere = isUnder(folder, currentFolder()) && currentFolder() != "/";
  root = findUpward(folder, ".git").value_or(isHere ? currentFolder() : folder);
}

llvm::ArrayRef<std::string> SourceTree::files() {
  if (all.empty()) {
    all = listing.filesUnder(root);
    for (const std::string &file : all)
      byName.emplace(filename(file), file);
  }
  return all;
}

std::optional<std::string> SourceTree::folderWith(const Include &include, llvm::StringRef from,
                                                  const Command &command) {
  const auto [standard, isNew] = isStandard.try_emplace(include.name);
  if (isNew)
    standard->second = installation.isStandardHeader(include.name, command);
  // In quotes, the project's own "error.h" is likelier than the C library's.
  const bool isLibrary = include.isAngled || llvm::StringRef(include.name).starts_with("cu") ||
                         llvm::StringRef(include.name).starts_with("std") ||
                         !include.name.ends_with(".h");
  if (standard->second && isLibrary)
    return std::nullopt;
  std::ignore = files();
  std::optional<std::string> best;
  const auto nearness = [&](llvm::StringRef folder) {
    return std::pair(commonFolder(folder, from).size(), -static_cast<int64_t>(folder.count('/')));
  };
  const auto [first, last] = byName.equal_range(filename(include.name));
  for (llvm::StringRef folder : llvm::make_second_range(llvm::make_range(first, last)))
    if (folder.consume_back("/" + joinPath("", include.name)) &&
        (!best || nearness(folder) > nearness(*best)))
      best = folder;
  if (best && standard->second && hidesStandardHeader(*best, command) &&
      !isUnder(from, folderOf(*best)))
    return std::nullopt;
  return best;
}

bool SourceTree::hidesStandardHeader(const std::string &folder, const Command &command) {
  const auto [hides, isNew] = isStandard.try_emplace(folder + "/");
  if (isNew)
    for (auto file = llvm::lower_bound(all, folder + "/");
         file != all.end() && isUnder(*file, folder) && !hides->second; ++file)
      hides->second =
          file->ends_with(".h") && installation.isStandardHeader(relativePath(*file, folder), command);
  return hides->second;
}

Survey SourceTree::findHeaders(Command &command, Surveyor &surveyor) {
  for (;;) {
    Survey survey = surveyor.survey(command);
    bool grew = false;
    for (const auto &[include, from] : survey.outside) {
      const std::optional<std::string> folder = folderWith(*include, from, command);
      if (!folder)
        continue;
      std::vector<std::string> &folders = !include->isAngled ? command.quoteFolders
                                          : hidesStandardHeader(*folder, command)
                                              ? command.lastFolders
                                              : command.includeFolders;
      if (llvm::is_contained(folders, *folder))
        continue;
      folders.push_back(*folder);
      assumedFolders.insert(*folder);
      grew = true;
    }
    if (!grew)
      return survey;
  }
}

static bool isBuildFile(llvm::StringRef name) {
  return name == "CMakeLists.txt" || name == "meson.build" || name == "setup.py" ||
         llvm::any_of(
             std::array{"Makefile", "makefile", "GNUmakefile", "configure", "BUILD", "SCons"},
             [&](const char *start) { return name.starts_with(start); }) ||
         llvm::is_contained(
             {".mk", ".inc", ".config", ".cmake", ".m4", ".sh", ".bzl", ".pro", ".ninja"},
             llvm::sys::path::extension(name));
}

/// `script` is in lower case.
static bool asksForRdc(llvm::StringRef script) {
  static const llvm::Regex asks(
      "^[^#]*(([^a-z]rdc|relocatable.device.code)([= ]+[^f= ]|[^a-z= "
      "]|$)|separable_comp|device-c([^a-z]|$)|-dlto|-dlink|[^a-z-]-dc([^a-z]|$))");
  // The expression is slow, so it sees only the lines that could match.
  for (const llvm::StringRef hint :
       {"rdc", "relocatable", "separable_comp", "device-c", "-dlto", "-dlink", "-dc"})
    for (size_t at = script.find(hint); at != llvm::StringRef::npos; at = script.find(hint, at)) {
      const size_t start = script.rfind('\n', at) + 1;
      at = script.find('\n', at);
      if (asks.match(script.slice(start, at)))
        return true;
    }
  return false;
}

Rdc SourceTree::rdcByBuildFiles() {
  if (rdc)
    return *rdc;
  Rdc found = Rdc::Unknown;
  for (const std::string &file : files()) {
    if (!isBuildFile(filename(file)))
      continue;
    const std::string contents = llvm::expectedToOptional(readText(file)).value_or("");
    const std::string script = llvm::StringRef(contents).lower();
    if (asksForRdc(script))
      return *(rdc = Rdc::Unknown);
    if (found == Rdc::Unknown &&
        (llvm::StringRef(script).contains("nvcc") || llvm::StringRef(contents).contains("CUDA")))
      found = Rdc::Off;
  }
  return *(rdc = found);
}

} // namespace cuconst
