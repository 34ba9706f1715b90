#include "tool/cache/Dependencies.h"

#include "tool/files/Files.h"
#include "tool/files/Inputs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <set>
#include <sys/stat.h>

namespace fs = llvm::sys::fs;

namespace cuconst {

void noteInputs(llvm::ArrayRef<Dependency> dependencies) {
  for (const Dependency &each : dependencies)
    noteInput(each.path);
}

std::string answerTo(Dependency::Kind kind, const std::string &path) {
  if (kind == Dependency::Target)
    return realPath(path);
  if (kind == Dependency::Contents) {
    const std::optional<std::string> bytes = llvm::expectedToOptional(readBytes(path));
    return bytes ? digestOf(*bytes) : "";
  }
  if (kind == Dependency::Presence) {
    fs::file_status status;
    return fs::status(path, status) ? "" : fs::is_directory(status) ? "d" : "f";
  }
  std::set<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(path, error), end; entry != end && !error;
       entry.increment(error))
    names.insert(llvm::sys::path::filename(entry->path()).str());
  return digestOf(llvm::join(names, "/"));
}

uint64_t stampOf(const std::string &path) {
  struct stat status{};
  if (stat(path.c_str(), &status) || status.st_ctim.tv_sec + 3 > time(nullptr))
    return 0;
  const std::array<int64_t, 6> parts{status.st_size,         status.st_mtim.tv_sec,
                                     status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
                                     status.st_ctim.tv_nsec, static_cast<int64_t>(status.st_ino)};
  return llvm::xxh3_64bits(
      llvm::StringRef(reinterpret_cast<const char *>(parts.data()), sizeof parts));
}

bool DependencyCheck::isUntouched(const Dependency &dependency) {
  if (!dependency.stamp)
    return false;
  const auto [known, isNew] = stamps.try_emplace(dependency.path);
  if (isNew)
    known->second = stampOf(dependency.path);
  return known->second == dependency.stamp;
}

std::string DependencyCheck::currentAnswer(const Dependency &dependency) {
  noteInput(dependency.path);
  if (dependency.kind == Dependency::Contents)
    if (const std::string *draft = drafts.find(dependency.path))
      return digestOf(*draft);
  return isUntouched(dependency) ? dependency.answer : answerTo(dependency.kind, dependency.path);
}

bool DependencyCheck::hold(const std::vector<Dependency> &dependencies) {
  return llvm::all_of(dependencies, [&](const Dependency &each) {
    const auto [known, isNew] = answers[each.kind].try_emplace(each.path);
    if (isNew)
      known->second = currentAnswer(each);
    return known->second == each.answer;
  });
}

} // namespace cuconst
