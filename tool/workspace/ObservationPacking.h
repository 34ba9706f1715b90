// Packs what a kernel's run has seen. Its pointers become positions in the kernel's scope.
#pragma once

#include "analysis/device/KernelMemo.h"

namespace cuconst {

/// Nothing if they point to something outside the scope.
std::optional<std::string> packObservations(llvm::StringRef root, const KernelScope &scope,
                                            const Observations &seen);
Observations unpackObservations(llvm::StringRef root, const KernelScope &scope,
                                const Launch &launch, llvm::StringRef bytes);

} // namespace cuconst
