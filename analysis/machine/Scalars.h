// C++'s operators on values that are known. Floats are held as the bits of a double.
#pragma once

#include "analysis/ir/Code.h"

#include "llvm/Support/MathExtras.h"

#include <bit>

namespace cuconst {

inline int64_t wrap(uint64_t bits, Scalar type) {
  if (!type.isInteger() || type.bits >= 64)
    return static_cast<int64_t>(bits);
  return type.kind == Scalar::Signed
             ? llvm::SignExtend64(bits, type.bits)
             : static_cast<int64_t>(bits & llvm::maskTrailingOnes<uint64_t>(type.bits));
}

inline int64_t fromDouble(double value, Scalar type) {
  return std::bit_cast<int64_t>(type.bits == 32 ? double{static_cast<float>(value)} : value);
}

/// What C++ leaves undefined, such as a division by zero, has some fixed result.
int64_t compute(Operator op, Scalar type, int64_t x, int64_t y);

} // namespace cuconst
