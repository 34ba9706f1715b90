// Turns a recording into the event graph that a host run would give, and runs the checks on it.
#pragma once

#include "analysis/findings/Check.h"
#include "analysis/recording/Recording.h"

namespace cuconst {

struct ReplayResult {
  std::vector<Finding> findings;
  /// The declarations of the symbols that a launched kernel reads.
  std::vector<Location> exercised;
  /// The names of the kernels that were launched, and of those that this program has.
  std::vector<std::string> launched;
  std::vector<std::string> matched;

  auto fields() { return std::tie(findings, exercised, launched, matched); }
};

ReplayResult replay(const Program &program, const Recording &recording, const CheckOptions &options,
                    llvm::ArrayRef<const Check *> checks);

} // namespace cuconst
