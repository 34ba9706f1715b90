// Macros that are defined in the user's files, and not in system headers.
#pragma once

#include "clang/Lex/Preprocessor.h"

namespace cuconst {

/// Each definition is NAME=VALUE, with numbers and commas as the value. With `__NVCC__` among
/// them, the user's code does not see Clang's `__CUDA__` either.
void defineForUserCode(clang::Preprocessor &preprocessor, llvm::ArrayRef<std::string> definitions);

} // namespace cuconst
