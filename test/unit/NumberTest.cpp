#include "analysis/machine/Number.h"

#include <gtest/gtest.h>
#include <numeric>
#include <random>

namespace cuconst {
namespace {

Number laneNumbers() {
  Row row;
  std::iota(row.begin(), row.end(), 0);
  return Number::known(row, FromPosition);
}

Number with(Operator op, const Number &a, int64_t b) {
  return apply(op, Int32, a, Number::constant(b));
}

TEST(Number, WrapsToItsType) {
  EXPECT_EQ(apply(Operator::Subtract, UInt32, Number::constant(0), Number::constant(1)).value(),
            UINT32_MAX);
  EXPECT_EQ(convert(Number::constant(200), Int32, {Scalar::Signed, 8}).value(), -56);
}

TEST(Number, AnUnknownTermCancels) {
  const Number unknown = Number::uniform(7, 0, 100);
  EXPECT_EQ(apply(Operator::Subtract, Int32, with(Operator::Add, unknown, 5), unknown).value(), 5);
}

TEST(Number, ARangeDecidesAComparison) {
  const Number unknown = Number::uniform(7, 0, 100);
  EXPECT_EQ(with(Operator::Less, unknown, 101).value(), 1);
  EXPECT_FALSE(with(Operator::Less, unknown, 100).value());
}

TEST(Number, CountsTheWaysOfTheActiveLanes) {
  const Number quarter = with(Operator::Divide, laneNumbers(), 8);
  EXPECT_EQ(countWays(quarter, {}), (Ways{4, 4}));
  EXPECT_EQ(countWays(quarter, Active().where(with(Operator::Less, laneNumbers(), 9), true)),
            (Ways{2, 2}));
}

TEST(Number, AReasonFollowsWhatIsComputedFromIt) {
  Number withGaps = Number::uniform(7, 0, 100);
  withGaps.reason = ReasonId(3);
  EXPECT_EQ(with(Operator::Multiply, withGaps, 4).reason, withGaps.reason);
  EXPECT_EQ(convert(withGaps, Int32, {Scalar::Float, 32}).reason, withGaps.reason);
  EXPECT_EQ(
      select(with(Operator::Less, withGaps, 9), Number::constant(1), Number::constant(2)).reason,
      withGaps.reason);
}

TEST(Number, ARangeHoldsEveryResult) {
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
  const auto upTo = [&](int64_t most) {
    return std::uniform_int_distribution<int64_t>(1, most)(random);
  };
  for (int round = 0; round < 2000; ++round) {
    const std::array operators{Operator::Add,    Operator::Subtract,  Operator::Multiply,
                               Operator::Divide, Operator::Remainder, Operator::And,
                               Operator::Or,     Operator::Min};
    const Operator op = operators[upTo(operators.size()) - 1];
    const int64_t low = upTo(100) - 50;
    const int64_t high = low + upTo(60);
    const int64_t constant = upTo(40);
    const Number result = with(op, Number::uniform(7, low, high), constant);
    for (int64_t value = low; value <= high; ++value) {
      const int64_t exact = with(op, Number::constant(value), constant).base;
      ASSERT_TRUE(result.low <= exact && exact <= result.high)
          << "round " << round << ", value " << value;
    }
  }
}

} // namespace
} // namespace cuconst
