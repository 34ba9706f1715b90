// Expressions and calls.
#include "analysis/machine/Machine.h"

#include "llvm/ADT/STLExtras.h"

namespace cuconst {

static constexpr unsigned MaxCallDepth = 48;
/// Recursion is followed this deep.
static constexpr unsigned MaxReentries = 2;

Value Machine::pointerTo(Id object, Site origin) const {
  Value pointer;
  pointer.object = object;
  pointer.origin = pointer.named = origin;
  pointer.frame = frame ? frame->serial : 0;
  return pointer;
}

Value Machine::pointerTo(Object object, Site origin) {
  objects.push_back(object);
  return pointerTo(objects.size() - 1, origin);
}

Value Machine::localAddress(Id local, Site site) {
  Id &object = frame->locals[local];
  if (!object) {
    const Module &module = *frame->routine.module;
    const Local &declared = frame->routine->locals[local];
    const Type &type = module.types[declared.type];
    object = pointerTo({.size = type.size,
                        .type = &type,
                        .site = {&module, declared.place},
                        .name = &module.strings[declared.name],
                        .hasEscaped = frame->routine->isBroken && declared.name},
                       site)
                 .object;
  }
  return pointerTo(object, site);
}

/// Of two operands, the one that best explains why the result differs among lanes.
static Site divergenceOf(const Value &a, const Value &b) {
  const bool preferB = a.number.isUniform() || (b.number.sources & ~a.number.sources & FromData);
  return preferB && !b.number.isUniform() ? b.origin : a.origin;
}

static bool isBytes(const Value &value) {
  return value.meaning >= Meaning::SizeOf && value.meaning <= Meaning::Bytes;
}

Value Machine::binary(const Node &node, const Value &a, const Value &b) {
  const auto op = static_cast<Operator>(node.detail);
  if (a.object || b.object || a.choices || b.choices) {
    const bool isEquality = op == Operator::Equal || op == Operator::NotEqual;
    const Value &pointer = a.object ? a : b;
    const Value &other = a.object ? b : a;
    if (pointer.object && other.object != pointer.object) {
      const Object::Kind kind = objects[pointer.object].kind;
      if (isEquality && !other.object && other.number.value() == 0 && kind <= Object::Code)
        return Number::constant(op == Operator::NotEqual);
      if (!other.object && (op == Operator::Add || (op == Operator::Subtract && a.object))) {
        Value result = pointer;
        result.number = apply(op, Int64, a.number, b.number);
        return result;
      }
      if (op < Operator::Less) {
        escape(a);
        escape(b);
      }
    }
    if (a.object != b.object || !a.object)
      return bound(mix(combine(combine(a.object, b.object), node.detail), a.number, b.number),
                   op >= Operator::Less ? Bool : node.type);
  }
  Value result = apply(op, node.type, a.number, b.number);
  result.origin = divergenceOf(a, b);
  if (op == Operator::Divide && isBytes(a) && isBytes(b)) {
    result.meaning = a.meaning == Meaning::SizeOfPointer ? Meaning::None : Meaning::Elements;
  } else if (op <= Operator::Multiply && (isBytes(a) || isBytes(b))) {
    result.meaning = Meaning::Bytes;
    result.type = op == Operator::Multiply ? (isBytes(a) ? a.type : b.type) : nullptr;
  }
  return result;
}

void Machine::advance(const Node &node, Value &base, const Value &index) {
  Number position = index.number;
  if (node.ref > 1 && !position.exact)
    position.limit = std::min<Id>(position.limit, llvm::divideCeil(node.ref, position.grain));
  const Number distance = apply(Operator::Multiply, Int64, position, Number::constant(node.value));
  if (base.choices) {
    auto moved = std::make_shared<Choices>(*base.choices);
    for (Value &choice : moved->values)
      choice.number = apply(Operator::Add, Int64, choice.number, distance);
    base.choices = moved;
  }
  if (!distance.isUniform()) {
    base.origin = divergenceOf(base, index);
    base.isPickedThere = base.frame == frame->serial;
  }
  base.number = apply(Operator::Add, Int64, base.number, distance);
  base.loadedFrom = 0;
}

Value Machine::evaluate(Id id) {
  // Long past its budget, a run gives up the path that it is on.
  if (++steps > 4 * limits.steps)
    state.isLive = false;
  if (!id || !state.isLive)
    return {};
  const Node &node = frame->routine->nodes[id];
  const llvm::ArrayRef<Id> operands = frame->routine->operandsOf(node);
  switch (node.op) {
  case Op::Local:
    return localAddress(node.ref, {frame->routine.module, node.place});
  case Op::Constant: {
    Value result = Number::constant(node.value);
    result.meaning = static_cast<Meaning>(node.detail);
    result.type = node.ref ? &frame->routine.module->types[node.ref] : nullptr;
    return result;
  }
  case Op::Load:
  case Op::Field:
  case Op::Convert:
  case Op::Erase:
  case Op::Reread:
    return evaluateUnary(node, operands[0]);
  case Op::Binary:
  case Op::Index:
  case Op::Store:
  case Op::Fill:
  case Op::Copy:
    return evaluatePair(node, operands[0], operands[1]);
  case Op::Sequence:
    return evaluateSequence(operands);
  case Op::Argument:
    return evaluate(operands[0]);
  case Op::If:
    return evaluateIf(operands);
  case Op::Loop:
    evaluateLoop(operands[0]);
    return {};
  case Op::Scope:
    evaluateScope(node.ref, operands[0]);
    return {};
  case Op::Jump:
    jump(node.ref);
    return {};
  case Op::Halt:
    state.isLive = false;
    return {};
  case Op::Call:
  case Op::Launch:
    return evaluateCall(node, operands);
  default:
    return evaluateOperation(node, operands);
  }
}

Value Machine::evaluateSequence(llvm::ArrayRef<Id> operands) {
  while (!operands.empty())
    if (const size_t omitted = state.isLive ? omit(operands.front()) : 0)
      operands = operands.drop_front(omitted);
    else if (operands.size() > 1)
      evaluate(operands.consume_front());
    else
      return evaluate(operands.front());
  return {};
}

Value Machine::evaluateUnary(const Node &node, Id operand) {
  Value value = evaluate(operand);
  if (!state.isLive)
    return value;
  const Site site{frame->routine.module, node.place};
  switch (node.op) {
  case Op::Load:
    value = load(value, node.type, site);
    break;
  case Op::Field:
    value.type = nullptr;
    value.castAlignment = 0;
    advance(node, value, Number::constant(1));
    break;
  case Op::Erase:
    if (!value.type)
      value.type = &site.module->types[node.ref];
    break;
  case Op::Reread:
    value.cast = site;
    value.castAlignment = node.value;
    value.type = nullptr;
    break;
  default:
    if ((node.type.bits < 64 || node.type.kind == Scalar::Float) && (value.object || value.choices))
      value = bound(mix(value.object, value.number), node.type);
    else if (!value.object)
      value.number = convert(
          value.number, {static_cast<Scalar::Kind>(node.detail), static_cast<uint8_t>(node.value)},
          node.type);
  }
  return value;
}

Value Machine::evaluatePair(const Node &node, Id first, Id second) {
  Value left = evaluate(first);
  Value right = evaluate(second);
  if (!state.isLive)
    return left;
  const Site site{frame->routine.module, node.place};
  switch (node.op) {
  case Op::Binary:
    left = binary(node, left, right);
    break;
  case Op::Index:
    advance(node, left, right);
    break;
  case Op::Copy:
    copy(left, right, node.value, site);
    break;
  case Op::Fill:
    store(left, {0, node.value, std::move(right), true}, site);
    break;
  default:
    store(left, {0, node.type.bytes(), std::move(right)}, site);
  }
  return left;
}

Value Machine::evaluateOperation(const Node &node, llvm::ArrayRef<Id> operands) {
  llvm::SmallVector<Value, 2> values;
  for (const Id operand : operands)
    values.push_back(evaluate(operand));
  if (!state.isLive)
    return {};
  const Module &module = *frame->routine.module;
  const Site site{&module, node.place};
  Value result;
  switch (node.op) {
  case Op::Global:
    return pointerTo(globalObject(module, node.ref), site);
  case Op::Function:
    return pointerTo({.kind = Object::Code, .site = site, .function = &module.functions[node.ref]},
                     site);
  case Op::String:
    return pointerTo({.kind = Object::String,
                      .size = node.value,
                      .site = site,
                      .name = &module.strings[node.ref]},
                     site);
  case Op::Storage:
    return storageOf(values[0], module.types[node.ref], site);
  case Op::New:
    return allocate(module.types[node.ref], values[0], node.detail, site);
  case Op::Count:
    result = bound(unknown().number, UInt32);
    if (const Object &elements = objects[ownedBy(values[0]).object];
        elements.size >= 0 && elements.type)
      result = Number::constant(elements.size / elements.type->size);
    result.meaning = Meaning::Elements;
    return result;
  case Op::Mix:
    result = Number::uniform(combine(node.ref, node.value));
    for (const Value &value : values) {
      result.origin = divergenceOf(result, value);
      result.number = mix(value.object, result.number, value.number);
    }
    result.number = bound(result.number, node.type);
    return result;
  case Op::Intrinsic:
    return intrinsic(node, values);
  default:
    for (const Value &value : values) {
      escape(value);
      clobber(value);
    }
    return bound(unknown().number, node.type);
  }
}

Value Machine::evaluateCall(const Node &node, llvm::ArrayRef<Id> operands) {
  const Module &module = *frame->routine.module;
  Call made{.site = {&module, node.place}, .statement = {&module, node.ref}, .type = node.type};
  const Node &callee = frame->routine->nodes[operands[0]];
  if (callee.op == Op::Function) {
    made.callee = {&module, &module.functions[callee.ref]};
  } else if (const Value pointer = evaluate(operands[0]); objects[pointer.object].function) {
    made.callee = {objects[pointer.object].site.module, objects[pointer.object].function};
  }
  made.arguments.reserve(operands.size() - 1);
  for (const Id operand : operands.drop_front()) {
    const Node &argument = frame->routine->nodes[operand];
    made.arguments.push_back({evaluate(operand),
                              {&module, argument.place},
                              &module.types[argument.ref],
                              static_cast<Passing>(argument.detail)});
  }
  if (!state.isLive)
    return {};
  if (node.op == Op::Call)
    return call(made);
  launch(made);
  return {};
}

bool Machine::canEnter(const Function &function) const {
  unsigned entries = 0;
  for (const Frame *outer = frame; outer; outer = outer->caller)
    entries += outer->routine.function == &function;
  return function.body && !isTired() && entries < MaxReentries &&
         (!frame || frame->depth < MaxCallDepth);
}

Value Machine::enter(const Call &call) {
  const Function &function = *call.callee.function;
  Frame inner{call.callee, frame, ++frames, frame ? frame->depth + 1 : 0, {}, {}};
  inner.locals.resize(function.locals.size());
  frame = &inner;
  std::vector<Id> borrowed;
  for (Id parameter = 1; parameter <= function.parameters; ++parameter) {
    const Local &local = function.locals[parameter];
    if (!local.isUsed && local.passing != Passing::Aggregate)
      continue;
    const bool isGiven = parameter <= call.arguments.size();
    const Value given = isGiven ? call.arguments[parameter - 1].value : unknown();
    const int64_t size = call.callee.module->types[local.type].size;
    if (local.passing != Passing::Aggregate) {
      store(localAddress(parameter, {}), {0, size, given}, {});
    } else if (objects[given.object].kind == Object::Parameter && given.number.value() == 0) {
      inner.locals[parameter] = given.object;
      borrowed.push_back(given.object);
    } else {
      copy(localAddress(parameter, {}), given, size, {});
    }
  }
  evaluate(function.body);
  Value result;
  if (state.isLive && call.type.kind != Scalar::None)
    result = load(localAddress(0, {}), call.type, {});
  for (const Id object : inner.locals)
    if (object && !llvm::is_contained(borrowed, object))
      state.locals.erase(object);
  frame = inner.caller;
  return result;
}

} // namespace cuconst
