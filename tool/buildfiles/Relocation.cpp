#include "tool/buildfiles/Relocation.h"

#include "tool/files/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace cuconst {

/// A build folder lies no deeper in its checkout.
static constexpr int MaxLevels = 3;

bool isWindowsPath(llvm::StringRef path) {
  return path.size() > 2 && llvm::isAlpha(path[0]) && path[1] == ':' &&
         (path[2] == '/' || path[2] == '\\');
}

bool isRooted(llvm::StringRef path) { return path.starts_with("/") || isWindowsPath(path); }

std::string withSlashes(llvm::StringRef path) {
  return llvm::sys::path::convert_to_slash(path, llvm::sys::path::Style::windows);
}

std::string Relocation::apply(llvm::StringRef word) const {
  const bool isFromWindows = isWindowsPath(from + "/");
  std::string text = isFromWindows && !word.starts_with("-D") ? withSlashes(word) : word.str();
  const size_t at = isFromWindows ? llvm::StringRef(text).find_insensitive(from) : text.find(from);
  if (at == std::string::npos || llvm::StringRef(text).take_front(at).contains('/'))
    return text;
  const char next = text[at + from.size()];
  return !next || next == '/' ? text.replace(at, from.size(), to) : text;
}

std::optional<Relocation> findRelocation(llvm::StringRef file, const std::string &home) {
  const std::string path = withSlashes(file);
  for (size_t cut = path.find('/', 1); cut != std::string::npos; cut = path.find('/', cut + 1)) {
    std::string folder = home;
    for (int level = 0; level <= MaxLevels && folder != "/"; ++level, folder = folderOf(folder))
      if (llvm::sys::fs::is_regular_file(folder + path.substr(cut)))
        return Relocation{path.substr(0, cut), folder};
  }
  return std::nullopt;
}

} // namespace cuconst
