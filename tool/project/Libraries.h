// What the name of a header tells, where the header is not there to see.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace cuconst {

/// It is a third party's, and not one of the project's own.
bool isLibraryHeader(llvm::StringRef name, bool isAngled);

/// The header that is read in its place, of ours or of the toolkit's; empty if there is none.
llvm::StringRef standInFor(llvm::StringRef name);

/// The name of CUDA's that one of HIP's stands for on NVIDIA's GPUs; empty where cuconst-hip.h
/// defines it.
std::string cudaTwinOf(llvm::StringRef hipName);

/// Whether it belongs to a library that is known to take seconds to parse.
bool isOfLargeLibrary(llvm::StringRef name);

} // namespace cuconst
