// What the recorder has written of one process. docs/run.md describes the lines.
#pragma once

#include "analysis/ir/Location.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <set>

namespace cuconst {

struct Recording {
  std::string path;
  /// For each call site, the source lines of its stack, innermost first.
  std::map<uint64_t, std::vector<Line>> stacks;
  /// The source files on those stacks.
  std::set<Path> files;
  /// The file names of the executables and libraries on those stacks.
  std::set<std::string> binaries;
};

/// Takes the fields of one line in turn. One that is missing is empty, or 0.
class Fields {
public:
  explicit Fields(llvm::StringRef line) : rest(line) {}

  llvm::StringRef word();
  int64_t number();

  llvm::StringRef rest;
};

/// Calls `visit` with each whole line. It holds only a small part of the file in memory.
void forEachLine(const std::string &path, llvm::function_ref<void(Fields)> visit);

} // namespace cuconst
