// Path conditions, and values that depend on them. With these, a run knows that in
//
//   if (argc > 1) upload(), isSet = true;
//   if (!isSet) upload();
//
// every path makes exactly one upload.
#include "analysis/machine/Machine.h"

#include "llvm/Support/SaveAndRestore.h"

namespace cuconst {

static Symbolic symbolicOf(const Number &number) {
  return {number.term, number.base, number.low, number.high};
}

Atom Machine::atomFor(const Number &number, Site site) const {
  const Atom::Kind kind = inputs.contains(number.term >> 1)  ? Atom::Input
                          : number.sources & FromUnevaluated ? Atom::Unevaluated
                                                             : Atom::Unknown;
  return {kind, site, number.reason};
}

Condition Machine::compare(Operator op, const Number &a, const Number &b, Site site) {
  Atom atom = atomFor(a.value() ? b : a, site);
  if (!a.value() && !b.value()) {
    // The difference of two numbers is tied to each of them.
    atom.kind = std::max({atom.kind, atomFor(b, site).kind, Atom::Unknown});
    atom.reason = std::max(a.reason, b.reason);
  }
  return conditions->compare(op, symbolicOf(a), symbolicOf(b), atom);
}

llvm::SmallVector<Case, 2> Machine::casesOf(const Value &value) {
  llvm::SmallVector<Case, 2> possible;
  for (const Case &each : hasConditions() ? value.cases() : llvm::ArrayRef<Case>())
    if (conditions->meet(state.condition, each.condition))
      possible.push_back(each);
  if (possible.empty()) {
    possible.push_back({Always, value});
    possible[0].value.knownCases = nullptr;
  }
  return possible;
}

Condition Machine::conditionOf(const Value &value, Site site) {
  Condition holds = Never;
  for (const auto &[condition, each] : casesOf(value)) {
    const Number truth = each.isPointer() ? truthOf(each) : each.number;
    holds = conditions->either(
        holds, conditions->both(condition, compare(Operator::NotEqual, truth, {}, site)));
  }
  return holds;
}

Condition Machine::pointsTo(const Value &pointer, const Value &alternative, Site site) {
  if (!pointer.choices)
    return Always;
  if (pointer.cases().empty())
    return compare(Operator::Equal, Number::uniform(pointer.identity()),
                   Number::constant(alternative.object), site);
  Condition holds = Never;
  for (const Case &each : pointer.cases())
    if (each.value.object == alternative.object)
      holds = conditions->either(holds, each.condition);
  return holds;
}

void Machine::restrictPaths(Condition assumption) {
  if (const Condition left = conditions->both(state.condition, assumption); left.isPossible())
    state.condition = left;
}

void Machine::setCases(Value &result, llvm::ArrayRef<Case> cases) {
  Cases merged{result.identity()};
  for (const Case &each : cases) {
    if (!each.condition.isPossible())
      continue;
    auto *same =
        llvm::find_if(merged.all, [&](const Case &c) { return c.value.sameAs(each.value); });
    if (same == merged.all.end()) {
      merged.all.push_back(each);
      continue;
    }
    same->condition = conditions->either(same->condition, each.condition);
    same->value.number = select(result.number, same->value.number, each.value.number);
    if (same->value.meaning != each.value.meaning)
      same->value.meaning = Meaning::None;
  }
  result.knownCases = nullptr;
  const auto isSmall = [&](const Case &each) { return conditions->isSmall(each.condition); };
  if (!hasConditions() || merged.all.size() > MaxCases ||
      (merged.all.size() > 1 && !llvm::all_of(merged.all, isSmall)))
    return;
  if (merged.all.size() == 1)
    result = merged.all[0].value;
  else
    result.knownCases = std::make_shared<Cases>(std::move(merged));
}

void Machine::mapCases(Value &result, const Value &operand,
                       llvm::function_ref<Value(const Value &)> operation) {
  if (!hasConditions() || operand.cases().empty() || result.integer())
    return;
  llvm::SmallVector<Case, 4> mapped;
  for (const Case &each : operand.cases())
    for (Case &inner : casesOf(operation(each.value)))
      mapped.push_back({conditions->both(each.condition, inner.condition), std::move(inner.value)});
  setCases(result, mapped);
}

Value Machine::binaryWithCases(const Node &node, const Value &a, const Value &b) {
  Value result = binary(node, a, b);
  if (!hasConditions() || result.integer())
    return result;
  const auto op = node.detailAs<Operator>();
  const auto isModest = [](const Value &each) {
    return !each.isPointer() && std::abs(each.number.base) < (int64_t{1} << 48);
  };
  // Compared as unsigned, a number that may be negative has another order, and -1 is `npos`.
  const bool isEquality = op == Operator::Equal || op == Operator::NotEqual;
  const bool mayWrap =
      node.type.kind == Scalar::Unsigned && (isEquality ? std::min(a.number.high, b.number.high)
                                                        : std::min(a.number.low, b.number.low)) < 0;
  if (!a.cases().empty()) {
    mapCases(result, a, [&](const Value &each) { return binaryWithCases(node, each, b); });
  } else if (!b.cases().empty()) {
    mapCases(result, b, [&](const Value &each) { return binaryWithCases(node, a, each); });
  } else if (isComparison(op) && node.type.kind != Scalar::Float && isModest(a) && isModest(b) &&
             !mayWrap) {
    const Condition holds = compare(op, a.number, b.number, siteOf(node));
    setCases(result, {{holds, Number::constant(1)}, {!holds, Number::constant(0)}});
  }
  return result;
}

Value Machine::choose(const Value &condition, const Case &a, const Case &b) {
  Value result = choose(condition, a.value, b.value);
  if (!hasConditions() || a.value.sameAs(b.value))
    return result;
  // Two unknown numbers give a third, and most cells of data are of that kind.
  const auto isWorthKeeping = [&](const Value &each) {
    return each.number.value() || !each.cases().empty() || inputs.contains(each.number.term >> 1);
  };
  if ((!isWorthKeeping(a.value) && !isWorthKeeping(b.value)) || !conditions->isSmall(a.condition) ||
      !conditions->isSmall(b.condition))
    return result;
  llvm::SmallVector<Case, 4> all;
  for (const Case *side : {&a, &b}) {
    if (side->value.cases().empty())
      all.push_back(*side);
    for (const Case &each : side->value.cases())
      all.push_back({conditions->both(side->condition, each.condition), each.value});
  }
  // The trips of a widened loop share one condition, so it cannot tell their values apart.
  const auto clashes = [&](const Case &x) {
    return llvm::any_of(all, [&](const Case &y) {
      return !x.value.sameAs(y.value) && conditions->meet(x.condition, y.condition);
    });
  };
  if (conditions->meet(a.condition, b.condition) && llvm::any_of(all, clashes))
    return result;
  setCases(result, all);
  // A value that has not changed keeps its name, so that a loop can see that.
  const auto isSameCase = [](const Case &x, const Case &y) {
    return x.condition == y.condition && x.value.sameAs(y.value);
  };
  for (const Case *side : {&a, &b})
    if (!result.cases().empty() &&
        std::ranges::is_permutation(result.cases(), side->value.cases(), isSameCase))
      return side->value;
  return result;
}

void Machine::simplify(Value &value) {
  if (!hasConditions() || state.condition == Always)
    return;
  if (!value.cases().empty()) {
    llvm::SmallVector<Case, 2> possible = casesOf(value);
    if (possible.size() > 1) {
      int64_t high = INT64_MIN;
      for (Case &each : possible) {
        const llvm::SaveAndRestore inCase(state.condition,
                                          conditions->both(state.condition, each.condition));
        each.value.knownCases = nullptr;
        simplify(each.value);
        high = std::max(high, each.value.number.high);
      }
      if (high > value.number.low && !value.isPointer())
        value.number.high = std::min(value.number.high, high);
      return;
    }
    value = std::move(possible[0].value);
  }
  Number &number = value.number;
  if (value.isPointer() || number.value())
    return;
  Symbolic range = symbolicOf(number);
  conditions->narrow(range, state.condition);
  number.low = range.low;
  number.high = range.high;
  if (number.low == number.high)
    number = Number::constant(number.low);
}

Value Machine::forEachCase(const Value &value, llvm::function_ref<Value(const Value &)> work) {
  if (value.cases().empty())
    return work(value);
  const llvm::SmallVector<Case, 2> cases = casesOf(value);
  return fork(cases.size(), [&](size_t index) { return work(cases[index].value); }, cases);
}

} // namespace cuconst
