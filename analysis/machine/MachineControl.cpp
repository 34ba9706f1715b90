// The machine's branches, jumps and loops, and the merging of paths.
#include "analysis/machine/Machine.h"
#include "analysis/machine/NumberRows.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace cuconst {

static unsigned undecidedOn(const Decision *path) { return path ? path->undecided : 0; }
static unsigned partingsOn(const Decision *path) { return path ? path->partings : 0; }

Decision *Machine::decide(const Decision *parent, const Number &condition, bool truth) {
  const bool isSettled = condition.isConcrete() && condition.rows && condition.rows->size() == 1;
  const bool isUnseen = !condition.isUniform() && condition.sources & FromUnseen;
  return &decisions.emplace_back(parent, static_cast<uint32_t>(decisions.size() + 1), condition,
                                 truth, undecidedOn(parent) + !isSettled,
                                 partingsOn(parent) + !condition.isUniform(),
                                 isUnseen || (parent && parent->isUnseen),
                                 condition.rareOutcome == truth || (parent && parent->isRare));
}

Value Machine::choose(const Value &condition, const Value &a, const Value &b) {
  Value result = a;
  if (a.sameAs(b)) {
    // The two sides may have narrowed it in different ways.
    if (std::tie(a.number.low, a.number.high, a.number.sources) !=
        std::tie(b.number.low, b.number.high, b.number.sources))
      result.number = select(condition.number, a.number, b.number);
    return result;
  }
  result.number = select(condition.number, a.number, b.number);
  result.loadedFrom = 0;
  if (a.meaning != b.meaning || a.type != b.type) {
    result.meaning = Meaning::None;
    result.type = nullptr;
  }
  if (a.cast != b.cast)
    result.cast = {};
  if (a.number.isUniform() && !result.number.isUniform())
    result.origin = b.number.isUniform() ? condition.origin : b.origin;
  if (a.object == b.object && !a.choices && !b.choices)
    return result;

  Choices choices{{}, static_cast<uint32_t>(decisions.size()), condition.number.isUniform()};
  for (const Value *side : {&a, &b})
    choices.isUniform &= !side->choices || side->choices->isUniform;
  for (const Value *side : {&a, &b})
    for (const Value &value : side->alternatives())
      if (llvm::none_of(choices.values, [&](const Value &seen) {
            return seen.object == value.object && (!value.object || seen.sameAs(value));
          }))
        choices.values.push_back(value);
  result = mix(combine(a.object, b.object), condition.number, result.number);
  if (choices.values.size() <= MaxChoices) {
    result.choices = std::make_shared<Choices>(std::move(choices));
    return result;
  }
  for (const Value &value : choices.values)
    escape(value);
  return result;
}

Machine::State Machine::mergeMemory(const State &a, const State &b, ValueMerger merger,
                                    ObjectId firstAfterA) {
  const auto mergeObject = [&](ObjectId object, const Contents *left, const Contents *right) {
    const auto mergeCell = [&](const Value &x, const Value &y, int64_t offset) {
      return merger(x, y, combine(object, offset));
    };
    ++budget.merges;
    const bool isNewInB = !left && object >= firstAfterA;
    // Globals and outside objects get their ids on first use, but are older than the run.
    if (isNewInB && !llvm::is_contained({Object::Global, Object::Outside}, objects[object].kind))
      return *right;
    const Contents absent =
        left && right ? Contents() : untouched(object, left ? b.generation : a.generation);
    return Contents::merge(left ? *left : absent, right ? *right : absent, mergeCell);
  };
  State result = a;
  if (conditions)
    result.condition = conditions->either(a.condition, b.condition);
  result.locals = Memory::merge(a.locals, b.locals, mergeObject, Memory::Unmatched::Kept);
  result.globals = Memory::merge(a.globals, b.globals, mergeObject);
  const bool hasCalledUnseen = a.generation != b.generation;
  result.exposed =
      Memory::merge(a.exposed, b.exposed, mergeObject,
                    hasCalledUnseen ? Memory::Unmatched::Dropped : Memory::Unmatched::Merged);
  if (hasCalledUnseen)
    result.generation = freshTerm();
  return result;
}

Value Machine::evaluateIf(const Node &node, llvm::ArrayRef<NodeId> operands) {
  Value condition = evaluate(operands[0]);
  if (!state.isLive)
    return {};
  const bool isLoopTest = &node == loopTest.node;
  const Number truth = condition.isPointer() ? truthOf(condition) : condition.number;
  if (truth.value()) {
    if (isLoopTest && !loopTest.entered)
      loopTest.entered = Always;
    return evaluate(operands[truth.base ? 1 : 2]);
  }
  // The passes over a widened loop stand for all later trips, so both sides of its test count as
  // taken: the trips are made, and then the loop ends.
  Condition ifTrue = Always;
  Condition ifFalse = Always;
  if (hasConditions() && !(isLoopTest && loopTest.isWidened)) {
    ifTrue = conditionOf(condition, siteOf(node));
    if (!conditions->implies(state.condition, ifTrue) &&
        !conditions->implies(state.condition, !ifTrue))
      ifTrue = conditions->affordable(ifTrue, state.condition, siteOf(node));
    ifFalse = !ifTrue;
  }
  const Condition thenPaths = conditions ? conditions->both(state.condition, ifTrue) : Always;
  const Condition elsePaths = conditions ? conditions->both(state.condition, ifFalse) : Always;
  if (isLoopTest && !loopTest.entered)
    loopTest.entered = operands[1] ? ifFalse : ifTrue;
  if (hasConditions() && !(thenPaths.isPossible() && elsePaths.isPossible()))
    return evaluate(operands[thenPaths.isPossible() ? 1 : 2]);
  if (condition.isPointer())
    condition = truth;
  const Active forThen = state.active.where(condition.number, true);
  const Active forElse = state.active.where(condition.number, false);
  if (forThen.options.empty() || forElse.options.empty())
    return evaluate(operands[forElse.options.empty() ? 1 : 2]);

  const Active before = state.active;
  const Decision *const entry = state.path;
  const size_t earlierJump = std::exchange(frame->outermostJump, SIZE_MAX);
  const Condition pathsBefore = state.condition;
  const uint64_t changesBefore = changesOfSymbols();
  State other = state;
  state.active = forThen;
  state.condition = thenPaths;
  Decision *const taken = decide(entry, condition.number, true);
  state.path = taken;
  assume(operands[0], true);
  Value result = evaluate(operands[1]);
  std::swap(state, other);
  state.active = forElse;
  state.condition = elsePaths;
  Decision *const notTaken = decide(entry, condition.number, false);
  state.path = notTaken;
  assume(operands[0], false);
  const Value otherwise = evaluate(operands[2]);
  taken->isWayOn = other.isLive && !state.isLive;
  notTaken->isWayOn = state.isLive && !other.isLive;
  const bool someLeft = frame->outermostJump < frame->labels.size();
  frame->outermostJump = std::min(frame->outermostJump, earlierJump);

  if (!other.isLive) {
    result = otherwise;
  } else if (!state.isLive) {
    state = std::move(other);
  } else {
    const auto merger = [&](const Value &a, const Value &b, uint64_t) {
      return conditions && !a.sameAs(b) ? choose(condition, Case{ifTrue, a}, Case{ifFalse, b})
                                        : choose(condition, a, b);
    };
    result = merger(result, otherwise, 0);
    state = someLeft ? mergePaths(other, state, entry) : mergeMemory(other, state, merger);
  }
  if (!someLeft) {
    state.active = before;
    state.path = entry;
    forgetExits(pathsBefore, changesBefore);
  }
  return result;
}

void Machine::forgetExits(Condition before, uint64_t changesBefore) {
  // Without its exits, an upload no longer lies on every path, and a reset before an exit lies on
  // some.
  if (hasConditions() && state.isLive &&
      (changesOfSymbols() == changesBefore || conditions->isLarge(state.condition)))
    state.condition = conditions->forgetExits(before, state.condition);
}

/// Merges two paths that parted somewhere after `entry`.
Machine::State Machine::mergePaths(const State &a, const State &b, const Decision *entry) {
  if (hasConditions() && !(a.condition.isPossible() && b.condition.isPossible()))
    return a.condition.isPossible() ? a : b;
  // Lanes that agree on every decision since then are on the same path.
  Number parting = Number::uniform(freshTerm());
  Row classes{};
  const bool isSettled = std::max(undecidedOn(a.path), undecidedOn(b.path)) <= undecidedOn(entry);
  for (const State *side : {&a, &b}) {
    for (const Decision *step = side->path; partingsOn(step) > partingsOn(entry);
         step = step->parent)
      if (!step->condition.isUniform()) {
        classes = meet(classes, finestClasses(step->condition));
        parting.sources |= step->condition.sources;
      }
    if (side->path && side->path != entry) {
      parting.reason = std::max(parting.reason, side->path->condition.reason);
      parting.sources |= side->path->condition.sources & FromCaller;
    }
  }
  const LaneMask inA = a.active.possible();
  const LaneMask inB = b.active.possible();
  const bool splits = countDistinct(classes, inA | inB) > 1;
  if (splits) {
    parting.exact = false;
    parting.rows = std::make_shared<Rows>(1, classes);
  }
  const Number onlyA = Number::mask(inA & ~inB);
  const Number onlyB = Number::mask(inB & ~inA);
  // What tells the two paths apart, without all that they have in common.
  std::optional<std::pair<Condition, Condition>> sides;
  State result = mergeMemory(a, b, [&](const Value &x, const Value &y, uint64_t) {
    if (conditions && !x.sameAs(y) && !sides) {
      const Condition both = conditions->either(a.condition, b.condition);
      const Condition first = conditions->simplify(a.condition, both);
      sides = {first, conditions->meet(a.condition, b.condition)
                          ? conditions->simplify(b.condition, both)
                          : !first};
    }
    if (conditions)
      return x.sameAs(y) ? choose(parting, x, y)
                         : choose(parting, Case{sides->first, x}, Case{sides->second, y});
    if (!(inA & inB))
      return choose(onlyA, x, y);
    Value both = choose(parting, x, y);
    // Each pass over a loop stands for many trips, and lanes can leave in any of them.
    if (wideningLoops && !x.sameAs(y))
      both.number.limit = WarpSize;
    return choose(onlyA, x, choose(onlyB, y, both));
  });

  result.active = {{}, a.active.partial || b.active.partial};
  if (isSettled) {
    for (const LaneMask left : a.active.options)
      for (const LaneMask right : b.active.options)
        result.active.options.push_back(left | right);
    parting = Number::mask(inA | inB);
  } else if (splits) {
    result.active = {{inA | inB}, true};
  } else {
    result.active.options = a.active.options;
    llvm::append_range(result.active.options, b.active.options);
  }
  result.active.simplify();
  result.path = entry;
  if (!parting.value()) {
    Decision *const joined = decide(entry, parting, true);
    joined->isWayOn = true;
    result.path = joined;
  }
  return result;
}

void Machine::leaveFor(Waiting &waiting) {
  // So many are merged as they come.
  constexpr size_t Batch = 16;
  auto &states = waiting.states;
  states.emplace_back(state, 1);
  while (states.size() > 1 &&
         states.end()[-2].second <= std::max(Batch - 1, states.back().second)) {
    const auto [last, count] = states.pop_back_val();
    states.back() = {mergePaths(states.back().first, last, waiting.entry),
                     states.back().second + count};
  }
  state.isLive = false;
}

std::optional<Machine::State> Machine::collect(Waiting &waiting) {
  std::optional<State> merged;
  for (auto &[each, count] : llvm::reverse(waiting.states))
    merged = merged ? mergePaths(each, *merged, waiting.entry) : std::move(each);
  return merged;
}

void Machine::jump(LabelId label) {
  size_t depth = frame->labels.size() - 1;
  while (frame->labels[depth].first != label)
    --depth;
  frame->outermostJump = std::min(frame->outermostJump, depth);
  leaveFor(frame->labels[depth].second);
}

void Machine::evaluateScope(LabelId label, NodeId body) {
  const Active before = state.active;
  const Decision *const entry = state.path;
  const size_t earlierJump = std::exchange(frame->outermostJump, SIZE_MAX);
  const Condition pathsBefore = state.condition;
  const uint64_t changesBefore = changesOfSymbols();
  frame->labels.emplace_back(label, Waiting{entry});
  evaluate(body);
  std::optional<State> waiting = collect(frame->labels.back().second);
  frame->labels.pop_back();
  if (waiting)
    state = state.isLive ? mergePaths(*waiting, state, entry) : std::move(*waiting);
  if (frame->outermostJump >= frame->labels.size()) {
    state.active = before;
    state.path = entry;
    frame->outermostJump = SIZE_MAX;
    forgetExits(pathsBefore, changesBefore);
  }
  frame->outermostJump = std::min(frame->outermostJump, earlierJump);
}

/// Makes the state cover `head` as well. Returns whether `head` covered it already.
bool Machine::widenState(const State &head, ObjectId firstInTrip, uint64_t name, unsigned round,
                         bool keepsRanges) {
  bool isStable = true;
  const auto widenCell = [&](const Value &before, const Value &after, uint64_t cell) {
    if (before.sameAs(after))
      return before;
    const uint64_t term = combine(combine(name, cell), round);
    Value result = after;
    result.loadedFrom = 0;
    if (after.number.isUniform())
      result.origin = before.origin;
    // A pointer that takes turns among a few objects, as a double buffer does, is lost here.
    if (before.object != after.object || before.choices || after.choices) {
      escape(before);
      escape(after);
      result = mix(term, before.number, after.number);
    }
    const Number lost = keepsRanges ? result.number : unknownFrom(result.number).number;
    result.number = widen(before.number, lost, term);
    result.number.sources |= conditions ? FromLoop : 0;
    const Number &old = before.number;
    Number renamed = result.number;
    renamed.term = old.term;
    renamed.choice = old.choice;
    isStable &=
        old.term == combine(combine(name, cell), round - 1) && renamed.sameAs(old) &&
        result.object == before.object &&
        std::tie(old.step, old.low, old.high, old.limit, old.sources) ==
            std::tie(renamed.step, renamed.low, renamed.high, renamed.limit, renamed.sources);
    return result;
  };
  State wider = mergeMemory(head, state, widenCell, firstInTrip);
  if (head.active != state.active)
    wider.active = {state.active.options, true};
  isStable &= head.active.partial == wider.active.partial;
  isStable &= head.generation != 0 || state.generation == 0;
  wider.path = state.path;
  wider.condition = state.condition;
  state = std::move(wider);
  return isStable;
}

/// The `if` that a trip starts with, where one of its sides is empty; otherwise null.
static const Node *testOf(const Function &function, const Node &trip) {
  if (trip.op == Op::Sequence && trip.count)
    return testOf(function, function.operand(trip, 0));
  const bool isTest =
      trip.op == Op::If && !(function.operandsOf(trip)[1] && function.operandsOf(trip)[2]);
  return isTest ? &trip : nullptr;
}

/// A run-time count is taken to be positive, so a loop that uploads or launches makes a trip.
void Machine::assumeFirstTrip() {
  if (!hasConditions() || !loopTest.entered || frame->labels.empty())
    return;
  auto &exits = frame->labels.back().second.states;
  const auto entering = [&](const auto &exit) {
    return conditions->both(exit.first.condition, *loopTest.entered);
  };
  if (llvm::any_of(exits, [&](const auto &exit) { return entering(exit).isPossible(); }))
    for (auto &exit : exits)
      exit.first.condition = entering(exit);
}

void Machine::evaluateLoop(NodeId body, Site end) {
  const uint64_t progressBefore = progress();
  const uint64_t costBefore = budget.spent - budget.refunded;
  const uint64_t start = budget.spent;
  const Node *const key = &frame->functionRef->nodes[body];
  const Decision *const entry = state.path;
  const llvm::SaveAndRestore outerTest(loopTest,
                                       LoopTest{testOf(*frame->functionRef.function, *key)});
  const bool goesRound = runLoop(body, idleSteps.lookup(key) > StepsInIdleLoop);
  const bool someLeft = frame->outermostJump < frame->labels.size();
  if (goesRound && !someLeft) {
    state.path = entry;
    stop(end);
  }
  if (progress() != progressBefore)
    return assumeFirstTrip();
  budget.refunded = budget.spent - costBefore;
  idleSteps[key] += budget.spent - start;
}

bool Machine::runLoop(NodeId body, bool widensNow) {
  const llvm::SaveAndRestore depth(loops, loops + 1);
  const unsigned outerUndecided = undecidedLoops;
  const llvm::SaveAndRestore undecided(undecidedLoops);
  const unsigned undecidedAtEntry = undecidedOn(state.path);
  const uint64_t start = budget.spent;
  const uint64_t refundedAtStart = budget.refunded;
  const uint64_t progressAtStart = progress();
  State head;
  ObjectId firstInTrip = 0;
  const auto runTrip = [&] {
    head = state;
    firstInTrip = objects.size();
    evaluate(body);
  };
  for (unsigned trips = 1, undecidedTrips = 0;; ++trips) {
    runTrip();
    if (!state.isLive)
      return false;
    if (undecidedOn(state.path) > undecidedAtEntry) {
      ++undecidedTrips;
      undecidedLoops = outerUndecided + 1;
    }
    // How often a loop that is relevant is unrolled must not depend on the other work in it.
    const uint64_t free = progress() == progressAtStart ? 0 : budget.refunded - refundedAtStart;
    const bool isLong = budget.spent - start - free > budget.stepsInLoop;
    if (widensNow || isOverBudget() || isLong || trips >= budget.trips ||
        undecidedTrips >= budget.undecidedTrips)
      break;
  }

  const llvm::SaveAndRestore widening(wideningLoops, wideningLoops + 1);
  loopTest.isWidened = true;
  const uint64_t name = freshTerm();
  // Where lanes part, it takes two passes for their exits to show what differs between trips.
  unsigned passesDue = 1;
  for (unsigned round = 1;; ++round) {
    const bool keepsRanges =
        !widensNow && round <= MaxRounds && budget.spent - start <= budget.stepsForRanges;
    if (widenState(head, firstInTrip, name, round, keepsRanges) && round > passesDue)
      break;
    runTrip();
    if (!state.isLive)
      return false;
    if (state.active != head.active || state.active.partial)
      passesDue = 2;
  }
  state.isLive = false;
  return true;
}

} // namespace cuconst
