// Row operations that the files implementing Number share.
#pragma once

#include "analysis/machine/Number.h"

namespace cuconst {

using Wide = __int128;

inline int64_t saturate(Wide value) {
  return static_cast<int64_t>(std::clamp<Wide>(value, -Unbounded, Unbounded));
}
Rows rowsOf(const Number &number);
/// Labels each lane with the first lane that agrees with it in both rows.
Row meet(const Row &a, const Row &b);
/// One row in which lanes agree only if they agree in every alternative.
Row finestClasses(const Number &number);

/// Applies `function` lane by lane to each combination of rows, leaving unknown terms aside.
std::optional<Number> zipRows(llvm::ArrayRef<const Number *> operands,
                              llvm::function_ref<int64_t(llvm::ArrayRef<int64_t>)> function);
/// Drops rows that say nothing, and gives a concrete number its true range.
Number normalise(Number number);

} // namespace cuconst
