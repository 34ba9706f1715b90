// The sources that CMake and Make files spell out for each target.
#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace cuconst {

/// As ListedTarget, with real paths in the place of indices.
struct SpelledTarget {
  std::string name;
  /// The folder of the file that defines it.
  std::string folder;
  std::vector<std::string> sources;
  std::vector<std::string> candidates;
  bool isComplete = true;
  bool isModule = false;
};

/// `files`: all of the tree's, sorted.
std::vector<SpelledTarget> readCMakeTargets(llvm::ArrayRef<std::string> files);
std::vector<SpelledTarget> readMakeTargets(const std::string &makefile,
                                           llvm::ArrayRef<std::string> files);

} // namespace cuconst
