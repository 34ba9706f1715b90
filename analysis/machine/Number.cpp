// Making, comparing and merging numbers.
#include "analysis/ir/SortUnique.h"
#include "analysis/machine/Boundaries.h"
#include "analysis/machine/NumberRows.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace cuconst {

static bool isFlat(const Row &row) { return llvm::all_equal(row); }

/// Data differs in every lane, so most numbers share this.
static const std::shared_ptr<const Rows> &everyLane() {
  static const auto rows = [] {
    Row row;
    std::iota(row.begin(), row.end(), 0);
    return std::make_shared<const Rows>(1, row);
  }();
  return rows;
}

Rows rowsOf(const Number &number) {
  if (number.rows)
    return *number.rows;
  Row row;
  row.fill(number.base);
  return {row};
}

/// The usual way for all lanes to differ, and quick to see.
static bool isRising(const Row &row) {
  return std::ranges::adjacent_find(row, std::greater_equal()) == row.end();
}

Row meet(const Row &a, const Row &b) {
  Row classes;
  if (isRising(a) || isRising(b))
    return everyLane()->front();
  // The first lane of each class so far.
  std::array<unsigned, WarpSize> leaders;
  unsigned count = 0;
  for (unsigned lane = 0; lane < WarpSize; ++lane) {
    leaders[count] = lane;
    unsigned found = 0;
    while (a[leaders[found]] != a[lane] || b[leaders[found]] != b[lane])
      ++found;
    count += found == count;
    classes[lane] = leaders[found];
  }
  return classes;
}

Row finestClasses(const Number &number) {
  Row classes{};
  if (number.rows)
    for (const Row &row : *number.rows)
      if (isRising(classes = meet(classes, row)))
        break;
  return classes;
}

/// One row in which lanes agree only if they agree in both numbers.
static std::shared_ptr<const Rows> commonClasses(const Number &a, const Number &b) {
  if (a.rows == everyLane() || b.rows == everyLane())
    return everyLane();
  const Row classes = meet(finestClasses(a), finestClasses(b));
  return isRising(classes) ? everyLane() : std::make_shared<Rows>(1, classes);
}

Number normalise(Number number) {
  if (number.rows && number.isConcrete()) {
    number.low = INT64_MAX;
    number.high = INT64_MIN;
    for (const Row &row : *number.rows) {
      number.low = std::min(number.low, std::ranges::min(row));
      number.high = std::max(number.high, std::ranges::max(row));
    }
  }
  if (number.low == number.high && (number.isConcrete() || std::abs(number.low) != Unbounded)) {
    Number result = Number::constant(number.low);
    result.sources = number.sources;
    return result;
  }
  if (!number.rows || !(llvm::all_of(*number.rows, isFlat) || number.limit == 1))
    return number;
  Number result = Number::uniform(number.identity(), number.low, number.high);
  result.sources = number.sources;
  if (number.exact) {
    result.base = number.rows->front()[0];
    result.step = number.step;
    for (const Row &row : *number.rows)
      result.step = std::gcd(result.step, saturate(Wide{row[0]} - result.base));
    if (number.rows->size() == 1)
      result.term = number.term;
    if (result.step >= Unbounded)
      result.step = 1;
  }
  return result;
}

Number Number::known(const Row &row, SourceSet sources) {
  Number number;
  number.rows = std::make_shared<Rows>(1, row);
  number.sources = sources;
  return normalise(number);
}

Number Number::mask(LaneMask lanes) {
  Row row;
  for (unsigned lane = 0; lane < WarpSize; ++lane)
    row[lane] = lanes >> lane & 1;
  return known(row, FromPosition);
}

Number Number::scattered(uint64_t term, SourceSet sources) {
  Number number = uniform(term);
  number.rows = everyLane();
  number.exact = false;
  number.sources = sources;
  return number;
}

bool Number::sameAs(const Number &other) const {
  if (term != other.term || base != other.base || exact != other.exact || choice != other.choice)
    return false;
  return rows == other.rows || (rows && other.rows && *rows == *other.rows);
}

uint64_t Number::identity() const {
  uint64_t hash = combine(combine(term, base), choice);
  if (rows && exact)
    hash ^= llvm::xxh3_64bits(
        llvm::StringRef(reinterpret_cast<const char *>(rows->data()), rows->size() * sizeof(Row)));
  return combine(hash, exact);
}

std::optional<Number> zipWholeRows(llvm::ArrayRef<const Number *> operands, RowFunction function) {
  Number result;
  // Operands with the same choice share one digit of the combination's index.
  llvm::SmallVector<size_t, 3> strides(operands.size(), 1);
  size_t total = 1;
  bool anyRows = false;
  for (auto [i, operand] : llvm::enumerate(operands)) {
    result.sources |= operand->sources;
    anyRows |= !operand->isUniform();
    if (!operand->rows || operand->rows->size() == 1)
      continue;
    const Number *const mine = operand;
    const auto *twin = llvm::find_if(operands.take_front(i), [&](const Number *earlier) {
      return earlier->rows && mine->choice && earlier->choice == mine->choice &&
             earlier->rows->size() == mine->rows->size();
    });
    if (twin != operands.begin() + i) {
      strides[i] = strides[twin - operands.begin()];
      continue;
    }
    result.choice = total == 1 ? operand->choice : combine(result.choice, operand->choice);
    strides[i] = total;
    total *= operand->rows->size();
    if (total > MaxRows)
      return std::nullopt;
  }
  llvm::SmallVector<const int64_t *, 3> inputs(operands.size());
  if (!anyRows) {
    for (auto [input, operand] : llvm::zip(inputs, operands))
      input = &operand->base;
    function(inputs, result.base);
    result.low = result.high = result.base;
    return result;
  }
  llvm::SmallVector<Row, 3> flatRows;
  flatRows.resize_for_overwrite(operands.size());
  for (auto [flat, operand] : llvm::zip(flatRows, operands))
    if (operand->isUniform())
      flat.fill(operand->base);
  auto rows = std::make_shared<Rows>(total);
  for (size_t k = 0; k < total; ++k) {
    for (auto [input, operand, stride, flat] : llvm::zip(inputs, operands, strides, flatRows))
      input = (operand->rows ? (*operand->rows)[k / stride % operand->rows->size()] : flat).data();
    function(inputs, (*rows)[k]);
  }
  result.rows = std::move(rows);
  return result;
}

/// The most values that a warp can hold.
static unsigned limitOf(const Number &number) {
  if (number.isUniform())
    return 1;
  const Wide span = Wide{number.high} - number.low + 1;
  unsigned most = number.limit;
  if (number.exact || number.rows->size() > 1)
    most = countWays(number, Active{}).max;
  return static_cast<unsigned>(std::clamp<Wide>(span, 1, most));
}

Number mix(uint64_t function, const Number &a, const Number &b) {
  Number result = Number::uniform(combine(combine(function, a.identity()), b.identity()));
  result.sources = a.sources | b.sources;
  result.reason = std::max(a.reason, b.reason);
  if (a.isUniform() && b.isUniform())
    return result;
  // A step of a butterfly reduction, after which the lanes may all agree.
  if ((a.exchanged && a.exchanged == b.identity()) || (b.exchanged && b.exchanged == a.identity()))
    result.sources |= FromUnseen;
  result.exact = false;
  result.limit = std::min(WarpSize, limitOf(a) * limitOf(b));
  if (a.isUniform() || b.isUniform() || a.rows == b.rows)
    result.rows = a.rows ? a.rows : b.rows;
  else
    result.rows = commonClasses(a, b);
  return result;
}

/// The constant by which the single rows of two exact numbers differ, if they do.
static std::optional<int64_t> shiftBetween(const Number &a, const Number &b) {
  if (!a.exact || !b.exact || a.isUniform() != b.isUniform())
    return std::nullopt;
  const auto distance = [](int64_t x, int64_t y) {
    const int64_t gap = saturate(Wide{x} - y);
    return std::abs(gap) == Unbounded ? 1 : gap;
  };
  if (a.isUniform())
    return distance(a.base, b.base);
  if (a.rows->size() != b.rows->size())
    return std::nullopt;
  const int64_t shift = distance(a.rows->front()[0], b.rows->front()[0]);
  for (auto [rowA, rowB] : llvm::zip(*a.rows, *b.rows))
    for (auto [x, y] : llvm::zip(rowA, rowB))
      if (Wide{x} - y != shift)
        return std::nullopt;
  return shift;
}

static Number spanning(Number result, const Number &a, const Number &b) {
  result.low = saturate(std::min(a.low, b.low));
  result.high = saturate(std::max(a.high, b.high));
  result.sources |= a.sources | b.sources;
  result.reason = std::max({result.reason, a.reason, b.reason});
  return result;
}

static Number shifted(const Number &a, const Number &b, int64_t shift, uint64_t term) {
  Number result = a;
  result.term = term;
  result.step = std::max<int64_t>(1, std::gcd(std::gcd(a.step, b.step), shift));
  result.choice = a.rows && a.rows->size() > 1 ? term : 0;
  return spanning(result, a, b);
}

/// The whole warp takes `a` or `b`.
static Number either(const Number &a, const Number &b, uint64_t name) {
  if (const std::optional<int64_t> shift = shiftBetween(a, b))
    return shifted(a, b, *shift, name);
  Rows rows = rowsOf(a);
  llvm::append_range(rows, rowsOf(b));
  sortUnique(rows);
  Number result = spanning(Number::uniform(name), a, b);
  result.exact = a.exact && b.exact && rows.size() <= MaxRows;
  if (rows.size() > MaxRows)
    rows = {meet(finestClasses(a), finestClasses(b))};
  if (result.exact) {
    result.term = a.term || b.term ? name : 0;
    result.step = std::gcd(a.step, b.step);
    result.choice = name;
  } else {
    result.limit = std::max(limitOf(a), limitOf(b));
  }
  result.rows = std::make_shared<Rows>(std::move(rows));
  return normalise(result);
}

static Number selectUnlike(const Number &condition, const Number &a, const Number &b) {
  const uint64_t name = combine(combine(condition.identity(), a.identity()), b.identity());
  if (condition.isUniform()) {
    Number result = either(a, b, name);
    result.sources |= condition.sources & (FromUnseen | FromCaller);
    result.reason = std::max(result.reason, condition.reason);
    return result;
  }
  if (condition.isConcrete() && a.exact && b.exact && a.term == b.term)
    if (auto result = zipRows({&condition, &a, &b}, [](auto x) { return x[0] ? x[1] : x[2]; })) {
      result->term = a.term;
      result->step = a.step;
      return normalise(spanning(*result, a, b));
    }
  Number result = spanning(mix(name, condition, mix(0, a, b)), a, b);
  if (condition.isConcrete() && condition.rows->size() == 1) {
    const Row &takesA = condition.rows->front();
    const Row classesA = finestClasses(a);
    Row classes = finestClasses(b);
    for (unsigned lane = 0; lane < WarpSize; ++lane)
      if (takesA[lane])
        classes[lane] = WarpSize + classesA[lane];
    result.rows = std::make_shared<Rows>(1, classes);
  }
  result.limit = std::min(WarpSize, limitOf(a) + limitOf(b));
  if (condition.sources & FromBlock && isClamp(a, b))
    result.sources |= FromClamp;
  return result;
}

Number select(const Number &condition, const Number &a, const Number &b) {
  if (const std::optional<int64_t> truth = condition.value())
    return *truth ? a : b;
  if (a.sameAs(b))
    return spanning(a, a, b);
  Number result = selectUnlike(condition, a, b);
  result.rareOutcome = rareOutcomeOfChoice(condition, a, b);
  return result;
}

Number widen(const Number &before, const Number &after, uint64_t term) {
  Number result;
  if (const std::optional<int64_t> shift = shiftBetween(before, after)) {
    result = shifted(before, after, *shift, term);
  } else {
    result = Number::scattered(term, before.sources | after.sources);
    result.rows = commonClasses(before, after);
    if (!before.exact && limitOf(after) <= before.limit)
      result.limit = before.limit;
  }
  result.low = after.low < before.low ? (after.low >= 0 ? 0 : -Unbounded) : saturate(before.low);
  result.high = after.high > before.high ? Unbounded : saturate(before.high);
  result.reason = std::max(before.reason, after.reason);
  return result;
}

/// For each value among these lanes, those of them that hold it.
static llvm::SmallVector<LaneMask, WarpSize> groupsOf(const Row &row, LaneMask lanes) {
  llvm::SmallVector<LaneMask, WarpSize> groups;
  Row values;
  for (; lanes; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    values[groups.size()] = row[lane];
    const size_t group = llvm::find(values, row[lane]) - values.begin();
    if (group == groups.size())
      groups.push_back(0);
    groups[group] |= LaneMask{1} << lane;
  }
  return groups;
}

unsigned countDistinct(const Row &row, LaneMask lanes) {
  return isRising(row) ? std::popcount(lanes) : groupsOf(row, lanes).size();
}

LaneMask Active::possible() const {
  return std::accumulate(options.begin(), options.end(), LaneMask{0}, std::bit_or());
}

void Active::simplify() {
  llvm::erase(options, 0);
  sortUnique(options);
  const LaneMask all = possible();
  if (options.size() > MaxRows || (options.size() > 4 && options.back() == all)) {
    options = {all};
    partial = true;
  }
}

Active Active::where(const Number &condition, bool truth) const {
  if (condition.isUniform())
    return *this;
  if (!condition.isConcrete())
    return {options, true};
  Active result{{}, partial};
  for (const Row &row : *condition.rows) {
    LaneMask lanes = 0;
    for (unsigned lane = 0; lane < WarpSize; ++lane)
      lanes |= static_cast<LaneMask>((row[lane] != 0) == truth) << lane;
    for (const LaneMask option : options)
      result.options.push_back(option & lanes);
  }
  result.simplify();
  return result;
}

Ways countWays(const Number &number, const Active &active) {
  if (number.isUniform())
    return {};
  Ways ways{WarpSize, 1};
  for (const Row &row : *number.rows) {
    const bool areAllApart = isRising(row);
    const auto groups = groupsOf(row, areAllApart ? 0 : active.possible());
    for (const LaneMask lanes : active.options) {
      const unsigned count =
          areAllApart ? std::popcount(lanes)
                      : llvm::count_if(groups, [&](LaneMask group) { return group & lanes; });
      ways = {std::min(ways.min, count), std::max(ways.max, count)};
    }
  }
  const Wide span = Wide{number.high} - number.low + 1;
  ways.max =
      static_cast<unsigned>(std::clamp<Wide>(span, 1, std::min<Wide>(ways.max, number.limit)));
  ways.min = number.exact && !active.partial ? std::min(ways.min, ways.max) : 1;
  return ways;
}

} // namespace cuconst
