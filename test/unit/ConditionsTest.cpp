#include "analysis/paths/Certainty.h"

#include <gtest/gtest.h>

#include <random>

namespace cuconst {
namespace {

// Over six atoms, a truth table fits in one word.
TEST(Conditions, EqualSetsOfPathsHaveEqualHandles) {
  Conditions conditions;
  std::vector<std::pair<Condition, uint64_t>> formulas{{Always, UINT64_MAX}, {Never, 0}};
  for (unsigned atom = 0; atom < 6; ++atom) {
    uint64_t table = 0;
    for (unsigned row = 0; row < 64; ++row)
      table |= uint64_t{row >> atom & 1} << row;
    formulas.emplace_back(conditions.newAtom({}), table);
  }
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the test is to repeat
  while (formulas.size() < 500) {
    const auto [a, ofA] = formulas[random() % formulas.size()];
    const auto [b, ofB] = formulas[random() % formulas.size()];
    formulas.push_back(random() % 2 ? std::pair(conditions.both(a, !b), ofA & ~ofB)
                                    : std::pair(conditions.either(a, b), ofA | ofB));
  }
  for (const auto &[a, ofA] : formulas)
    for (const auto &[b, ofB] : formulas)
      ASSERT_EQ(a == b, ofA == ofB);
}

TEST(Conditions, ComparisonsOfOneNumberAgree) {
  Conditions conditions;
  const auto is = [&](Operator op, int64_t value) {
    return conditions.compare(op, {2, 0, 0, 100}, {0, value, value, value}, {});
  };
  EXPECT_TRUE(conditions.implies(is(Operator::Equal, 2), is(Operator::Less, 4)));
  EXPECT_FALSE(conditions.implies(is(Operator::Less, 4), is(Operator::Equal, 2)));
  EXPECT_EQ(is(Operator::Less, 101), Always);
}

TEST(Certainty, FollowsWhatDecidesTheFault) {
  Conditions conditions;
  const Condition input = conditions.newAtom({Atom::Input});
  const Condition unknown = conditions.newAtom({Atom::Unknown});
  EXPECT_EQ(certaintyOf(conditions, input, input).level, Certainty::Certain);
  EXPECT_EQ(certaintyOf(conditions, input, Always).level, Certainty::OnSomeInput);
  EXPECT_EQ(certaintyOf(conditions, unknown, Always).level, Certainty::Unknown);
  const Condition unevaluated = conditions.newAtom({Atom::Unevaluated});
  EXPECT_EQ(certaintyOf(conditions, unevaluated, unevaluated).level, Certainty::Unknown);
}

} // namespace
} // namespace cuconst
