// The model of std::map and std::unordered_map. The machine keeps the entries; an iterator is a
// pointer to one, or null at the end.
#include "analysis/lowering/Library.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

// An entry: whether it is present, a copy of the map's first word, and the pair.
constexpr int64_t OwnerOffset = 8;
constexpr int64_t PairOffset = 16;

class Map : public LibraryModel {
public:
  using LibraryModel::LibraryModel;

  NodeId lowerIterator() {
    if (call.form == LibraryCall::Constructor)
      return given() == 1 && kindOf(0) == Standard::MapIterator
                 ? emit.store(self(), emit.load(value(0)))
                 : None;
    if (!is({"operator*", "operator->", "operator==", "operator!=", "operator++"}))
      return None;
    const NodeId entry = emit.load(self());
    if (is({"operator*", "operator->"}))
      return done(emit.field(entry, PairOffset));
    if (is({"operator==", "operator!="}))
      return done(emit.binary(is({"operator=="}) ? Operator::Equal : Operator::NotEqual, Address,
                              entry, emit.load(value(0))));
    if (call.destination)
      steps.add(emit.store(call.destination, entry));
    return done(emit.store(self(), after(emit.field(entry, OwnerOffset), entry)));
  }

  NodeId lower() {
    const auto arguments = typeArguments(call.type);
    key = arguments[0];
    mapped = arguments[1];
    if (!synthesis.complete(mapped, location) && types.sizeOf(mapped) < 0)
      return None;
    mappedOffset = PairOffset + static_cast<int64_t>(
                                    llvm::alignTo(types.sizeOf(key), types.alignmentOf(mapped)));
    if (call.form == LibraryCall::Destructor || is({"clear"}))
      return done(clear());
    if (call.form == LibraryCall::Constructor || is({"operator="}))
      return make();
    if (is({"begin", "cbegin"}) && !hasKnownOrder() && !isWalkedWhole())
      return None;
    if (is({"begin", "cbegin", "end", "cend"}) && !given())
      return done(emit.store(call.destination, is({"end", "cend"})
                                                   ? emit.constant(0)
                                                   : after(self(), emit.constant(0))));
    if (is({"empty"}))
      return done(
          emit.binary(Operator::Equal, Address, after(self(), emit.constant(0)), emit.constant(0)));
    if (given() == 1 && context.hasSameUnqualifiedType(call.arguments[0]->getType(), key))
      if (const NodeId result = lookUp())
        return result;
    return insert();
  }

private:
  /// The user's comparison or hash may take different keys for equal.
  bool hasOwnComparison() const {
    const CXXRecordDecl *comparison = classOf(typeArguments(call.type)[2]);
    return !comparison || !comparison->isInStdNamespace() || comparison->getName() == "function";
  }

  /// The machine sorts integers and strings as std::less does, and knows no other order.
  bool hasKnownOrder() const {
    const CXXRecordDecl *comparison = classOf(typeArguments(call.type)[2]);
    return comparison && comparison->isInStdNamespace() && comparison->getName() == "less" &&
           (types.scalar(key).isInteger() || standardOf(key) == Standard::String);
  }

  /// True for the implicit `begin()` of a range-based `for`.
  bool isWalkedWhole() const {
    const auto *range = dyn_cast_or_null<DeclRefExpr>(call.object->IgnoreImplicit());
    return range && range->getDecl()->isImplicit();
  }

  NodeId after(NodeId map, NodeId entry) {
    return emit.intrinsic(Intrinsic::MapAfter, {map, entry}, Address);
  }
  NodeId isPresent(NodeId entry) {
    return emit.binary(Operator::NotEqual, Int64, emit.load(entry, Int64), emit.constant(0));
  }
  NodeId mappedOf(NodeId entry) { return emit.field(entry, mappedOffset); }

  NodeId entryFor(NodeId keyAddress) {
    const Scalar type = types.scalar(key);
    const NodeId identity = hasOwnComparison() ? emit.unknown(Int64)
                            : type.kind        ? emit.load(keyAddress, type)
                            : standardOf(key) == Standard::String
                                ? emit.load(emit.field(keyAddress, StringIdentity))
                                : emit.unknown(Int64);
    return emit.intrinsic(Intrinsic::MapEntry,
                          {self(), identity, emit.constant(mappedOffset + types.sizeOf(mapped)),
                           emit.constant(standardOf(key) == Standard::String)},
                          Address, location);
  }

  NodeId fill(NodeId entry, NodeId keyAddress, ArrayRef<Expr *> arguments) {
    return emit.sequence({emit.store(entry, emit.constant(1), Int64),
                          emit.store(emit.field(entry, OwnerOffset), emit.load(self())),
                          emit.copy(emit.field(entry, PairOffset), keyAddress, key),
                          construct(mappedOf(entry), mapped, arguments)});
  }

  NodeId clear() {
    const NodeId map = self();
    const NodeId cursor = emit.word();
    const NodeId entry = emit.load(cursor);
    const NodeId each = destroy(body, mappedOf(entry), mapped);
    const NodeId goesOn =
        emit.binary(Operator::NotEqual, Address, emit.load(emit.store(cursor, after(map, entry))),
                    emit.constant(0));
    return emit.sequence(
        {each ? emit.sequence({emit.store(cursor, emit.constant(0)), emit.loopWhile(goesOn, each)})
              : None,
         emit.store(map, emit.constant(0))});
  }

  NodeId lookUp() {
    if (!is({"operator[]", "at", "find", "count", "contains", "erase"}))
      return None;
    self();
    const NodeId keyAddress = addressOf(0);
    const NodeId entry = steps.keep(entryFor(keyAddress));
    if (is({"count", "contains"}))
      return done(isPresent(entry));
    if (is({"find"}))
      return done(
          emit.store(call.destination, emit.branch(isPresent(entry), entry, emit.constant(0))));
    if (is({"erase"})) {
      const NodeId remove =
          emit.sequence({destroy(body, mappedOf(entry), mapped),
                         emit.store(entry, emit.constant(0), Int64), emit.constant(1)});
      return done(emit.branch(isPresent(entry), remove, emit.constant(0)));
    }
    if (is({"operator[]"}))
      steps.add(emit.branch(isPresent(entry), None, fill(entry, keyAddress, {})));
    // For a missing key, `at` throws.
    return done(is({"at"}) ? emit.branch(isPresent(entry), mappedOf(entry), emit.unknown(Address))
                           : mappedOf(entry));
  }

  /// The two halves of a pair.
  llvm::SmallVector<Expr *> split(NodeId address, QualType pair, bool isMoved) {
    llvm::SmallVector<Expr *> halves;
    for (const FieldDecl *half : classOf(pair)->fields()) {
      const NodeId part = emit.field(address, *types.offsetOf(*half));
      const QualType type = half->getType();
      halves.push_back(type->isReferenceType() ? lvalue(emit.load(part), type.getNonReferenceType())
                       : isMoved               ? xvalue(part, type)
                                               : lvalue(part, type.withConst()));
    }
    return halves;
  }

  /// Adds the entry for `parts`, which are its key and then what its value is made of, unless it is
  /// there.
  NodeId add(ArrayRef<Expr *> parts, NodeId result) {
    Steps own(emit);
    const NodeId keyAddress = emit.temporary(key);
    own.add(construct(keyAddress, key, parts[0]));
    const NodeId entry = own.keep(entryFor(keyAddress));
    if (result) {
      own.add(emit.store(result, entry));
      own.add(emit.store(emit.field(result, Address.bytes()),
                         emit.binary(Operator::Equal, Bool, isPresent(entry), emit.constant(0)),
                         Bool));
    }
    const NodeId replace =
        is({"insert_or_assign"}) ? assign(lvalue(mappedOf(entry), mapped), parts[1]) : None;
    return own.then(
        emit.branch(isPresent(entry), replace, fill(entry, keyAddress, parts.drop_front())));
  }

  NodeId insert() {
    const bool takesPair = is({"insert", "emplace"}) && given() == 1 && kindOf(0) == Standard::Pair;
    const bool takesParts =
        is({"try_emplace", "insert_or_assign"}) || (is({"emplace"}) && given() == 2);
    if (!(takesPair || takesParts) || standardOf(call.result) != Standard::Pair)
      return None;
    self();
    return done(add(
        takesPair ? split(addressOf(0), call.arguments[0]->getType(), call.arguments[0]->isXValue())
                  : holdFrom(0),
        call.destination));
  }

  NodeId make() {
    const bool isMove = takesOwnType() && isMovable(*call.arguments[0]);
    if (given() && !isMove && !(given() == 1 && kindOf(0) == Standard::List))
      return None;
    self();
    const NodeId other = given() ? addressOf(0) : None;
    steps.add(call.form == LibraryCall::Method ? clear() : emit.zero(self(), call.type));
    if (isMove) {
      steps.add(move(self(), other, call.type));
    } else if (other) {
      const QualType pair = typeArguments(call.arguments[0]->getType())[0];
      if (!synthesis.complete(pair, location))
        return done(emit.unknown(Address, {other, self()}));
      steps.add(
          emit.repeat(emit.add({.op = Op::Count, .type = Int64}, other), [&](NodeId position) {
            return add(split(emit.index(emit.load(other), position, pair), pair, false), None);
          }));
    }
    return done(self());
  }

  QualType key, mapped;
  int64_t mappedOffset = 0;
};

} // namespace

NodeId modelMap(Body &body, const LibraryCall &call) {
  Map model(body, call);
  return call.kind == Standard::Map ? model.lower() : model.lowerIterator();
}

} // namespace cuconst::lowering
