// The files that are built into the program: stand-in headers, lessons and their record.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cuconst {

struct EmbeddedFile {
  /// Relative to the top of the source tree.
  llvm::StringRef path;
  llvm::StringRef contents;
};

/// Sorted by path.
llvm::ArrayRef<EmbeddedFile> embeddedFiles();

} // namespace cuconst
