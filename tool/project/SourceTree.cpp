#include "tool/project/SourceTree.h"

#include "analysis/ir/SortUnique.h"
#include "tool/buildfiles/Relocation.h"
#include "tool/files/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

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
    for (const std::string &file : all) {
      byName[filename(file).lower()].emplace_back(file);
      if (isBuildScript(file))
        scripts[folderOf(file)].push_back(file);
    }
    withFindCuda = llvm::any_of(all, usesFindCuda);
  }
  return all;
}

const std::vector<SpelledTarget> &SourceTree::targets() {
  if (spelled)
    return *spelled;
  spelled = readCMakeTargets(files());
  for (const std::string &file : llvm::make_filter_range(files(), isMakefile))
    llvm::append_range(*spelled, readMakeTargets(file, files()));
  stems.emplace();
  if (spelled->empty() || !llvm::all_of(files(), [&](const std::string &file) {
        return !isBuildScript(file) || addSpelledStems(file, *stems);
      }))
    stems.reset();
  return *spelled;
}

bool SourceTree::isUnlisted(const std::string &source) {
  const auto covers = [&](const SpelledTarget &target) { return isUnder(source, target.folder); };
  return llvm::any_of(targets(), covers) && stems &&
         !stems->contains(filename(source).split('.').first);
}

bool SourceTree::isLeftToSystem(const Include &include, const Command &command) {
  const auto [standard, isNew] = isStandard.try_emplace(include.name);
  if (isNew)
    standard->second = installation.isStandardHeader(include.name, command);
  // In quotes, the project's own "error.h" is likelier than the C library's.
  const bool isLibrary = include.isAngled || llvm::StringRef(include.name).starts_with("cu") ||
                         llvm::StringRef(include.name).starts_with("std") ||
                         !include.name.ends_with(".h");
  return standard->second && isLibrary;
}

/// Higher for a path that lies nearer to the file, and then for a shorter one.
static auto nearness(llvm::StringRef path, llvm::StringRef from) {
  return std::pair(commonFolder(path, from).size(), -static_cast<int64_t>(path.count('/')));
}

std::optional<std::string> SourceTree::folderWith(const Include &include, llvm::StringRef from,
                                                  const Command &command) {
  std::optional<std::string> best;
  const auto rank = [&](llvm::StringRef folder) {
    return std::pair(
        llvm::is_contained(factsFor(folderOf(command.build.file.name)).includeFolders, folder),
        nearness(folder, from));
  };
  for (llvm::StringRef folder : byName[filename(include.name).lower()])
    if (folder.consume_back("/" + joinPath("", include.name)) &&
        (!best || rank(folder) > rank(*best)))
      best = folder;
  if (best && isStandard[include.name] && hidesStandardHeader(*best, command) &&
      !isUnder(from, folderOf(*best)))
    return std::nullopt;
  return best;
}

/// The file that the name means on Windows, or from a folder that the build adds: "..\Mesh\io.h"
/// finds the nearest mesh/IO.h.
std::optional<std::string> SourceTree::fileLike(const Include &include, llvm::StringRef from) {
  const std::string name = withSlashes(llvm::StringRef(include.name).lower());
  llvm::SmallString<128> ending("/" + (isRooted(name) ? filename(name).str() : name));
  llvm::sys::path::remove_dots(ending, true);
  std::optional<std::string> best;
  for (const llvm::StringRef file : byName[filename(name)])
    if (file != from && file.ends_with_insensitive(ending) &&
        (!best || nearness(file, from) > nearness(*best, from)))
      best = file;
  return best;
}

bool SourceTree::hidesStandardHeader(const std::string &folder, const Command &command) {
  const auto [hides, isNew] = isStandard.try_emplace(folder + "/");
  if (isNew)
    for (auto file = llvm::lower_bound(all, folder + "/");
         file != all.end() && isUnder(*file, folder) && !hides->second; ++file)
      hides->second = file->ends_with(".h") &&
                      installation.isStandardHeader(relativePath(*file, folder), command);
  return hides->second;
}

IncludeClosure SourceTree::findHeaders(Command &command, IncludeScanner &includeScanner) {
  for (;;) {
    IncludeClosure includeClosure = includeScanner.includeClosure(command);
    bool grew = false;
    for (const auto &[include, from] : includeClosure.outside) {
      if (include->name.empty() || isLeftToSystem(*include, command))
        continue;
      std::ignore = files();
      const std::optional<std::string> folder = folderWith(*include, from, command);
      if (const std::optional<std::string> file =
              folder || isStandard[include->name] ? std::nullopt : fileLike(*include, from))
        grew |= command.renamedHeaders.try_emplace(include->name, *file).second;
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
      return includeClosure;
  }
}

bool SourceTree::fragmentsMayAskForRdc() {
  if (!fragmentsAsk)
    fragmentsAsk = llvm::any_of(files(), [&](const std::string &file) {
      return isScriptFragment(file) && readBuildScript(file, withFindCuda).rdc != Rdc::Off;
    });
  return *fragmentsAsk;
}

const BuildFacts &SourceTree::factsFor(const std::string &folder) {
  if (const auto known = facts.find(folder); known != facts.end())
    return known->second;
  std::ignore = files();
  const BuildFacts above = folder != root && isUnder(folder, root)
                               ? factsFor(folderOf(folder))
                               : BuildFacts{.rdc = Rdc::Unknown};
  BuildFacts made = above;
  std::set<Rdc> claims;
  for (const std::string &script : scripts.lookup(folder)) {
    const BuildFacts own = readBuildScript(script, withFindCuda);
    if (own.mentionsCuda || own.rdc != Rdc::Off)
      claims.insert(own.rdc);
    made.changesLanguage |= own.changesLanguage;
    made.makesLibrary |= own.makesLibrary;
    llvm::append_range(made.macros, own.macros);
    std::erase_if(made.macros, [&](const std::string &flag) {
      return llvm::is_contained(own.removedMacros, flag);
    });
    llvm::append_range(made.includeFolders, own.includeFolders);
  }
  // A folder's silence may mean that it inherits the setting.
  if (claims.contains(Rdc::Off) &&
      ((above.mentionsCuda && above.rdc != Rdc::Off) || fragmentsMayAskForRdc()))
    claims.insert(Rdc::Unknown);
  if (!claims.empty()) {
    made.mentionsCuda = true;
    made.rdc = claims.size() == 1 ? *claims.begin() : Rdc::Unknown;
  }
  return facts[folder] = std::move(made);
}

} // namespace cuconst
