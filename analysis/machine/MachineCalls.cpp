// The machine's calls: finding the callee, and running its body.
#include "analysis/machine/Machine.h"

#include "llvm/Support/SaveAndRestore.h"

namespace cuconst {

Value Machine::evaluateCall(const Node &node, llvm::ArrayRef<NodeId> operands) {
  const Module &module = *frame->functionRef.module;
  Call made{.site = siteOf(node),
            .statement = {&module, node.ref.as<Place>()},
            .type = node.type,
            .node = &node};
  const FunctionId named = frame->functionRef->calleeOf(node);
  const Value pointer = named ? Value() : evaluate(operands[0]);
  made.arguments.reserve(operands.size() - 1);
  for (const NodeId operand : operands.drop_front()) {
    const Node &argument = frame->functionRef->nodes[operand];
    made.arguments.push_back({evaluate(operand), siteOf(argument),
                              &module.types[argument.ref.as<Type>()],
                              argument.detailAs<Passing>()});
  }
  if (!state.isLive)
    return {};
  if (named)
    made.callee = frame->functionRef.sibling(named);
  if (named && !(node.detail & Dispatches))
    return perform(made);

  if (!named)
    return forEachCase(pointer, [&](const Value &each) { return callThrough(each, made); });
  const size_t self = made.callee->hasResultAddress;
  if (self >= made.arguments.size())
    return perform(made);
  return forEachCase(Value(made.arguments[self].value), [&](const Value &object) {
    made.arguments[self].value = object;
    const std::vector<Call> targets = dispatch(made);
    return fork(targets.size(), [&](size_t index) { return perform(targets[index]); });
  });
}

Value Machine::callThrough(const Value &pointer, Call made) {
  std::vector<Call> targets;
  for (const Value &each : pointer.alternatives()) {
    if (each.isNull() && pointer.choices)
      continue;
    const Object &code = objects[each.object];
    made.callee = {code.site.module, code.function};
    made.reason = each.number.reason;
    // A pointer to a virtual member stands for all its overrides.
    if (code.function && !code.function->slots.empty() && made.node->detail & Dispatches)
      llvm::append_range(targets, dispatch(made));
    else
      targets.push_back(made);
  }
  return fork(
      targets.size(), [&](size_t index) { return perform(targets[index]); }, {},
      pointer.choices && pointer.choices->isCallers);
}

Value Machine::perform(const Call &made) {
  if (made.node->op == Op::Call)
    return call(made);
  launch(made);
  return {};
}

/// One call for each object that a virtual call may be on.
std::vector<Call> Machine::dispatch(const Call &named) {
  const size_t self = named.callee->hasResultAddress;
  if (self >= named.arguments.size())
    return {named};
  std::vector<Call> targets;
  const Value &given = named.arguments[self].value;
  for (const Value &object : given.alternatives()) {
    if (!object.isPointer() && object.number.value() && given.choices)
      continue;
    const Value vtables = peek(object, 8).value_or(object);
    for (const Value &vtable : vtables.alternatives()) {
      Call &made = targets.emplace_back(named);
      made.arguments[self].value = object;
      made.slot = std::exchange(made.callee, {});
      made.reason = vtable.number.reason;
      const Object &table = objects[vtable.object];
      if (!table.dynamicClass)
        continue;
      const auto found =
          llvm::find_if(table.dynamicClass->overrides, [&](const Class::Override &each) {
            return each.slot == named.callee->key && each.part == vtable.number.base;
          });
      if (found == table.dynamicClass->overrides.end())
        continue;
      made.callee = {table.site.module, &table.site.module->functions[found->target]};
      made.arguments[self].value = object.plus(found->targetPart - found->part);
    }
  }
  return targets;
}

Value Machine::fork(size_t count, llvm::function_ref<Value(size_t)> alternative,
                    llvm::ArrayRef<Case> cases, bool isByInput) {
  if (count == 1)
    return alternative(0);
  const State before = state;
  State merged{.isLive = false};
  Value result;
  const Number picked = Number::uniform(freshTerm(), 0, static_cast<int64_t>(count) - 1);
  if (isByInput)
    inputs.insert(picked.term >> 1);
  for (size_t index = 0; index < count; ++index) {
    const Value condition = bound(unknown().number, Bool);
    const Condition taken =
        !cases.empty() ? cases[index].condition
        : hasConditions()
            ? compare(Operator::Equal, picked, Number::constant(static_cast<int64_t>(index)), {})
            : Always;
    state = before;
    state.path = decide(before.path, condition.number, true);
    if (conditions)
      state.condition = conditions->both(before.condition, taken);
    const Value returned = alternative(index);
    if (!state.isLive)
      continue;
    const auto merger = [&](const Value &a, const Value &b, uint64_t) {
      return choose(condition, Case{taken, a}, Case{!taken, b});
    };
    result = merged.isLive ? merger(returned, result, 0) : returned;
    merged = merged.isLive ? mergeMemory(state, merged, merger) : state;
  }
  state = std::move(merged);
  state.path = before.path;
  state.active = before.active;
  return result;
}

bool Machine::attempt(uint64_t allowance, llvm::function_ref<void()> work) {
  const State before = state;
  const std::vector<Waiting> catchersBefore = catchers;
  const uint64_t start = budget.spent;
  const uint64_t refundedBefore = budget.refunded;
  const llvm::SaveAndRestore trial(trialEnd, std::min(trialEnd, start + allowance));
  {
    // A run that is over budget would cut the work short, where it should fail as a whole.
    const llvm::SaveAndRestore rested(budget.steps, UINT64_MAX / 8);
    work();
  }
  budget.refunded = refundedBefore + (budget.spent - start);
  if (budget.spent <= trialEnd)
    return true;
  state = before;
  catchers = catchersBefore;
  return false;
}

bool Machine::hasRoomFor(const Function &function) const {
  unsigned entries = 0;
  bool isDecided = true;
  for (const Frame *outer = frame; outer; outer = outer->caller)
    if (outer->functionRef.function == &function) {
      ++entries;
      isDecided &= outer->entry == state.path;
    }
  return function.body && entries < (isDecided ? MaxDecidedReentries : MaxReentries) &&
         (!frame || frame->depth < MaxCallDepth);
}

Value Machine::enter(const Call &call) {
  const Function &function = *call.callee.function;
  Frame inner{call.callee, frame, ++frames, frame ? frame->depth + 1 : 0, state.path};
  inner.locals.resize(function.locals.size());
  frame = &inner;
  std::vector<ObjectId> borrowed;
  for (uint32_t position = 0; position < function.parameterCount; ++position) {
    const LocalId parameter = Function::parameter(position);
    const Local &local = function.locals[parameter];
    if (!local.isUsed && local.passing != Passing::Aggregate)
      continue;
    const Value given =
        position < call.arguments.size() ? call.arguments[position].value : unknown();
    const int64_t size = call.callee.module->types[local.type].size;
    if (local.passing != Passing::Aggregate) {
      store(localAddress(parameter, {}), {0, size < 0 ? Address.bytes() : size, given}, {});
    } else if (objects[given.object].kind == Object::Parameter && given.number.value() == 0) {
      inner.locals[parameter.index] = given.object;
      borrowed.push_back(given.object);
    } else {
      copy(localAddress(parameter, {}), given, size, {});
    }
  }
  evaluate(function.body);
  Value result;
  if (state.isLive && call.type.kind != Scalar::None)
    result = load(localAddress(Function::Result, {}), call.type, {});
  for (const ObjectId object : inner.locals)
    if (object && !llvm::is_contained(borrowed, object)) {
      objects[object].hasEnded = true;
      state.locals.erase(object);
    }
  frame = inner.caller;
  return result;
}

} // namespace cuconst
