// C++'s operators and conversions on numbers.
#include "analysis/ir/SortUnique.h"
#include "analysis/machine/Boundaries.h"
#include "analysis/machine/NumberRows.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <bit>
#include <cmath>
#include <numeric>

namespace cuconst {
namespace {

struct Range {
  int64_t low = -Unbounded;
  int64_t high = Unbounded;
};

Range rangeOf(Scalar type) {
  if (!type.isInteger())
    return {};
  const Wide span = Wide{1} << std::min<int>(type.bits, 64);
  if (type.kind == Scalar::Unsigned)
    return {0, saturate(span - 1)};
  return {saturate(-span / 2), saturate(span / 2 - 1)};
}

int64_t wrap(uint64_t bits, Scalar type) {
  if (!type.isInteger() || type.bits >= 64)
    return static_cast<int64_t>(bits);
  return type.kind == Scalar::Signed
             ? llvm::SignExtend64(bits, type.bits)
             : static_cast<int64_t>(bits & llvm::maskTrailingOnes<uint64_t>(type.bits));
}

int64_t fromDouble(double value, Scalar type) {
  return std::bit_cast<int64_t>(type.bits == 32 ? double{static_cast<float>(value)} : value);
}

template <class T> std::optional<T> computeCommon(Operator op, T a, T b) {
  switch (op) {
  case Operator::Min:
    return std::min(a, b);
  case Operator::Max:
    return std::max(a, b);
  case Operator::Less:
    return a < b;
  case Operator::LessEqual:
    return a <= b;
  case Operator::Greater:
    return a > b;
  case Operator::GreaterEqual:
    return a >= b;
  case Operator::Equal:
    return a == b;
  case Operator::NotEqual:
    return a != b;
  case Operator::Add:
    return a + b;
  case Operator::Subtract:
    return a - b;
  case Operator::Divide:
    return b == 0 ? 0 : a / b;
  default:
    return std::nullopt;
  }
}

int64_t compute(Operator op, Scalar type, int64_t x, int64_t y) {
  if (type.kind == Scalar::Float) {
    const auto a = std::bit_cast<double>(x);
    const auto b = std::bit_cast<double>(y);
    const double result = computeCommon(op, a, b).value_or(a * b);
    return isComparison(op) ? result != 0 : fromDouble(result, type);
  }
  const auto widened = [&](int64_t v) {
    return type.kind == Scalar::Unsigned ? Wide{static_cast<uint64_t>(v)} : Wide{v};
  };
  const Wide a = widened(x);
  const Wide b = widened(y);
  const bool shiftsOut = y < 0 || y >= type.bits;
  switch (op) {
  case Operator::Multiply:
    return wrap(static_cast<uint64_t>(x) * static_cast<uint64_t>(y), type);
  case Operator::Remainder:
    return b == 0 ? 0 : wrap(a % b, type);
  case Operator::ShiftLeft:
    return shiftsOut ? 0 : wrap(static_cast<uint64_t>(x) << y, type);
  case Operator::ShiftRight:
    return wrap(a >> (shiftsOut ? 64 : y), type);
  case Operator::And:
    return x & y;
  case Operator::Or:
    return x | y;
  case Operator::Xor:
    return x ^ y;
  default:
    return wrap(computeCommon(op, a, b).value_or(0), type);
  }
}

/// An end of a range that is unbounded stays so.
Wide stretch(int64_t end) {
  return std::abs(saturate(end)) == Unbounded ? Wide{saturate(end)} * 2 : Wide{end};
}

/// An unsigned value whose range reaches below zero has wrapped in some lanes.
bool mayHaveWrapped(const Number &number, Scalar type) {
  return type.kind == Scalar::Unsigned && number.low < 0;
}

Range corners(const Number &a, const Number &b, llvm::function_ref<Wide(Wide, Wide)> function) {
  const auto [low, high] = std::minmax(
      {function(stretch(a.low), stretch(b.low)), function(stretch(a.low), stretch(b.high)),
       function(stretch(a.high), stretch(b.low)), function(stretch(a.high), stretch(b.high))});
  return {saturate(low), saturate(high)};
}

/// A size that the program tests only from above, as in `if (side > 7) return;`. Where it is
/// squared or made unsigned, we take it not to be negative.
bool isCappedSize(const Number &number) {
  return number.sources & FromGuard && number.isUniform() && number.low <= INT32_MIN &&
         number.high > 0 && number.high < INT32_MAX;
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

/// The rows plus a term cannot be told from a wrapped sum once they leave the type's range.
bool isModest(const Number &number) {
  const auto modest = [](int64_t entry) { return entry > -Unbounded / 4 && entry < Unbounded / 4; };
  return number.rows
             ? llvm::all_of(*number.rows, [&](const Row &row) { return llvm::all_of(row, modest); })
             : modest(number.base);
}

/// What `zipRows` gives for a sum, difference or product. Most steps of an index have one uniform
/// operand, so that case is spelled out for speed.
std::optional<Number> combineRows(Operator op, const Number &a, const Number &b) {
  if (op == Operator::Add && a.isUniform() && !b.isUniform())
    return combineRows(op, b, a);
  if (a.isUniform() || !b.isUniform())
    return zipRows({&a, &b}, [&](auto x) { return compute(op, Int64, x[0], x[1]); });
  const auto other = static_cast<uint64_t>(b.base);
  const uint64_t factor = op == Operator::Multiply ? other : 1;
  const uint64_t shift = op == Operator::Add ? other : op == Operator::Subtract ? -other : 0;
  auto rows = std::make_shared<Rows>(*a.rows);
  for (Row &row : *rows)
    for (int64_t &entry : row)
      entry = static_cast<int64_t>(static_cast<uint64_t>(entry) * factor + shift);
  Number result;
  result.choice = rows->size() > 1 ? a.choice : 0;
  result.sources = a.sources | b.sources;
  result.rows = std::move(rows);
  return result;
}

std::optional<Number> linear(Operator op, Scalar type, const Number &a, const Number &b) {
  if (op == Operator::Multiply && a.value())
    return linear(op, type, b, a);
  const std::optional<int64_t> factor = b.value();
  if (!a.exact || !b.exact || !isModest(a) || !isModest(b))
    return std::nullopt;
  Number scale = b;
  if (op == Operator::Multiply) {
    if (!factor || std::abs(*factor) > INT32_MAX || a.step > INT32_MAX)
      return std::nullopt;
    if (*factor == 0)
      return b;
  } else if (factor && type.kind == Scalar::Unsigned && type.bits == 32) {
    scale = Number::constant(wrap(*factor, Int32)); // adding 0xffffffff subtracts 1
  }
  std::optional<Number> result = combineRows(op, a, scale);
  if (!result)
    return std::nullopt;
  if (op == Operator::Multiply) {
    result->term = *factor == 1 ? a.term : combine(a.term, *factor);
    result->step = a.step * std::abs(*factor);
  } else if (op == Operator::Subtract && a.term == b.term) {
    return mapLanes({&*result}, [&](auto x) { return wrap(x[0], type); });
  } else {
    const bool onlyOne = !b.term || (!a.term && op == Operator::Add);
    result->term = onlyOne ? a.term + b.term : combine(combine(a.term, b.term), uint64_t(op));
    result->step = std::gcd(a.step, b.step);
  }
  return within(std::move(*result), resultRange(op, type, a, scale));
}

/// The values that the unknown term of `number` can take in one row.
struct Terms {
  Wide first = 0;
  Wide last = 0;
  Wide step = 1;

  Terms(const Number &number, const Row &row) : step(number.step) {
    first = roundUp(stretch(number.low) - std::ranges::min(row));
    last = std::max(first, roundUp(stretch(number.high) - std::ranges::max(row) + 1) - step);
  }
  Wide roundUp(Wide value) const {
    // Dividing 128 bits is slow, and steps are mostly powers of two.
    return step & (step - 1) ? value + (step - value % step) % step : (value + step - 1) & -step;
  }
  bool contains(Wide term) const { return term >= first && term <= last; }
  Wide count() const { return (last - first) / step + 1; }
};

/// Evaluates `function` for the terms that `pick` finds representative of each row.
std::optional<Number> sample(const Number &number, uint64_t name,
                             llvm::function_ref<void(const Row &, std::vector<Wide> &)> pick,
                             llvm::function_ref<int64_t(Wide)> function) {
  auto rows = std::make_shared<Rows>();
  for (const Row &row : rowsOf(number)) {
    std::vector<Wide> terms;
    pick(row, terms);
    sortUnique(terms);
    if (terms.empty() || rows->size() + terms.size() > 8 * MaxRows)
      return std::nullopt;
    for (const Wide term : terms) {
      Row &made = rows->emplace_back();
      for (unsigned lane = 0; lane < WarpSize; ++lane)
        made[lane] =
            lane && row[lane] == row[lane - 1] ? made[lane - 1] : function(term + row[lane]);
    }
  }
  Number result;
  result.sources = number.sources;
  result.choice = name;
  result.rows = rows;
  return result;
}

/// Makes the rows few, at the price of their tie to other numbers' rows. With a step, the result
/// gains an unknown term.
std::optional<Number> condense(std::optional<Number> number, uint64_t name, int64_t step) {
  if (!number)
    return number;
  Rows rows = *number->rows;
  for (Row &row : rows)
    if (step) {
      const int64_t offset = row[0] / step * step - (row[0] % step < 0 ? step : 0);
      for (int64_t &entry : row)
        entry = compute(Operator::Subtract, Int64, entry, offset);
    }
  sortUnique(rows);
  if (rows.size() > MaxRows)
    return std::nullopt;
  number->choice = rows.size() > 1 ? name : 0;
  number->term = step ? name : 0;
  number->step = step;
  number->rows = std::make_shared<Rows>(std::move(rows));
  return number;
}

/// Spells out a number whose term has few values.
Number enumerate(const Number &number) {
  if (!number.exact || !number.term || !isModest(number))
    return number;
  if (number.isUniform() && stretch(number.high) - stretch(number.low) > Wide{10} * number.step)
    return number;
  const Rows rows = rowsOf(number);
  if (Terms(number, rows[0]).count() * rows.size() > 8)
    return number;
  const auto all = [&](const Row &row, std::vector<Wide> &picked) {
    const Terms terms(number, row);
    for (Wide term = terms.first; term <= terms.last && picked.size() <= MaxRows * 8;
         term += terms.step)
      picked.push_back(term);
  };
  const uint64_t name =
      combine(combine(number.term, number.choice), saturate(Terms(number, rows[0]).first));
  return sample(number, name, all, [](Wide v) { return static_cast<int64_t>(v); }).value_or(number);
}

/// Whether the sign of `gap` can change at any lane, or at none, as for `i < n` with an unknown
/// `n`. A row for each such place would say no more than "some lanes", and be slow to work with.
bool mayTurnAnywhere(const Number &gap) {
  if (!gap.rows || gap.rows->size() > 1 || gap.step != 1)
    return false;
  const Row &row = gap.rows->front();
  const Terms terms(gap, row);
  const auto [least, most] = std::ranges::minmax(row);
  return terms.first < -most && terms.last > -least && countDistinct(row, AllLanes) == WarpSize;
}

std::optional<Number> compare(Operator op, Scalar type, const Number &a, const Number &b) {
  const bool ordered = op != Operator::Equal && op != Operator::NotEqual;
  if (ordered && (mayHaveWrapped(a, type) || mayHaveWrapped(b, type)))
    return std::nullopt;
  if (!ordered && ((mayHaveWrapped(a, type) && b.high > INT32_MAX) ||
                   (mayHaveWrapped(b, type) && a.high > INT32_MAX)))
    return std::nullopt;
  const auto verdict = [&](Wide gap) { return compute(op, Int64, saturate(gap), 0); };
  const Range gaps = resultRange(Operator::Subtract, Int64, a, b);
  if (verdict(gaps.low) == verdict(gaps.high) && (ordered || gaps.low > 0 || gaps.high < 0))
    return Number::constant(verdict(gaps.low));
  const std::optional<Number> gap = linear(Operator::Subtract, Int64, a, b);
  if (!gap || gap->isConcrete())
    return gap ? mapLanes({&*gap}, [&](auto x) { return verdict(x[0]); }) : gap;
  if (ordered && mayTurnAnywhere(*gap))
    return std::nullopt;
  const auto nearZero = [&](const Row &row, std::vector<Wide> &picked) {
    const Terms terms(*gap, row);
    for (const int64_t entry : llvm::ArrayRef(row).take_front(gap->isUniform() ? 1 : WarpSize))
      for (const int side : {-1, 0, 1})
        picked.push_back(
            std::clamp(terms.roundUp(-entry) + side * terms.step, terms.first, terms.last));
  };
  const uint64_t name = combine(gap->identity(), uint64_t(op));
  const std::optional<Number> result = condense(sample(*gap, name, nearZero, verdict), name, 0);
  return result ? std::optional(normalise(*result)) : result;
}

/// For an operation with a constant that treats x and x + period alike, up to a shift of the
/// result by a multiple of `resultStep` (0: no shift).
std::optional<Number> periodic(Operator op, Scalar type, const Number &a, int64_t constant,
                               int64_t period, int64_t resultStep) {
  if (period <= 0 || period > INT32_MAX || a.step > INT32_MAX)
    return std::nullopt;
  const int64_t cycle = std::lcm(period, a.step);
  const bool everyResidue = cycle / a.step <= 32;
  const bool cuts = op == Operator::Divide || op == Operator::Remainder;
  if (!everyResidue && !cuts && op != Operator::ShiftRight &&
      !(op == Operator::And && constant == period - 1))
    return std::nullopt;
  const auto pick = [&](const Row &row, std::vector<Wide> &picked) {
    const Terms terms(a, row);
    const auto [least, most] = std::ranges::minmax(row);
    const auto addCycle = [&](Wide start) {
      if (everyResidue) {
        for (Wide term = start; term < start + cycle; term += a.step)
          picked.push_back(term);
        return;
      }
      // Only where a lane crosses a multiple of the period does the pattern change.
      for (const int64_t entry : llvm::ArrayRef(row).take_front(a.isUniform() ? 1 : WarpSize)) {
        const Wide rest = ((-start - entry) % period + period) % period;
        const int64_t grain = std::gcd(period, a.step);
        picked.push_back(start + (rest + grain - 1) / grain * grain);
      }
    };
    addCycle(terms.roundUp(-least));
    if (a.low >= 0 || (type.kind == Scalar::Unsigned && llvm::isPowerOf2_64(period)) || !cuts)
      return;
    // Division rounds towards zero, so negative values have patterns of their own.
    addCycle(terms.roundUp(-most) - cycle - a.step);
    for (Wide term = terms.roundUp(-most); term < -least && picked.size() <= 8 * MaxRows;
         term += a.step)
      picked.push_back(term);
  };
  const uint64_t name = combine(combine(a.identity(), constant), uint64_t(op));
  const std::optional<Number> sampled =
      sample(a, name, pick, [&](Wide v) { return compute(op, type, wrap(v, type), constant); });
  return condense(sampled, name, everyResidue ? resultStep : std::max<int64_t>(resultStep, 1));
}

std::optional<Number> withConstant(Operator op, Scalar type, const Number &a, int64_t constant) {
  const int64_t bits = wrap(constant, {Scalar::Signed, type.bits});
  const auto span = static_cast<int64_t>(llvm::NextPowerOf2(bits < 0 ? ~bits : bits));
  switch (op) {
  case Operator::Divide:
    return periodic(op, type, a, constant, constant, 1);
  case Operator::Remainder:
    return periodic(op, type, a, constant, constant, 0);
  case Operator::ShiftRight:
    return constant >= 0 && constant < 31 ? periodic(op, type, a, constant, 1L << constant, 1)
                                          : std::nullopt;
  case Operator::And:
    return periodic(op, type, a, constant, span, bits < 0 ? span : 0);
  case Operator::Or:
    return periodic(op, type, a, constant, span, bits < 0 ? 0 : span);
  case Operator::Xor:
    return periodic(op, type, a, constant, span, span);
  default:
    return std::nullopt;
  }
}

std::optional<Number> applyExactly(Operator op, Scalar type, const Number &a, const Number &b) {
  const std::optional<int64_t> constant = b.value();
  if (isComparison(op))
    return compare(op, type, a, b);
  if (op == Operator::ShiftLeft && constant && *constant >= 0 && *constant < 31)
    return linear(Operator::Multiply, type, a, Number::constant(1L << *constant));
  if (op <= Operator::Multiply)
    if (std::optional<Number> result = linear(op, type, a, b))
      return result;
  const bool picksOne = op == Operator::Min || op == Operator::Max;
  if (picksOne && !mayHaveWrapped(a, type) && !mayHaveWrapped(b, type) &&
      (a.high <= b.low || b.high <= a.low))
    return (a.high <= b.low) == (op == Operator::Min) ? a : b;
  if (!a.exact || !b.exact || !isModest(a) || !isModest(b))
    return std::nullopt;
  const Number spelledA = enumerate(a);
  const Number spelledB = enumerate(b);
  if (auto result = mapLanes({&spelledA, &spelledB}, [&](auto x) {
        return compute(op, type, wrap(x[0], type), wrap(x[1], type));
      }))
    return result;
  if (op >= Operator::And && op <= Operator::Xor && a.value())
    return applyExactly(op, type, b, a);
  if (!constant)
    return std::nullopt;
  const std::optional<Number> result = withConstant(op, type, a, *constant);
  return result ? std::optional(within(*result, resultRange(op, type, a, b))) : result;
}

uint32_t grainOf(Operator op, const Number &a, const Number &b) {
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

} // namespace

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

static Number applyToUnknown(Operator op, Scalar type, const Number &a, const Number &b) {
  if (auto result = mapLanes({&a, &b}, [&](auto x) { return compute(op, type, x[0], x[1]); }))
    return *result;
  if (type.kind != Scalar::Float)
    if (std::optional<Number> result = applyExactly(op, type, a, b)) {
      result->sources |= a.sources | b.sources;
      result->doubt = std::max(a.doubt, b.doubt);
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
