// An integer as the 32 lanes of a warp hold it. On the host all lanes are equal.
#pragma once

#include "analysis/machine/Budget.h"

#include "analysis/ir/Bytes.h"
#include "analysis/ir/Code.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <array>
#include <memory>

namespace cuconst {

inline constexpr unsigned WarpSize = 32;
using LaneMask = uint32_t;
inline constexpr LaneMask AllLanes = ~LaneMask{0};
using Row = std::array<int64_t, WarpSize>;
using Rows = std::vector<Row>;

/// What a number depends on.
using SourceSet = uint16_t;
enum NumberSource : SourceSet {
  FromPosition = 1, ///< threadIdx, or the number of an OpenMP thread
  FromData = 2,     ///< memory that lanes read at different addresses
  FromUnseen = 4,   ///< code or a test that we cannot follow; findings stay silent
  FromLaunch = 8,   ///< known to us from the launch, but not to the compiler
  FromCaller = 16,  ///< what the unknown caller of an entry point passes
  FromLoop = 32,    ///< a variable of a loop that was not unrolled, in any later trip
  FromGuard = 64,   ///< a test of the program's has set its upper bound
  FromBlock = 128,  ///< blockIdx, in a grid of several blocks
  FromClamp = 256,  ///< a position in the grid on one side of a limit, and that limit on the other
  FromMemory = 512, ///< data other than that of constant tables
  FromBoundary = 1024,    ///< on which side of a limit a position in a wide grid lies
  FromHandle = 2048,      ///< an object that the unknown caller of an entry point passes
  FromCommandLine = 4096, ///< the text of `argv`
  /// A computation on known values that we cannot do, such as `typeid(T) == typeid(float)`.
  FromUnevaluated = 8192,
};

/// When `exact`, lane l holds `rows[k][l] + U` for one k, or `base + U` if there are no rows. U is
/// 0 if `term` is, and otherwise an unknown multiple of `step` that all lanes share and that
/// `term` names. When not `exact`, the rows only promise that lanes with equal entries hold equal
/// values, and at most `limit` values occur. Floats are held as the bits of a double.
///
/// Sums of unknown values are assumed not to overflow.
struct Number {
  std::shared_ptr<const Rows> rows;
  int64_t base = 0;
  uint64_t term = 0;
  int64_t step = 0;
  int64_t low = 0;
  int64_t high = 0;
  /// Numbers with the same non-zero choice have the same k.
  uint64_t choice = 0;
  /// The identity of the number whose lanes a xor shuffle exchanged to give this one.
  uint64_t exchanged = 0;
  /// When not `exact`, lanes differ by multiples of this.
  uint32_t grain = 1;
  SourceSet sources = 0;
  uint8_t limit = WarpSize;
  bool exact = true;
  /// As a condition, it has this outcome only in a thin slice of the grid, as `y == 0` has `true`.
  std::optional<bool> rareOutcome;
  /// The latest of the reasons why it is unknown.
  ReasonId reason;

  static Number constant(int64_t value) { return {.base = value, .low = value, .high = value}; }
  static Number uniform(uint64_t term, int64_t low = -Unbounded, int64_t high = Unbounded,
                        int64_t step = 1) {
    return {.term = term, .step = step, .low = low, .high = high};
  }
  static Number known(const Row &row, SourceSet sources);
  static Number mask(LaneMask lanes);
  /// May differ in every lane.
  static Number scattered(uint64_t term, SourceSet sources);

  bool isUniform() const { return !rows; }
  bool isConcrete() const { return exact && !term; }
  std::optional<int64_t> value() const {
    return !rows && !term ? std::optional(base) : std::nullopt;
  }
  /// Is certainly the same value as `other`.
  bool sameAs(const Number &other) const;
  uint64_t identity() const;
};

/// Some pure function of the operands, which `function` names.
Number mix(uint64_t function, const Number &a, const Number &b = {});

Number apply(Operator op, Scalar type, const Number &a, const Number &b);
Number convert(const Number &number, Scalar from, Scalar to);
/// Narrows the range of an unknown value to what its type can hold.
Number bound(Number number, Scalar type);

/// Each lane takes `a` where `condition` is not zero, and otherwise `b`.
Number select(const Number &condition, const Number &a, const Number &b);
/// Covers `before`, `after` and what further trips of a loop would make of them.
Number widen(const Number &before, const Number &after, uint64_t term);

unsigned countDistinct(const Row &row, LaneMask lanes);

/// The lanes that are running: one of the options, or any part of one if `partial`.
struct Active {
  llvm::SmallVector<LaneMask, 2> options{AllLanes};
  bool partial = false;

  bool operator==(const Active &) const = default;
  LaneMask possible() const;
  /// Those for which `condition` is `truth`.
  Active where(const Number &condition, bool truth) const;
  void simplify();
};

/// Bounds on how many values the active lanes hold.
Ways countWays(const Number &number, const Active &active);

} // namespace cuconst
