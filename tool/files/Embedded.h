// The files that are built into the program: headers, lessons and their record.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cuconst {

struct EmbeddedFile {
  llvm::StringRef path;
  llvm::StringRef contents;
};

/// Our own files, sorted by their path from the top of the source tree.
llvm::ArrayRef<EmbeddedFile> embeddedFiles();

/// Clang's own headers, by the names that they are included with.
llvm::ArrayRef<EmbeddedFile> clangHeaders();

} // namespace cuconst
