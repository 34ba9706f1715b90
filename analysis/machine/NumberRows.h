// Row operations that the files implementing Number share.
#pragma once

#include "analysis/machine/Number.h"

#include "llvm/ADT/STLExtras.h"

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

/// Drops rows that say nothing, and gives a concrete number its true range.
Number normalise(Number number);

/// What some operands hold in one lane.
struct Lane {
  /// One for each operand.
  llvm::ArrayRef<const int64_t *> rows;
  unsigned index = 0;

  int64_t operator[](size_t operand) const { return rows[operand][index]; }
};

/// Fills `result` from one row of each operand. That is a single lane if all are uniform.
using RowFunction = llvm::function_ref<void(llvm::ArrayRef<const int64_t *> rows,
                                            llvm::MutableArrayRef<int64_t> result)>;
std::optional<Number> zipWholeRows(llvm::ArrayRef<const Number *> operands, RowFunction function);

/// Applies `function` to each Lane of each combination of rows, leaving unknown terms aside.
std::optional<Number> zipRows(llvm::ArrayRef<const Number *> operands, const auto &function) {
  return zipWholeRows(operands, [&](auto rows, llvm::MutableArrayRef<int64_t> result) {
    for (Lane lane{rows}; lane.index < result.size(); ++lane.index)
      result[lane.index] = function(lane);
  });
}

/// The same for concrete operands, and nothing for any others.
std::optional<Number> mapLanes(llvm::ArrayRef<const Number *> operands, const auto &function) {
  if (!llvm::all_of(operands, [](const Number *operand) { return operand->isConcrete(); }))
    return std::nullopt;
  std::optional<Number> result = zipRows(operands, function);
  return result && result->rows ? normalise(std::move(*result)) : result;
}

} // namespace cuconst
