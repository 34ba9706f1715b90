// Reads the commands of a build.ninja. Nothing is run.
#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace cuconst {

struct NinjaEdge {
  /// As they are written, from the build folder.
  std::vector<std::string> outputs;
  /// With the contents of its response file in the place of `@FILE`. Empty if the edge has no
  /// object or library among its inputs.
  std::string command;
};

llvm::Expected<std::vector<NinjaEdge>> readNinja(const std::string &path);

} // namespace cuconst
