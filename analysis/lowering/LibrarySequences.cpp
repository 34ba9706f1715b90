// Models of the containers whose elements lie in a row. All but std::array are a pointer to the
// elements, followed by their number.
#include "analysis/lowering/Library.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

constexpr int64_t CountOffset = 8;
/// So many copies of a value are made one by one, which keeps the value of each.
constexpr int64_t FewElements = 8;

/// Another allocator may pin or manage the memory, and a vector<bool> has no elements.
bool liesInHostMemory(QualType container) {
  const auto arguments = typeArguments(container);
  const Standard kind = standardOf(container);
  return (kind != Standard::Vector && kind != Standard::String) ||
         (!arguments[0]->isBooleanType() && standardOf(arguments.back()) == Standard::Allocator);
}

class Sequence : public LibraryModel {
public:
  using LibraryModel::LibraryModel;

  NodeId lower() {
    if (is({"size", "length"}))
      return done(countOf(self(), call.type));
    if (!liesInHostMemory(call.type))
      return None;
    if (const NodeId result = call.form == LibraryCall::Method ? access() : None)
      return result;
    if (call.kind == Standard::Vector)
      return call.form == LibraryCall::Method        ? changeVector()
             : call.form == LibraryCall::Constructor ? makeVector()
                                                     : done(destroyElements());
    if (call.kind == Standard::String)
      return makeString();
    if (call.kind == Standard::Span && call.form == LibraryCall::Constructor)
      return makeSpan();
    if (call.kind == Standard::Span && is({"subspan", "first", "last"}) && given())
      return makeSubspan();
    if (call.kind == Standard::List && call.form == LibraryCall::Constructor)
      return done(emit.zero(self(), call.type));
    return call.kind == Standard::Array ? changeArray() : None;
  }

private:
  std::optional<int64_t> fixedCount(QualType container) const {
    const ConstantArrayType *array = context.getAsConstantArrayType(container);
    const std::optional<uint64_t> extent = array ? array->getZExtSize() : numberArgument(container);
    return extent && *extent != UINT64_MAX ? std::optional<int64_t>(*extent) : std::nullopt;
  }

  NodeId countOf(NodeId address, QualType container) {
    const std::optional<int64_t> fixed = fixedCount(container);
    return fixed ? emit.constant(*fixed, Meaning::Elements)
                 : emit.add({.op = Op::Count, .type = Int64}, address);
  }

  NodeId firstOf(NodeId address, QualType container) {
    const Standard kind = standardOf(container);
    if (kind == Standard::Vector || kind == Standard::String)
      return emit.add({.op = Op::Storage, .place = places.at(location), .ref = types.of(element)},
                      address);
    return kind == Standard::Span || kind == Standard::List ? emit.load(address) : address;
  }

  NodeId count() { return countOf(self(), call.type); }
  NodeId first() { return firstOf(self(), call.type); }
  NodeId at(NodeId position) {
    return emit.index(first(), position, element,
                      call.kind == Standard::Array ? *fixedCount(call.type) : 0);
  }
  NodeId plus(NodeId number, int64_t change) {
    return emit.binary(Operator::Add, Int64, number, emit.constant(change));
  }
  NodeId setCount(NodeId number) {
    return emit.store(emit.field(self(), CountOffset), number, Int64);
  }

  NodeId access() {
    const bool isEnd = is({"end", "cend"});
    const bool isIterator = isEnd || is({"begin", "cbegin"});
    if (isIterator
            ? !call.result->isPointerType() && standardOf(call.result) != Standard::Iterator
            : !is({"data", "c_str", "front", "back", "operator[]", "at", "empty", "size_bytes"}))
      return None;
    // The host run knows a string's text, but not its length.
    if (call.kind == Standard::String && is({"empty"}))
      return None;
    self();
    if (is({"empty"}))
      return done(emit.binary(Operator::Equal, Int64, count(), emit.constant(0)));
    if (is({"size_bytes"}))
      return done(emit.binary(Operator::Multiply, Int64, count(),
                              emit.constant(types.sizeOf(element), Meaning::Bytes)));
    if (call.kind == Standard::String && !objectType(*call.object).isConstQualified())
      steps.add(emit.store(emit.field(self(), StringIdentity), emit.unknown(Address)));
    const NodeId found = isEnd          ? at(count())
                         : is({"back"}) ? at(plus(count(), -1))
                         : given()      ? at(value(0))
                                        : first();
    return done(call.destination ? emit.store(call.destination, found) : found);
  }

  bool isCount(size_t position) const {
    return call.arguments[position]->isPRValue() &&
           call.arguments[position]->getType()->isIntegerType();
  }
  bool isPlainData() {
    return element.isTriviallyCopyableType(context) && !types.holdsPointers(element);
  }

  NodeId destroyElements() { return destroyEach(body, first(), count(), element); }

  void allocate(NodeId number, Start start) {
    steps.add(emit.store(self(), emit.allocate(element, number, start, location)));
    steps.add(setCount(number));
  }

  /// Makes `number` new elements from `start` on, as copies of `model` if there is one.
  NodeId constructEach(NodeId start, NodeId number, Expr *model) {
    if (!model && element.isTrivialType(context))
      return None;
    const bool isFixed = emit[number].op == Op::Constant;
    const bool isTable = model && isPlainData() && !(isFixed && emit[number].value <= FewElements);
    if (isTable && isFixed && types.scalar(element).kind)
      return emit.add({.op = Op::Fill,
                       .place = places.at(location),
                       .value = emit[number].value * types.sizeOf(element)},
                      {start, lowerOpen(body, *model)});
    if (isTable)
      return emit.unknown({}, start);
    return emit.repeat(number, [&](NodeId position) {
      return construct(emit.index(start, position, element), element,
                       model ? ArrayRef(model) : ArrayRef<Expr *>());
    });
  }

  NodeId copyEach(NodeId to, NodeId from, NodeId number) {
    if (!isPlainData())
      return emit.repeat(number, [&](NodeId position) {
        return construct(emit.index(to, position, element), element,
                         lvalue(emit.index(from, position, element), element.withConst()));
      });
    const NodeId bytes = emit.binary(Operator::Multiply, Int64, number,
                                     emit.constant(types.sizeOf(element), Meaning::Bytes));
    return emit.add({.op = Op::Call, .place = places.at(location)},
                    {emit.callee(declarations.library("memcpy")),
                     emit.argument(to, context.VoidPtrTy, Passing::Writable),
                     emit.argument(from, context.VoidPtrTy, Passing::ReadOnly),
                     emit.argument(bytes, context.LongTy, Passing::Writable)});
  }

  /// Whether the arguments are the two ends of a row of elements.
  bool takesRange() const {
    if (given() != 2)
      return false;
    const QualType end = call.arguments[0]->getType();
    const QualType pointee =
        (kindOf(0) == Standard::Iterator ? typeArguments(end)[0] : end)->getPointeeType();
    return !pointee.isNull() && context.hasSameUnqualifiedType(pointee, element);
  }

  NodeId makeVectorOfRange() {
    self();
    const auto pointer = [&](size_t position) {
      return kindOf(position) == Standard::Iterator ? emit.load(value(position)) : value(position);
    };
    const NodeId source = steps.keep(pointer(0));
    const NodeId bytes = emit.binary(Operator::Subtract, Int64, pointer(1), source);
    const NodeId number =
        steps.keep(emit.binary(Operator::Divide, Int64, bytes,
                               emit.constant(std::max<int64_t>(1, types.sizeOf(element)))),
                   Int64);
    if (call.form == LibraryCall::Method)
      steps.add(destroyElements());
    allocate(number, isPlainData() ? Start::Unknown : Start::Zero);
    steps.add(copyEach(first(), source, number));
    return done(self());
  }

  /// For a constructor, `assign` and `=`.
  NodeId makeVector() {
    if (takesRange())
      return makeVectorOfRange();
    const bool isCopy = takesOwnType() || (given() == 1 && kindOf(0) == Standard::List);
    if (given() > 2 || (given() && !isCopy && !isCount(0)) ||
        (given() == 2 && kindOf(1) == Standard::Allocator))
      return None;
    self();
    const bool isMove = takesOwnType() && isMovable(*call.arguments[0]);
    const NodeId other = isCopy ? addressOf(0) : None;
    const NodeId number = steps.keep(isCopy    ? countOf(other, call.arguments[0]->getType())
                                     : given() ? value(0)
                                               : emit.constant(0),
                                     Int64);
    const NodeId source = isCopy ? steps.keep(firstOf(other, call.arguments[0]->getType())) : None;
    Expr *model = given() == 2 ? hold(1) : nullptr;
    if (call.form == LibraryCall::Method)
      steps.add(destroyElements());
    if (isMove) {
      steps.add(emit.copy(self(), other, call.type));
      steps.add(emit.store(other, emit.allocate(element, emit.constant(0), Start::Zero, location)));
      steps.add(emit.store(emit.field(other, CountOffset), emit.constant(0), Int64));
    } else {
      allocate(number, isCopy && isPlainData() ? Start::Unknown : Start::Zero);
      if (given())
        steps.add(isCopy ? copyEach(first(), source, number)
                         : constructEach(first(), number, model));
    }
    return done(self());
  }

  NodeId resize() {
    self();
    const NodeId requested = steps.keep(value(0), Int64);
    Expr *model = given() == 2 ? hold(1) : nullptr;
    const NodeId old = steps.keep(count(), Int64);
    // New memory is named by the place where it is made.
    steps.add(
        emit.branch(emit.binary(Operator::Equal, Int64, old, emit.constant(0)),
                    emit.store(self(), emit.allocate(element, requested, Start::Zero, location))));
    const NodeId added = emit.binary(Operator::Subtract, Int64, requested, old);
    steps.add(destroyEach(body, at(requested),
                          emit.binary(Operator::Subtract, Int64, old, requested), element));
    steps.add(setCount(requested));
    // A pointer that was taken earlier sees the new size, and old values do not come back.
    const NodeId grown = steps.keep(at(old));
    if (!model && element.isTrivialType(context))
      steps.add(emit.branch(emit.binary(Operator::NotEqual, Int64, old, emit.constant(0)),
                            emit.repeat(added, [&](NodeId i) {
                              return emit.zero(emit.index(grown, i, element), element);
                            })));
    return done(constructEach(grown, added, model));
  }

  NodeId changeVector() {
    if (is({"operator=", "assign"}))
      return makeVector();
    if (is({"resize"}) &&
        (given() == 1 || context.hasSameUnqualifiedType(call.arguments[1]->getType(), element)))
      return resize();
    if (!is({"push_back", "emplace_back", "pop_back", "clear", "swap", "reserve", "shrink_to_fit",
             "capacity"}))
      return None;
    self();
    const auto held = holdFrom(0);
    if (is({"swap"}))
      return swapWith(expression(held[0]));
    if (is({"push_back", "emplace_back"})) {
      const NodeId old = steps.keep(count(), Int64);
      steps.add(setCount(plus(old, 1)));
      const NodeId added = steps.keep(at(old));
      steps.add(construct(added, element, held));
      return done(added);
    }
    if (is({"pop_back"})) {
      steps.add(destroy(body, steps.keep(at(plus(count(), -1))), element));
      steps.add(setCount(plus(count(), -1)));
    } else if (is({"clear"})) {
      steps.add(destroyElements());
      allocate(emit.constant(0), Start::Zero);
    }
    return done(emit.unknown(Int64));
  }

  /// Its length stays unknown, as it owns one more element than it counts.
  NodeId makeString() {
    const bool isText = given() == 1 && call.arguments[0]->getType()->isPointerType();
    if (!(call.form == LibraryCall::Constructor || is({"operator="})) ||
        (given() && !isText && !takesOwnType()))
      return None;
    self();
    NodeId identity = emit.unknown(Address);
    const QualType written =
        isText ? call.arguments[0]->IgnoreParenImpCasts()->getType() : QualType();
    if (takesOwnType())
      identity = emit.load(emit.field(value(0), StringIdentity));
    else if (isText && (written->isPointerType() ? written->getPointeeType()
                                                 : context.getBaseElementType(written))
                           .isConstQualified())
      identity = value(0);
    else if (isText)
      steps.add(value(0));
    identity = steps.keep(identity);
    steps.add(emit.fill(self(), emit.unknown(Int64), call.type));
    steps.add(emit.store(emit.field(self(), StringIdentity), identity));
    return done(self());
  }

  NodeId makeSpan() {
    NodeId start, number;
    const QualType source = given() ? call.arguments[0]->getType() : QualType();
    if (given() == 2 && source->isPointerType() && isCount(1)) {
      start = steps.keep(value(0));
      number = value(1);
    } else if (given() == 1 &&
               (source->isConstantArrayType() ||
                (llvm::is_contained({Standard::Array, Standard::Vector, Standard::Span},
                                    kindOf(0)) &&
                 liesInHostMemory(source)))) {
      const NodeId other = addressOf(0);
      start = firstOf(other, source);
      number = countOf(other, source);
    } else {
      return None;
    }
    steps.add(emit.store(self(), start));
    return done(fixedCount(call.type) ? number : setCount(number));
  }

  NodeId makeSubspan() {
    self();
    const NodeId number = steps.keep(value(0), Int64);
    const NodeId rest = emit.binary(Operator::Subtract, Int64, count(), number);
    const bool givesCount = given() == 2 && !isa<CXXDefaultArgExpr>(call.arguments[1]);
    const NodeId start = is({"first"}) ? first() : at(is({"last"}) ? rest : number);
    NodeId length = is({"subspan"}) ? rest : number;
    if (givesCount) {
      const NodeId requested = steps.keep(value(1), Int64);
      const NodeId dynamicExtent = emit.constant(-1);
      length = emit.branch(emit.binary(Operator::Equal, Int64, requested, dynamicExtent), rest,
                           requested);
    }
    steps.add(emit.store(emit.field(resultAddress(), CountOffset), length, Int64));
    steps.add(emit.store(resultAddress(), start));
    return doneWithResult();
  }

  NodeId changeArray() {
    if (call.form == LibraryCall::Destructor)
      return done(destroyElements());
    if (call.form == LibraryCall::Constructor && !given())
      return done(constructEach(self(), count(), nullptr));
    if (!is({"fill"}) || !element.isTriviallyCopyableType(context))
      return None;
    self();
    Expr *model = hold(0);
    if (fixedCount(call.type) > FewElements)
      return done(constructEach(self(), count(), model));
    return done(emit.repeat(
        count(), [&](NodeId position) { return assign(lvalue(at(position), element), model); }));
  }

  const QualType element = typeArguments(call.type)[0];
};

/// The iterator of a vector is a pointer in a struct.
class Iterator : public LibraryModel {
public:
  using LibraryModel::LibraryModel;

  NodeId lower() {
    if (element.isNull())
      return None;
    if (call.form == LibraryCall::Constructor)
      return given() == 1 && kindOf(0) == Standard::Iterator
                 ? emit.store(self(), emit.load(value(0)))
                 : None;
    const OverloadedOperatorKind kind = call.callee->getOverloadedOperator();
    if (kind == OO_None || kind == OO_Spaceship || kind == OO_Equal)
      return None;
    const NodeId here = emit.load(self());
    if (given() && kindOf(0) == Standard::Iterator) {
      const NodeId result =
          emit.binary(*operatorFor(BinaryOperator::getOverloadedOpcode(kind)),
                      kind == OO_Minus ? Int64 : Address, here, emit.load(value(0)));
      return done(kind == OO_Minus
                      ? emit.binary(Operator::Divide, Int64, result,
                                    emit.constant(std::max<int64_t>(1, types.sizeOf(element))))
                      : result);
    }
    if (kind == OO_Star || kind == OO_Arrow)
      return done(here);
    const bool isStep = kind == OO_PlusPlus || kind == OO_MinusMinus;
    NodeId distance = isStep ? emit.constant(1) : value(0);
    if (kind == OO_MinusMinus || kind == OO_Minus || kind == OO_MinusEqual)
      distance = emit.binary(Operator::Subtract, Int64, emit.constant(0), distance);
    const NodeId there = emit.index(here, distance, element);
    if (kind == OO_Subscript)
      return done(there);
    if (kind == OO_Plus || kind == OO_Minus)
      return done(emit.store(call.destination, there));
    if (call.destination)
      steps.add(emit.store(call.destination, here));
    return done(emit.store(self(), there));
  }

private:
  const QualType element = typeArguments(call.type)[0]->getPointeeType();
};

} // namespace

NodeId modelSequence(Body &body, const LibraryCall &call) { return Sequence(body, call).lower(); }
NodeId modelIterator(Body &body, const LibraryCall &call) { return Iterator(body, call).lower(); }

} // namespace cuconst::lowering
