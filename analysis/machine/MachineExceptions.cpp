// The machine's exceptions. A throw is a jump to the nearest Op::Try, across calls.
//
// The exception at hand lies in memory, so that paths merge it like any other value: a pointer to
// the object, and one to the list of its types.
#include "analysis/machine/Machine.h"

#include "llvm/ADT/StringExtras.h"

namespace cuconst {

static constexpr int64_t TypesOffset = 8;

Value Machine::exceptionSlot() {
  if (!exception)
    exception = pointerTo({.size = 16}, {}).object;
  return pointerTo(exception, {});
}

Value Machine::exceptionAtHand() { return peek(exceptionSlot(), 8).value_or(unknown()); }

void Machine::evaluateThrow(const Node &node, llvm::ArrayRef<Value> operands) {
  stop(siteOf(node));
  if (!handlers) {
    state.isLive = false;
    return;
  }
  if (!operands.empty()) {
    const Value types = addressOf(Object::String, node);
    Contents &slot = editContents(exceptionSlot().object);
    slot.write({0, 8, operands[0]});
    slot.write({TypesOffset, 8, types});
  }
  leaveFor(catchers.back());
}

void Machine::mayThrow(ReasonId reason, Site site) {
  if (!handlers || !state.isLive)
    return;
  State onward = state;
  if (Waiting &catcher = catchers.back(); hasConditions()) {
    // Between two events it does not matter which call throws, so they share one atom.
    if (!catcher.thrown.isPossible() || catcher.progress != progress()) {
      const Condition throws =
          conditions->newAtom({Atom::Unknown, site, reason, "whether this call throws"});
      onward.condition = conditions->both(state.condition, !throws);
      catcher.thrown = conditions->both(state.condition, throws);
      catcher.progress = progress();
    }
    state.condition = catcher.thrown;
  }
  clobber(exceptionSlot(), 16, {.reason = reason});
  leaveFor(catchers.back());
  state = std::move(onward);
}

Value Machine::catches(llvm::StringRef type) {
  const Value lists = peek(exceptionSlot().plus(TypesOffset), 8).value_or(unknown());
  llvm::SmallVector<bool> verdicts;
  for (const Value &list : lists.alternatives()) {
    if (!list.object)
      return bound(unknownFrom(list.number).number, Bool);
    verdicts.push_back(llvm::is_contained(llvm::split(*objects[list.object].name, '\n'), type));
  }
  return llvm::all_equal(verdicts) ? Number::constant(verdicts[0]) : bound(unknown().number, Bool);
}

Value Machine::evaluateTry(const Node &node, llvm::ArrayRef<NodeId> operands) {
  const bool onlyCleansUp = node.detail != 0;
  if (onlyCleansUp && !handlers)
    return evaluate(operands[0]);

  const Decision *const entry = state.path;
  const size_t earlierJump = std::exchange(frame->outermostJump, SIZE_MAX);
  catchers.push_back({entry});
  handlers += !onlyCleansUp;
  Value result = evaluate(operands[0]);
  handlers -= !onlyCleansUp;
  std::optional<State> thrown = collect(catchers.back());
  catchers.pop_back();
  if (thrown) {
    State plain = std::exchange(state, std::move(*thrown));
    const Value didThrow = bound(unknownFrom(exceptionAtHand().number).number, Bool);
    if (plain.isLive)
      state.path = decide(entry, didThrow.number, true);
    evaluate(operands[1]);
    if (onlyCleansUp && state.isLive)
      leaveFor(catchers.back());
    const auto merger = [&](const Value &a, const Value &b, uint64_t) {
      return choose(didThrow, Case{state.condition, b}, Case{plain.condition, a});
    };
    if (plain.isLive)
      state = state.isLive ? mergeMemory(plain, state, merger) : std::move(plain);
    if (frame->outermostJump >= frame->labels.size())
      state.path = entry;
  }
  frame->outermostJump = std::min(frame->outermostJump, earlierJump);
  return result;
}

} // namespace cuconst
