#include "tool/files/Files.h"

#include "tool/files/Inputs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;

namespace cuconst {

const std::string &currentFolder() {
  static const std::string folder = realPath(".", "");
  return folder;
}

std::string joinPath(llvm::StringRef folder, llvm::StringRef path) {
  llvm::SmallString<256> joined(path.starts_with("/") ? "" : folder);
  llvm::sys::path::append(joined, path);
  llvm::sys::path::remove_dots(joined);
  return joined.empty() ? "." : joined.str().str();
}

/// Most paths of a run lie in a few folders.
static llvm::StringMap<std::string> realFolders;

void forgetRealPaths() { realFolders.clear(); }

std::string realPath(llvm::StringRef path, llvm::StringRef folder) {
  std::string joined = joinPath(folder, path);
  llvm::SmallString<256> real;
  const bool isAbsolute = joined.starts_with('/');
  if ((!isAbsolute || fs::is_symlink_file(joined)) && !fs::real_path(joined, real))
    return real.str().str();
  const std::string parent = folderOf(joined);
  if (parent == joined || joined.size() > PATH_MAX || !isAbsolute)
    return joined;
  std::string &realParent = realFolders[parent];
  if (realParent.empty())
    realParent = realPath(parent, "/");
  real = joinPath(realParent, llvm::sys::path::filename(joined));
  llvm::sys::path::remove_dots(real, true);
  return real.str().str();
}

std::string folderOf(llvm::StringRef path) {
  const llvm::StringRef parent = llvm::sys::path::parent_path(path);
  return parent.empty() ? "/" : parent.str();
}

bool isUnder(llvm::StringRef path, llvm::StringRef folder) {
  return path.consume_front(folder.rtrim('/')) && (path.empty() || path.front() == '/');
}

bool isUnderAny(llvm::StringRef path, llvm::ArrayRef<std::string> folders) {
  return llvm::any_of(folders, [&](const std::string &folder) { return isUnder(path, folder); });
}

std::string commonFolder(llvm::StringRef a, llvm::StringRef b) {
  std::string folder = a.str();
  while (folder != "/" && !isUnder(b, folder))
    folder = folderOf(folder);
  return folder;
}

std::string relativePath(llvm::StringRef path, llvm::StringRef folder) {
  if (path == folder)
    return ".";
  return (isUnder(path, folder) ? path.drop_front(folder.size()).ltrim('/') : path).str();
}

std::optional<std::string> findUpward(llvm::StringRef start, llvm::StringRef name) {
  for (std::string folder = start.str();; folder = folderOf(folder)) {
    if (fs::exists(joinPath(folder, name)))
      return folder;
    if (folder == "/")
      return std::nullopt;
  }
}

llvm::Expected<std::string> readBytes(llvm::StringRef path) {
  noteInput(path);
  // A pipe or a device might never end.
  fs::file_status status;
  std::error_code error = fs::status(path, status);
  if (!error && !fs::is_regular_file(status))
    return failure("cannot read {0}: it is not a regular file", relativePath(path));
  if (!error) {
    const auto buffer = llvm::MemoryBuffer::getFile(path, false, false);
    if (buffer)
      return (*buffer)->getBuffer().str();
    error = buffer.getError();
  }
  return failure("cannot read {0}: {1}", relativePath(path), error.message());
}

llvm::Expected<std::string> readText(llvm::StringRef path) {
  llvm::Expected<std::string> bytes = readBytes(path);
  if (!bytes)
    return bytes;
  const llvm::ArrayRef<char> raw(bytes->data(), bytes->size());
  if (std::string converted; llvm::hasUTF16ByteOrderMark(raw)) {
    if (!llvm::convertUTF16ToUTF8String(raw, converted))
      return failure("cannot read {0}: it is not valid UTF-16", relativePath(path));
    return converted;
  }
  return bytes->starts_with("\xEF\xBB\xBF") ? bytes->substr(3) : std::move(*bytes);
}

std::string digestOf(llvm::StringRef bytes) {
  return llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(bytes)), true);
}

} // namespace cuconst
