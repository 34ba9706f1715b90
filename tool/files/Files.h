// Paths, and reading whole files.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

#include <optional>
#include <string>

namespace cuconst {

template <class... Values> llvm::Error failure(const char *format, Values &&...values) {
  return llvm::createStringError(
      llvm::formatv(false, format, std::forward<Values>(values)...).str());
}

const std::string &currentFolder();
/// `path` as seen from `folder`.
std::string joinPath(llvm::StringRef folder, llvm::StringRef path);
/// Absolute, and without symbolic links as far as the path exists.
std::string realPath(llvm::StringRef path, llvm::StringRef folder = currentFolder());
/// `realPath` remembers where folders lead. A new run calls this, as links may have changed.
void forgetRealPaths();
std::string folderOf(llvm::StringRef path);
bool isUnder(llvm::StringRef path, llvm::StringRef folder);
bool isUnderAny(llvm::StringRef path, llvm::ArrayRef<std::string> folders);
std::string commonFolder(llvm::StringRef a, llvm::StringRef b);
/// Relative if it lies under the folder, and otherwise unchanged.
std::string relativePath(llvm::StringRef path, llvm::StringRef folder = currentFolder());
/// The nearest folder at or above `start` that has an entry of that name.
std::optional<std::string> findUpward(llvm::StringRef start, llvm::StringRef name);

llvm::Expected<std::string> readBytes(llvm::StringRef path);
/// UTF-8 without a byte order mark, from UTF-8 or UTF-16.
llvm::Expected<std::string> readText(llvm::StringRef path);
/// A digest for keys and fingerprints that is the same on every machine.
std::string digestOf(llvm::StringRef bytes);

} // namespace cuconst
