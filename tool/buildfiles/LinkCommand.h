// Reads the command lines of linkers and archivers. Nothing is run.
#pragma once

#include "analysis/link/Link.h"

#include "llvm/Support/Error.h"

namespace cuconst {

struct LinkCommand {
  struct Operand {
    /// A real path; for `-lfoo`, each path that the linker tries, in order.
    std::vector<std::string> paths;
    bool isWhole = false;
  };

  /// The real path of what it makes.
  std::string output;
  Binary binary;
  std::vector<Operand> operands;
  bool hasSoname = false;
};

/// The commands that link or archive, among the words of a shell line such as `cd b && ar qc ...`.
llvm::Expected<std::vector<LinkCommand>> readLinkCommands(llvm::ArrayRef<std::string> words,
                                                          std::string folder);

} // namespace cuconst
