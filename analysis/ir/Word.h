// An identifier as a number that is the same in every run.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"

namespace cuconst {

using Word = uint64_t;

/// The top bit stays clear, as LLVM's hash tables reserve the highest values.
inline Word wordOf(llvm::StringRef identifier) { return llvm::xxh3_64bits(identifier) >> 1; }

} // namespace cuconst
