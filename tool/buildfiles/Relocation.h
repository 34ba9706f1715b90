// Maps the paths of a database that was written elsewhere, in a container or on Windows, onto the
// checkout.
#pragma once

#include <optional>
#include <string>

#include "llvm/ADT/StringRef.h"

namespace cuconst {

/// It begins with a drive letter.
bool isWindowsPath(llvm::StringRef path);

/// It is absolute, here or on Windows.
bool isRooted(llvm::StringRef path);
std::string withSlashes(llvm::StringRef path);

struct Relocation {
  /// Folders, with forward slashes.
  std::string from;
  std::string to;

  /// Replaces `from` wherever a path begins with it, as in "-I/src/app".
  std::string apply(llvm::StringRef word) const;
};

/// Looks for the longest ending of `file` that exists in `home` or a folder above it. With `home`
/// /home/me/app/build, /src/lib/a.cu leads to /home/me/app/lib/a.cu, and so /src to /home/me/app.
std::optional<Relocation> findRelocation(llvm::StringRef file, const std::string &home);

} // namespace cuconst
