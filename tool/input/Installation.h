// Finds the headers on this machine: the CUDA Toolkit's, Clang's own and GCC's.
#pragma once

#include "tool/input/Command.h"

#include "llvm/Support/Error.h"

namespace cuconst {

/// Tries `chosen` (--cuda-path), the command's own toolkit, CUDA_HOME and CUDA_PATH, PATH, and the
/// usual places.
llvm::Expected<Toolkit> findToolkit(llvm::StringRef chosen, const Command &command);
/// Clang's resource folder; empty if it is missing.
const std::string &clangResources();
/// The folder of the GCC that a compiler's name stands for, or else of the newest; may be empty.
const std::string &gccFolder(const std::string &compiler);
/// Whether the toolkit, the compiler or the C library has a header of that name.
bool isStandardHeader(llvm::StringRef name, const Toolkit &toolkit);

} // namespace cuconst
