#include "analysis/paths/Conditions.h"

#include "analysis/ir/Bytes.h"
#include "analysis/ir/SortUnique.h"

namespace cuconst {

static constexpr size_t MaxBranches = 1'000'000;
static constexpr uint64_t MaxSteps = 20'000'000;
/// After so many steps, only single atoms are added to a path or stored with a value.
static constexpr uint64_t StepsAtEase = 500'000;
/// The depth of a small condition, and that from which a path counts as long.
static constexpr uint32_t SmallDepth = 10;
static constexpr uint32_t LongDepth = 24;
static constexpr size_t LargeSize = 200;
/// The operations recurse once for each level.
static constexpr uint32_t MaxDepth = 6'000;

/// LLVM's hash tables reserve the highest keys.
static uint64_t keyOf(uint64_t term) { return term >> 1; }

std::pair<Condition, Condition> Conditions::split(Condition condition, uint32_t atom) const {
  const Branch &branch = branchOf(condition);
  if (branch.atom != atom)
    return {condition, condition};
  return condition.handle & 1 ? std::pair(!branch.low, !branch.high)
                              : std::pair(branch.low, branch.high);
}

Condition Conditions::make(uint32_t atom, Condition low, Condition high) {
  if (low == high)
    return low;
  if (high.handle & 1)
    return !make(atom, !low, !high);
  const auto [entry, isNew] = unique.try_emplace({atom, low.handle, high.handle}, branches.size());
  if (isNew) {
    const uint32_t depth = 1 + std::max(branchOf(low).depth, branchOf(high).depth);
    exhausted |= depth > MaxDepth || branches.size() > MaxBranches;
    branches.push_back({atom, depth, low, high});
  }
  return {entry->second << 1};
}

Conditions::CachedResult &Conditions::cacheEntry(Condition a, Condition b) {
  if (cache.size() < branches.size())
    cache.assign(llvm::PowerOf2Ceil(2 * branches.size() + 256), {});
  return cache[combine(a.handle, b.handle) & (cache.size() - 1)];
}

Condition Conditions::both(Condition a, Condition b) {
  if (a.handle > b.handle)
    std::swap(a, b);
  if (a == Always || a == b)
    return b;
  if (a == Never || a == !b)
    return Never;
  exhausted |= ++steps > MaxSteps;
  if (exhausted)
    return a;
  if (const CachedResult &known = cacheEntry(a, b); known.a == a && known.b == b)
    return known.result;
  const uint32_t top = topOf(a, b);
  const auto [lowOfA, highOfA] = split(a, top);
  const auto [lowOfB, highOfB] = split(b, top);
  const Condition low = both(lowOfA, lowOfB);
  const Condition result = make(top, low, both(highOfA, highOfB));
  cacheEntry(a, b) = {a, b, result};
  return result;
}

bool Conditions::meet(Condition a, Condition b) {
  if (a.handle > b.handle)
    std::swap(a, b);
  if (a == Always || a == b)
    return b.isPossible();
  if (a == Never || a == !b)
    return false;
  exhausted |= ++steps > MaxSteps;
  if (exhausted)
    return true;
  if (const CachedResult &known = cacheEntry(a, b); known.a == a && known.b == b)
    return known.result.isPossible();
  const uint32_t top = topOf(a, b);
  const auto [lowOfA, highOfA] = split(a, top);
  const auto [lowOfB, highOfB] = split(b, top);
  if (meet(lowOfA, lowOfB) || meet(highOfA, highOfB))
    return true;
  cacheEntry(a, b) = {a, b, Never};
  return false;
}

Condition Conditions::newAtom(const Atom &atom) {
  atoms.push_back(atom);
  hasUnevaluated |= atom.kind == Atom::Unevaluated;
  return make(atoms.size() - 1, Never, Always);
}

Condition Conditions::atom(uint64_t key, const Atom &atom) {
  return !atMost({key, 0, 0, 1}, 0, atom);
}

// A new threshold is written in terms of its neighbours: with `n <= 2` and `n <= 8` known, `n <= 4`
// becomes `n <= 2 || (n <= 8 && x)` for a new atom x. So no assignment to the atoms is
// contradictory.
Condition Conditions::atMost(Symbolic number, int64_t limit, const Atom &atom) {
  if (limit < number.low || limit >= number.high)
    return limit < number.low ? Never : Always;
  limit -= number.offset;
  std::map<int64_t, Condition> &known = thresholds[keyOf(number.term)];
  const auto above = known.lower_bound(limit);
  if (above != known.end() && above->first == limit)
    return above->second;
  const Condition surely = above == known.begin() ? Never : std::prev(above)->second;
  const Condition possibly = above == known.end() ? Always : above->second;
  return known[limit] = either(surely, both(possibly, newAtom(atom)));
}

Condition Conditions::compare(Operator op, Symbolic a, Symbolic b, const Atom &atom) {
  const bool isSwapped = a.term < b.term;
  if (isSwapped)
    std::swap(a, b);
  // Both orders of the operands lead to one difference, which is then compared with 0.
  const auto clamp = [](int64_t value) { return std::clamp(value, -Unbounded / 2, Unbounded / 2); };
  Symbolic gap{b.term ? combine(a.term, b.term) : a.term, clamp(a.offset) - clamp(b.offset),
               clamp(a.low) - clamp(b.high), clamp(a.high) - clamp(b.low)};
  if (a.term == b.term)
    gap.low = gap.high = gap.offset;
  const auto isBelow = [&] { return atMost(gap, -1, atom); };
  const auto isAbove = [&] { return !atMost(gap, 0, atom); };
  if (op == Operator::Equal || op == Operator::NotEqual) {
    const Condition below = isBelow();
    const Condition differs = either(below, isAbove());
    return op == Operator::Equal ? !differs : differs;
  }
  const bool asksIfBelow = (op == Operator::Less || op == Operator::GreaterEqual) != isSwapped;
  const Condition strictly = asksIfBelow ? isBelow() : isAbove();
  return op == Operator::Less || op == Operator::Greater ? strictly : !strictly;
}

void Conditions::narrow(Symbolic &number, Condition path) {
  const auto known = thresholds.find(keyOf(number.term));
  if (known == thresholds.end() || exhausted)
    return;
  for (const auto &[limit, condition] : known->second) {
    const int64_t value = limit + number.offset;
    if (value < number.low || value >= number.high)
      continue;
    if (implies(path, condition))
      number.high = value;
    else if (implies(path, !condition))
      number.low = value + 1;
  }
}

std::vector<uint32_t> Conditions::atomsOf(Condition condition) const {
  std::vector<uint32_t> found;
  llvm::DenseSet<uint32_t> seen{0};
  for (llvm::SmallVector<Condition> pending{condition}; !pending.empty();)
    if (const Condition next = pending.pop_back_val(); seen.insert(next.handle >> 1).second) {
      found.push_back(branchOf(next).atom);
      llvm::append_values(pending, branchOf(next).low, branchOf(next).high);
    }
  sortUnique(found);
  std::ranges::reverse(found);
  return found;
}

Condition Conditions::exists(Condition condition, llvm::function_ref<bool(uint32_t)> isChosen) {
  llvm::DenseMap<uint32_t, Condition> done;
  const auto visit = [&](const auto &self, Condition part) -> Condition {
    const uint32_t top = branchOf(part).atom;
    if (!top || exhausted)
      return part;
    if (const auto known = done.find(part.handle); known != done.end())
      return known->second;
    exhausted |= ++steps > MaxSteps;
    const auto [low, high] = split(part, top);
    const Condition ifLow = self(self, low);
    const Condition ifHigh = self(self, high);
    const Condition result = isChosen(top) ? either(ifLow, ifHigh) : make(top, ifLow, ifHigh);
    return done[part.handle] = result;
  };
  return visit(visit, condition);
}

// This is Coudert and Madre's `restrict`.
Condition Conditions::simplify(Condition condition, Condition within) {
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, Condition> done;
  const auto visit = [&](const auto &self, Condition part, Condition care) -> Condition {
    if (part == care || part == !care)
      return part == care ? Always : Never;
    const uint32_t top = topOf(part, care);
    if (!branchOf(part).atom || !branchOf(care).atom || exhausted)
      return part;
    if (const auto known = done.find({part.handle, care.handle}); known != done.end())
      return known->second;
    ++steps;
    const auto [low, high] = split(part, top);
    const auto [careLow, careHigh] = split(care, top);
    Condition result;
    if (low == high)
      result = self(self, part, either(careLow, careHigh));
    else if (careLow == Never || careHigh == Never)
      result = careLow == Never ? self(self, high, careHigh) : self(self, low, careLow);
    else
      result = make(top, self(self, low, careLow), self(self, high, careHigh));
    return done[{part.handle, care.handle}] = result;
  };
  return visit(visit, condition, within);
}

bool Conditions::isSmall(Condition condition) const {
  return branchOf(condition).depth <= (steps < StepsAtEase ? SmallDepth : 2);
}

bool Conditions::isLarge(Condition condition) const {
  if (branchOf(condition).depth <= LongDepth)
    return false;
  llvm::SmallDenseSet<uint32_t, 512> seen{0};
  for (llvm::SmallVector<Condition> pending{condition};
       !pending.empty() && seen.size() <= LargeSize;)
    if (const Condition next = pending.pop_back_val(); seen.insert(next.handle >> 1).second)
      llvm::append_values(pending, branchOf(next).low, branchOf(next).high);
  return seen.size() > LargeSize;
}

Condition Conditions::affordable(Condition test, Condition path, Site site) {
  if (branchOf(test).depth <= 1 || (isSmall(test) && !isLarge(path)))
    return test;
  if (!standIns.contains(test.handle >> 1)) {
    Atom made{Atom::Unknown, site};
    for (const uint32_t each : atomsOf(test)) {
      made.kind = std::max(made.kind, atoms[each].kind);
      made.reason = std::max(made.reason, atoms[each].reason);
    }
    standIns[test.handle >> 1] = newAtom(made);
  }
  return {standIns[test.handle >> 1].handle ^ (test.handle & 1)};
}

Condition Conditions::forgetExits(Condition before, Condition after) {
  if (before == after || !after.isPossible() || branchOf(after).depth <= LongDepth)
    return after;
  const std::vector<uint32_t> deciding = atomsOf(simplify(after, before));
  if (deciding.size() == 1 && atoms[deciding[0]].kind == Atom::Unevaluated)
    return after;
  for (const uint32_t each : deciding)
    atoms[each].kind = std::max(atoms[each].kind, Atom::Unknown);
  return before;
}

} // namespace cuconst
