#include "analysis/machine/ExactLanes.h"

#include "analysis/ir/SortUnique.h"
#include "analysis/machine/Ranges.h"
#include "analysis/machine/Scalars.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace cuconst {
namespace {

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

} // namespace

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

} // namespace cuconst
