// Text that stands in for files on the disk: an editor's unsaved buffers, or fixes on trial.
#pragma once

#include "tool/files/Files.h"

#include "llvm/ADT/StringMap.h"

namespace cuconst {

class Drafts {
public:
  /// `path` is a real path. Without `contents`, the disk counts again.
  void set(llvm::StringRef path, std::optional<std::string> contents) {
    if (contents)
      texts[path] = std::move(*contents);
    else
      texts.erase(path);
  }

  /// Null if the file has no draft.
  const std::string *find(llvm::StringRef path) const {
    const auto found = texts.empty() ? texts.end() : texts.find(realPath(path, "/"));
    return found == texts.end() ? nullptr : &found->second;
  }

  /// The draft, or else what the disk has.
  llvm::Expected<std::string> read(llvm::StringRef path) const {
    if (const std::string *draft = find(path))
      return *draft;
    return readBytes(path);
  }

private:
  llvm::StringMap<std::string> texts;
};

} // namespace cuconst
