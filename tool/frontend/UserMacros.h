// Macros that are defined in the user's files, and not in system headers.
#pragma once

#include "clang/Lex/Preprocessor.h"

namespace cuconst {

/// Each definition is NAME=VALUE, with numbers and commas as the value, or NAME to hide a macro.
void defineForUserCode(clang::Preprocessor &preprocessor, llvm::ArrayRef<std::string> definitions);

} // namespace cuconst
