// The machine's expressions.
#include "analysis/machine/Machine.h"

namespace cuconst {

Value Machine::pointerTo(ObjectId object, Site origin) const {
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

Value Machine::localAddress(LocalId local, Site site) {
  ObjectId &object = frame->locals[local.index];
  if (!object) {
    const Module &module = *frame->functionRef.module;
    const Local &declared = frame->functionRef->locals[local];
    const Type &type = module.types[declared.type];
    object = pointerTo({.size = type.size,
                        .type = &type,
                        .site = {&module, declared.place},
                        .name = &module.strings[declared.name]},
                       site)
                 .object;
  }
  return pointerTo(object, site);
}

/// For an Op::Function, Op::String, Op::Throw or Op::Become.
Value Machine::addressOf(Object::Kind kind, const Node &node) {
  const Module &module = *frame->functionRef.module;
  Object made{.kind = kind, .site = siteOf(node)};
  const void *key = nullptr;
  if (kind == Object::Code) {
    key = made.function = &module.functions[node.ref.as<Function>()];
  } else if (kind == Object::Vtable) {
    key = made.dynamicClass = &module.classes[node.ref.as<Class>()];
  } else {
    key = &node;
    made.name = &module.strings[node.ref.as<std::string>()];
    made.size = node.value;
  }
  ObjectId &object = constants[key];
  if (!object)
    object = pointerTo(made, {}).object;
  return pointerTo(object, made.site);
}

Value Machine::unknownFrom(const Number &cause) {
  Value made = unknown();
  made.number.sources |= cause.sources & (FromCaller | FromHandle | FromPosition | FromCommandLine);
  made.number.reason = cause.reason;
  return made;
}

/// Of two operands, the one that best explains why the result differs among lanes.
static Site divergenceOf(const Value &a, const Value &b) {
  const bool preferB = a.number.isUniform() || (b.number.sources & ~a.number.sources & FromData);
  return preferB && !b.number.isUniform() ? b.origin : a.origin;
}

/// Whether a pointer is other than null.
Number Machine::truthOf(const Value &pointer) const {
  const auto exists = [&](const Value &each) {
    return each.object && objects[each.object].exists();
  };
  if (llvm::all_of(pointer.alternatives(), exists))
    return Number::constant(1);
  return bound(mix(pointer.object, pointer.number), Bool);
}

Value Machine::binaryOnPointers(const Node &node, const Value &a, const Value &b) {
  const auto op = node.detailAs<Operator>();
  const Value &pointer = a.isPointer() ? a : b;
  const Value &other = a.isPointer() ? b : a;
  const bool isEquality = op == Operator::Equal || op == Operator::NotEqual;
  if (isEquality && other.isNull()) {
    const Number truth = truthOf(pointer);
    return op == Operator::NotEqual ? truth : apply(Operator::Equal, Bool, truth, {});
  }
  const auto isWhole = [&](const Value &each) {
    return each.object && objects[each.object].exists() &&
           objects[each.object].kind != Object::Code &&
           objects[each.object].kind != Object::String && each.number.value() == 0;
  };
  if (isEquality && isWhole(a) && isWhole(b))
    return Number::constant(op == Operator::NotEqual);
  const bool isOffset = op == Operator::Add || (op == Operator::Subtract && a.object);
  if (pointer.object && !other.isPointer() && isOffset) {
    Value result = pointer;
    result.number = apply(op, Int64, a.number, b.number);
    return result;
  }
  if (!isComparison(op) && pointer.object) {
    escape(a);
    escape(b);
  }
  return bound(mix(combine(combine(a.object, b.object), node.detail), a.number, b.number),
               isComparison(op) ? Bool : node.type);
}

Value Machine::binary(const Node &node, const Value &a, const Value &b) {
  const bool areInOneObject = a.object && a.object == b.object;
  if ((a.isPointer() || b.isPointer()) && !areInOneObject)
    return binaryOnPointers(node, a, b);
  const auto op = node.detailAs<Operator>();
  Value result = apply(op, node.type, a.number, b.number);
  result.origin = divergenceOf(a, b);
  const bool keepsUnit =
      op == Operator::Add || op == Operator::Subtract || op == Operator::Multiply;
  if (op == Operator::Divide && countsBytes(a.meaning) && countsBytes(b.meaning)) {
    result.meaning = a.meaning == Meaning::SizeOfPointer ? Meaning::None : Meaning::Elements;
  } else if (keepsUnit && (countsBytes(a.meaning) || countsBytes(b.meaning))) {
    result.meaning = Meaning::Bytes;
    if (op == Operator::Multiply)
      result.type = countsBytes(a.meaning) ? a.type : b.type;
  }
  return result;
}

void Machine::advance(const Node &node, Value &base, const Value &index) {
  Number position = index.number;
  const uint32_t extent = node.ref.index;
  if (extent > 1 && !position.exact)
    position.limit = std::min<uint32_t>(position.limit, llvm::divideCeil(extent, position.grain));
  // An index that we do not know is taken not to lie before its array.
  if (extent > 1 && position.isUniform() && position.low < 0 && position.high > 0)
    position.low = 0;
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

Value Machine::evaluate(NodeId id) {
  if (!id || !state.isLive)
    return {};
  const Node &node = frame->functionRef->nodes[id];
  ++budget.spent;
  if (isOnTrial() ? budget.spent > trialEnd : budget.isExhausted()) {
    if (!isOnTrial() && !budget.refusal)
      budget.refusal = node.place ? siteOf(node) : frame->functionRef.site();
    state.isLive = false;
    return {};
  }
  const llvm::ArrayRef<NodeId> operands = frame->functionRef->operandsOf(node);
  switch (node.op) {
  case Op::Nothing:
    return {};
  case Op::Local:
    return localAddress(node.ref.as<Local>(), siteOf(node));
  case Op::Constant: {
    Value result = Number::constant(node.value);
    result.meaning = node.detailAs<Meaning>();
    result.type = node.ref.index ? &frame->functionRef.module->types[node.ref.as<Type>()] : nullptr;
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
    return evaluateIf(node, operands);
  case Op::Loop:
    evaluateLoop(operands[0], siteOf(node));
    return {};
  case Op::Scope:
    evaluateScope(node.ref.as<Label>(), operands[0]);
    return {};
  case Op::Jump:
    jump(node.ref.as<Label>());
    return {};
  case Op::Halt:
    stop(siteOf(node));
    state.isLive = false;
    return {};
  case Op::Try:
    return evaluateTry(node, operands);
  case Op::Thread:
    return thread(node.detailAs<Team>(), siteOf(node), [&] { evaluate(operands[0]); });
  case Op::Call:
  case Op::Launch:
    return evaluateCall(node, operands);
  default:
    return evaluateOperation(node, operands);
  }
}

Value Machine::evaluateSequence(llvm::ArrayRef<NodeId> operands) {
  while (!operands.empty() && state.isLive)
    if (const size_t omitted = omit(operands.front()))
      operands = operands.drop_front(omitted);
    else if (operands.size() > 1)
      evaluate(operands.consume_front());
    else
      return evaluate(operands.front());
  return {};
}

Value Machine::evaluateUnary(const Node &node, NodeId operand) {
  Value value = evaluate(operand);
  if (!state.isLive)
    return value;
  const Site site = siteOf(node);
  switch (node.op) {
  case Op::Load:
    value = load(value, node.type, site);
    break;
  case Op::Field:
    value.type = nullptr;
    value.castAlignment = 0;
    if (value.knownCases) {
      const Value base = value;
      advance(node, value, Number::constant(1));
      mapCases(value, base, [&](const Value &each) { return each.plus(node.value); });
    } else {
      advance(node, value, Number::constant(1));
    }
    break;
  case Op::Erase:
    if (!value.type)
      value.type = &site.module->types[node.ref.as<Type>()];
    break;
  case Op::Reread:
    value.cast = site;
    value.castAlignment = node.value;
    value.type = nullptr;
    break;
  default:
    convertValue(node, value);
  }
  return value;
}

void Machine::convertValue(const Node &node, Value &value) {
  const Scalar from{node.detailAs<Scalar::Kind>(), static_cast<uint8_t>(node.value)};
  const std::optional<Value> before =
      hasConditions() && !value.integer() ? std::optional(value) : std::nullopt;
  if (!value.isPointer())
    value.number = convert(value.number, from, node.type);
  else if (node.type == Bool)
    value = truthOf(value);
  else if (node.type.bits < 64 || node.type.kind == Scalar::Float)
    value = bound(mix(value.object, value.number), node.type);
  value.isConverted |= from.bits != node.type.bits || from.isInteger() != node.type.isInteger();
  if (!before || value.sameAs(*before) || value.integer())
    return;
  if (node.type == Bool && from.kind != Scalar::Float) {
    const Condition holds = conditionOf(*before, siteOf(node));
    return setCases(value, {{holds, Number::constant(1)}, {!holds, Number::constant(0)}});
  }
  mapCases(value, *before, [&](Value each) {
    convertValue(node, each);
    return each;
  });
}

Value Machine::evaluatePair(const Node &node, NodeId first, NodeId second) {
  Value left = evaluate(first);
  Value right = evaluate(second);
  if (!state.isLive)
    return left;
  const Site site = siteOf(node);
  switch (node.op) {
  case Op::Binary:
    left = binaryWithCases(node, left, right);
    break;
  case Op::Index: {
    const std::optional<Value> base = right.knownCases ? std::optional(left) : std::nullopt;
    advance(node, left, right);
    if (base && base->object)
      mapCases(left, right, [&](const Value &index) {
        Value element = *base;
        advance(node, element, index);
        return element;
      });
    break;
  }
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

void Machine::lose(const Node &, llvm::ArrayRef<Value> named) {
  for (const Value &value : named) {
    escape(value);
    clobber(value);
  }
}

Value Machine::evaluateOperation(const Node &node, llvm::ArrayRef<NodeId> operands) {
  llvm::SmallVector<Value, 2> values;
  for (const NodeId operand : operands)
    values.push_back(evaluate(operand));
  if (!state.isLive)
    return {};
  const Module &module = *frame->functionRef.module;
  const Site site = siteOf(node);
  const auto string = [&]() -> const std::string & {
    return module.strings[node.ref.as<std::string>()];
  };
  switch (node.op) {
  case Op::Global:
    return pointerTo(globalObject(module, node.ref.as<Variable>()), site);
  case Op::Function:
    return addressOf(Object::Code, node);
  case Op::String:
    return addressOf(Object::String, node);
  case Op::Storage:
    return storageOf(values[0], module.types[node.ref.as<Type>()], site);
  case Op::New:
    return allocate(module.types[node.ref.as<Type>()], values[0], node.detailAs<Start>(), site);
  case Op::Count:
    return countOf(values[0]);
  case Op::Become:
    become(values[0], node);
    return values[0];
  case Op::IsComplete:
    return isComplete(values[0], string());
  case Op::VirtualBase:
    return virtualBase(values[0], string());
  case Op::Throw:
    evaluateThrow(node, values);
    return {};
  case Op::Catches:
    return catches(string());
  case Op::Mix: {
    Value result = Number::uniform(combine(node.detail, node.value));
    for (const Value &value : values) {
      result.origin = divergenceOf(result, value);
      result.number = mix(value.object, result.number, value.number);
    }
    result.number = bound(result.number, node.type);
    return result;
  }
  case Op::Intrinsic:
    return intrinsic(node, values);
  case Op::Recovery:
    lose(node, values);
    return bound(unknown().number, node.type);
  default:
    Machine::lose(node, values);
    return bound(unknown().number, node.type);
  }
}

} // namespace cuconst
