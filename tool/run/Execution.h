// Runs the program that the user has given to --run, with the recorder in it.
#pragma once

#include "analysis/recording/Recording.h"

#include "llvm/Support/Error.h"

namespace cuconst {

class Execution {
public:
  Execution() = default;
  Execution(const Execution &) = delete;
  /// Removes the recordings.
  ~Execution();

  /// Fails only if the program cannot be started. `toolkit`: the folder of CUDA's headers.
  llvm::Error run(llvm::ArrayRef<std::string> command, const std::string &toolkit);

  /// One for each process that has used CUDA.
  std::vector<Recording> recordings;
  /// Why the run is not a whole one; empty if it is.
  std::string problem;

private:
  void readRecordings();

  std::string folder;
};

} // namespace cuconst
