#include "tool/project/Listing.h"

#include "analysis/ir/SortUnique.h"
#include "analysis/ir/Text.h"
#include "tool/files/Files.h"
#include "tool/files/Inputs.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace cuconst {

namespace fs = llvm::sys::fs;

/// A folder such as a home directory is not a project, and is not searched to its end.
static constexpr size_t MaxFiles = 500'000;

llvm::ArrayRef<std::string> Listing::filesUnder(const std::string &folder) {
  const auto [known, isNew] = folders.try_emplace(folder);
  std::vector<std::string> &files = known->second;
  if (!isNew)
    return files;
  std::set<std::string> seen{folder};
  for (std::vector<std::string> pending{folder}; !pending.empty() && files.size() < MaxFiles;) {
    const std::string next = std::move(pending.back());
    pending.pop_back();
    noteInput(next);
    std::error_code error;
    for (fs::directory_iterator entry(next, error, false), end; entry != end && !error;
         entry.increment(error)) {
      const llvm::StringRef name = llvm::sys::path::filename(entry->path());
      if (name.starts_with(".") || name == "CMakeFiles" || name == "node_modules")
        continue;
      const bool isLink = entry->type() == fs::file_type::symlink_file;
      const std::string path = isLink ? realPath(entry->path()) : entry->path();
      const bool isFolder =
          isLink ? fs::is_directory(path) : entry->type() == fs::file_type::directory_file;
      if (!isFolder)
        files.push_back(path);
      else if (!isUnder(folder, path) && seen.insert(path).second)
        pending.push_back(path);
      if (isLink && name.ends_with(".cu") && !path.ends_with(".cu"))
        cudaLinks.try_emplace(path, entry->path());
    }
  }
  sortUnique(files);
  return files;
}

std::string listOf(const std::set<std::string> &paths, bool isWhole) {
  std::vector<std::string> shown;
  for (const std::string &path : paths)
    shown.push_back(relativePath(path));
  return someOf(shown, isWhole ? shown.size() : MaxNamesInLine);
}

} // namespace cuconst
