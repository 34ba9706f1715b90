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

/// The path is one that tool/CMakeLists.txt lists.
inline llvm::StringRef embeddedFile(llvm::StringRef path) {
  const auto *file =
      llvm::find_if(embeddedFiles(), [&](const EmbeddedFile &each) { return each.path == path; });
  assert(file != embeddedFiles().end());
  return file->contents;
}

/// Clang's own headers, by the names that they are included with.
llvm::ArrayRef<EmbeddedFile> clangHeaders();

} // namespace cuconst
