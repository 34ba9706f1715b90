#include "analysis/machine/Ranges.h"

#include "llvm/Support/MathExtras.h"

namespace cuconst {

Range rangeOf(Scalar type) {
  if (!type.isInteger())
    return {};
  const Wide span = Wide{1} << std::min<int>(type.bits, 64);
  if (type.kind == Scalar::Unsigned)
    return {0, saturate(span - 1)};
  return {saturate(-span / 2), saturate(span / 2 - 1)};
}

static Range corners(const Number &a, const Number &b,
                     llvm::function_ref<Wide(Wide, Wide)> function) {
  const auto [low, high] = std::minmax(
      {function(stretch(a.low), stretch(b.low)), function(stretch(a.low), stretch(b.high)),
       function(stretch(a.high), stretch(b.low)), function(stretch(a.high), stretch(b.high))});
  return {saturate(low), saturate(high)};
}

Range resultRange(Operator op, Scalar type, const Number &a, const Number &b) {
  if (isComparison(op))
    return {0, 1};
  if (type.kind == Scalar::Float)
    return {};
  const bool natural = a.low >= 0 && b.low >= 0;
  switch (op) {
  case Operator::Add:
    return corners(a, b, std::plus<Wide>());
  case Operator::Subtract:
    return corners(a, b, std::minus<Wide>());
  case Operator::Multiply:
    if (isCappedSize(a) && isCappedSize(b))
      return {0, a.high * b.high};
    return corners(a, b, std::multiplies<Wide>());
  case Operator::Divide:
    if (b.low > 0 && !mayHaveWrapped(a, type))
      return {saturate(a.low >= 0 ? a.low / b.high : a.low),
              a.high >= Unbounded ? Unbounded : std::max<int64_t>(0, a.high / b.low)};
    break;
  case Operator::Remainder:
    if (b.low >= 0 && b.high > 0 && b.high < Unbounded)
      return {a.low >= 0 || type.kind == Scalar::Unsigned ? 0 : 1 - b.high,
              a.low >= 0 ? std::min(a.high, b.high - 1) : b.high - 1};
    break;
  case Operator::ShiftRight:
    if (natural && b.low < 63)
      return {0, a.high >= Unbounded ? Unbounded : a.high >> b.low};
    break;
  case Operator::And:
    if (a.low >= 0 || b.low >= 0)
      return {0,
              saturate(std::min(a.low >= 0 ? a.high : Unbounded, b.low >= 0 ? b.high : Unbounded))};
    break;
  case Operator::Or:
  case Operator::Xor:
    if (natural)
      return {0, saturate(Wide{llvm::NextPowerOf2(saturate(std::max(a.high, b.high)))} - 1)};
    break;
  case Operator::Min:
  case Operator::Max:
    if (!mayHaveWrapped(a, type) && !mayHaveWrapped(b, type))
      return corners(a, b,
                     [&](Wide x, Wide y) { return (x < y) == (op == Operator::Min) ? x : y; });
    break;
  default:
    break;
  }
  return rangeOf(type);
}

Number within(Number number, Range range) {
  number.low = range.low;
  number.high = range.high;
  return normalise(std::move(number));
}

Number bound(Number number, Scalar type) {
  if (number.isConcrete())
    return number;
  const Range range = rangeOf(type);
  if (number.low < range.low || number.high > range.high) {
    number.low = range.low;
    number.high = range.high;
  }
  return number;
}

} // namespace cuconst
