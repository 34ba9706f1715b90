// nvcc takes a braced list as a size in a launch, as in `k<<<{8, 8}, {32, 4}>>>()`. Clang does not.
#pragma once

#include "clang/Lex/Preprocessor.h"

namespace cuconst {

/// Is shown each token that the parser takes, and puts a `dim3` before each such list.
class BracedSizes {
public:
  explicit BracedSizes(clang::Preprocessor &preprocessor) : preprocessor(preprocessor) {}
  void see(const clang::Token &token);

private:
  clang::Preprocessor &preprocessor;
  /// Inside chevrons, one more than the open brackets; otherwise 0.
  unsigned depth = 0;
};

} // namespace cuconst
