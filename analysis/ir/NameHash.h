// An identifier as a number that is the same in every run.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"

namespace cuconst {

using NameHash = uint64_t;

/// The top bit stays clear, as LLVM's hash tables reserve the highest values.
inline NameHash nameHash(llvm::StringRef identifier) { return llvm::xxh3_64bits(identifier) >> 1; }

/// A fingerprint of two numbers. It is never 0.
inline uint64_t combine(uint64_t a, uint64_t b) {
  uint64_t x = (a ^ (a >> 29)) * 0x9e3779b97f4a7c15ULL + b;
  x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93ULL;
  x ^= x >> 32;
  return x ? x : 1;
}

} // namespace cuconst
