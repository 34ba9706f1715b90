#include "tool/files/Writing.h"

#include "tool/files/Files.h"

#include "llvm/Support/FileSystem.h"

#include <sys/xattr.h>
#include <unistd.h>

namespace cuconst {

namespace fs = llvm::sys::fs;

bool isOpenAs(llvm::StringRef path, int descriptor) {
  fs::file_status named;
  fs::file_status open;
  return !fs::status(path, named) && !fs::status(descriptor, open) && fs::equivalent(named, open);
}

static std::error_code writeAll(int descriptor, llvm::StringRef bytes, bool closes) {
  llvm::raw_fd_ostream out(descriptor, closes);
  out << bytes;
  if (closes)
    out.close();
  else
    out.flush();
  const std::error_code error = out.error();
  out.clear_error();
  return error;
}

static std::error_code writeInPlace(llvm::StringRef path, llvm::StringRef bytes, bool appends) {
  int descriptor = -1;
  const std::error_code error =
      fs::openFileForWrite(path, descriptor, appends ? fs::CD_OpenExisting : fs::CD_CreateAlways,
                           appends ? fs::OF_Append : fs::OF_None);
  return error ? error : writeAll(descriptor, bytes, true);
}

/// Beside the target if possible. LLVM reads each '%' in the name as a random digit.
static llvm::Expected<fs::TempFile> temporaryFor(const std::string &target) {
  std::string model = target;
  llvm::replace(model, '%', '_');
  if (folderOf(model) != folderOf(target))
    model = joinPath(folderOf(target.substr(0, target.find('%') + 1)), "cuconst-lint");
  return fs::TempFile::create(model + ".%%%%%%%%.tmp");
}

/// Renaming a new file over the old one is atomic, but would drop the old one's other hard links,
/// extended attributes or owner. Such a file is overwritten, once a complete copy is on the disk.
static llvm::Error replaceFile(const std::string &target, llvm::StringRef bytes) {
  fs::file_status old;
  const bool exists = !fs::status(target, old);
  llvm::Expected<fs::TempFile> copy = temporaryFor(target);
  if (!copy)
    return copy.takeError();
  std::error_code error = writeAll(copy->FD, bytes, false);
  if (!error && exists)
    error = fs::setPermissions(copy->FD, old.permissions());
  if (error)
    return llvm::joinErrors(llvm::errorCodeToError(error), copy->discard());
  const bool canRename =
      exists ? old.getLinkCount() == 1 && listxattr(target.c_str(), nullptr, 0) <= 0 &&
                   !fs::changeFileOwnership(copy->FD, old.getUser(), old.getGroup())
             : !fs::is_symlink_file(target);
  if (canRename)
    return copy->keep(target);
  error = writeInPlace(target, bytes, /*appends=*/false);
  if (!error)
    return copy->discard();
  llvm::Error problem =
      failure("{0}; the new contents are in {1}", error.message(), relativePath(copy->TmpName));
  return llvm::joinErrors(std::move(problem), copy->keep());
}

static llvm::Error write(llvm::StringRef path, llvm::StringRef bytes) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    if (isOpenAs(path, stream)) {
      llvm::outs().flush();
      return llvm::errorCodeToError(writeAll(stream, bytes, false));
    }
  const bool namesDescriptor = isUnder(realPath(folderOf(path)), "/proc");
  if (namesDescriptor || (fs::exists(path) && !fs::is_regular_file(path)))
    return llvm::errorCodeToError(writeInPlace(path, bytes, /*appends=*/true));
  return replaceFile(realPath(path), bytes);
}

llvm::Error writeFile(llvm::StringRef path, llvm::StringRef bytes) {
  if (llvm::Error error = write(path, bytes))
    return failure("cannot write {0}: {1}", relativePath(path), llvm::toString(std::move(error)));
  return llvm::Error::success();
}

} // namespace cuconst
