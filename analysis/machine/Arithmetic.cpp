// C++'s operators and conversions on numbers.
#include "analysis/machine/Boundaries.h"
#include "analysis/machine/ExactLanes.h"
#include "analysis/machine/Ranges.h"
#include "analysis/machine/Scalars.h"

#include <bit>
#include <cmath>
#include <numeric>

namespace cuconst {

static uint32_t grainOf(Operator op, const Number &a, const Number &b) {
  const auto grain = [](const Number &number) -> int64_t {
    return number.isUniform() ? 0 : number.exact ? 1 : number.grain;
  };
  const int64_t factor =
      std::clamp<int64_t>(a.value().value_or(b.value().value_or(1)), 1, INT32_MAX);
  int64_t result = 1;
  if (op == Operator::Add || op == Operator::Subtract)
    result = std::gcd(grain(a), grain(b));
  else if (op == Operator::Multiply)
    result = std::max(grain(a), grain(b)) * factor * (a.value() || b.value());
  else if (op == Operator::ShiftLeft && b.value() == factor && factor < 16)
    result = grain(a) << factor;
  return result > 0 && result < UINT16_MAX ? result : 1;
}

static Number applyToUnknown(Operator op, Scalar type, const Number &a, const Number &b) {
  if (auto result = mapLanes({&a, &b}, [&](auto x) { return compute(op, type, x[0], x[1]); }))
    return *result;
  if (type.kind != Scalar::Float)
    if (std::optional<Number> result = applyExactly(op, type, a, b)) {
      result->sources |= a.sources | b.sources;
      result->reason = std::max(a.reason, b.reason);
      return *result;
    }
  Number result = mix(uint64_t(op) + 1, a, b);
  if (op == Operator::Multiply && type.isInteger() && result.isUniform()) {
    const int64_t stepA = std::gcd(saturate(a.base), a.step);
    const int64_t stepB = std::gcd(saturate(b.base), b.step);
    if (stepA <= INT32_MAX && stepB <= INT32_MAX)
      result.step = std::max<int64_t>(1, stepA * stepB);
  }
  if (type.isInteger())
    result.grain = grainOf(op, a, b);
  if ((op == Operator::Min || op == Operator::Max) && isClamp(a, b))
    result.sources |= FromClamp;
  else if (op == Operator::And || op == Operator::Remainder)
    result.sources &= ~FromClamp;
  if (op == Operator::And && b.value())
    result.limit = std::min<uint64_t>(
        result.limit, 1U << std::min(5, std::popcount(static_cast<uint64_t>(b.base))));
  // `position / width` is nearly uniform for the widths that occur, so "up to 32" would mislead.
  const bool scalesDown = op == Operator::Divide || op == Operator::ShiftRight ||
                          (op == Operator::Multiply && type.kind == Scalar::Float);
  if (scalesDown && !result.isUniform() && !(result.sources & FromData) &&
      (type.kind == Scalar::Float || !b.value()))
    result.sources |= FromUnseen;
  Range range = resultRange(op, type, a, b);
  const Range all = rangeOf(type);
  // Data, unlike an index, does overflow: hashes rely on it.
  if (!result.isUniform() && (range.low < all.low || range.high > all.high))
    range = all;
  return within(std::move(result), range);
}

Number apply(Operator op, Scalar type, const Number &a, const Number &b) {
  if (a.value() && b.value()) {
    Number result = Number::constant(compute(op, type, a.base, b.base));
    result.sources = a.sources | b.sources;
    return result;
  }
  Number result = applyToUnknown(op, type, a, b);
  if (isComparison(op) && type.isInteger())
    markBoundary(result, op, a, b);
  return result;
}

Number convert(const Number &number, Scalar from, Scalar to) {
  if (to == from || to.kind == Scalar::None)
    return number;
  if (to == Bool)
    return apply(Operator::NotEqual, from, number, Number::constant(0));
  if (number.value() && from.kind != Scalar::Float && to.kind != Scalar::Float) {
    Number result = Number::constant(wrap(number.base, to));
    result.sources = number.sources;
    return result;
  }
  if (auto result = mapLanes({&number}, [&](auto x) {
        if (from.kind != Scalar::Float)
          return to.kind == Scalar::Float ? fromDouble(static_cast<double>(x[0]), to)
                                          : wrap(x[0], to);
        const auto real = std::bit_cast<double>(x[0]);
        if (to.kind == Scalar::Float)
          return fromDouble(real, to);
        return std::abs(real) < 0x1p62 ? wrap(static_cast<int64_t>(real), to) : 0;
      }))
    return *result;
  if (from.kind == Scalar::Float || to.kind == Scalar::Float)
    return bound(mix(combine(from.kind, to.bits), number), to);
  const Range range = rangeOf(to);
  if (number.low >= range.low && number.high <= range.high)
    return number;
  if (to.bits < 32) {
    const int64_t mask = range.high - range.low;
    const Number moved = apply(Operator::Subtract, Int64, number, Number::constant(range.low));
    const Number cut = apply(Operator::And, Int64, moved, Number::constant(mask));
    return apply(Operator::Add, Int64, cut, Number::constant(range.low));
  }
  if (number.exact && (number.low >= 0 || !number.isUniform()))
    return number;
  if (isCappedSize(number)) {
    Number size = number;
    size.low = 0;
    return size;
  }
  Number result = bound(mix(combine(to.kind, to.bits), number), to);
  if (number.isUniform())
    result.step = std::gcd(saturate(number.base), number.step);
  return result;
}

} // namespace cuconst
