#include "analysis/machine/Boundaries.h"

#include "analysis/machine/NumberRows.h"

namespace cuconst {

/// A part of the grid is thin if it is one of at least this many.
static constexpr int64_t FewestSlices = 32;

static bool isPositionInGrid(const Number &number) {
  return number.exact && number.term && number.sources & FromBlock;
}

bool isClamp(const Number &a, const Number &b) {
  return a.isUniform() != b.isUniform() && isPositionInGrid(a.isUniform() ? b : a);
}

static bool crosses(const Number &position, const Number &limit) {
  const int64_t valuesInWarp = position.isUniform() ? 1 : WarpSize;
  const bool isWide = Wide{position.high} - position.low >= Wide{FewestSlices} * valuesInWarp;
  const bool isFixedLimit = !(limit.sources & (FromPosition | FromData)) &&
                            (!(limit.sources & FromBlock) || limit.sources & FromBoundary);
  return isPositionInGrid(position) && !(position.sources & FromData) && isWide && isFixedLimit;
}

void markBoundary(Number &result, Operator op, const Number &a, const Number &b) {
  const bool isEquality = op == Operator::Equal || op == Operator::NotEqual;
  if (result.value())
    return;
  if (isEquality && a.rareOutcome && b.value() == 0) {
    result.rareOutcome = *a.rareOutcome == (op == Operator::NotEqual);
  } else if (crosses(a, b) || crosses(b, a)) {
    if (!result.isUniform())
      result.sources = (result.sources & ~FromPosition) | FromBoundary;
    if (isEquality)
      result.rareOutcome = op == Operator::Equal;
  }
}

static bool isRarely(const Number &number, bool outcome) {
  const std::optional<int64_t> value = number.value();
  return value ? (*value != 0) != outcome : number.rareOutcome == outcome;
}

std::optional<bool> rareOutcomeOfChoice(const Number &condition, const Number &a, const Number &b) {
  for (const bool outcome : {true, false})
    if ((isRarely(condition, true) || isRarely(a, outcome)) &&
        (isRarely(condition, false) || isRarely(b, outcome)))
      return outcome;
  return std::nullopt;
}

} // namespace cuconst
