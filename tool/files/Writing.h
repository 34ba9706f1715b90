// Writes a whole file without losing its old contents, its other names or its attributes.
#pragma once

#include "llvm/Support/Error.h"

namespace cuconst {

/// Replaces a regular file, and writes through a link or a device. A path that names an open
/// stream, such as /dev/stdout, is appended to.
llvm::Error writeFile(llvm::StringRef path, llvm::StringRef bytes);

/// True if the path leads to the file or terminal that the descriptor is open on.
bool isOpenAs(llvm::StringRef path, int descriptor);

} // namespace cuconst
