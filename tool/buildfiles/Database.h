// Reads compile_commands.json.
#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace cuconst {

struct DatabaseEntry {
  std::string folder;
  std::string file;
  /// The name by which the command knows it, which may be a link.
  std::string spelledFile;
  std::vector<std::string> words;
};

/// Clang's own reader takes any YAML, expands `@file` by its own rules and names no cause.
llvm::Expected<std::vector<DatabaseEntry>> readDatabase(llvm::StringRef path);

} // namespace cuconst
