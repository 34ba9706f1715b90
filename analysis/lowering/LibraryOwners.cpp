// Models of std::unique_ptr and std::shared_ptr. Each begins with its pointer. A deleter with state
// follows it in the one, and the address of the control block in the other.
#include "analysis/lowering/Library.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

constexpr int64_t SecondWord = 8;

// A control block: the number of owners, the function that ends the object, and its two arguments.
enum ControlWord : uint8_t { Owners, Disposer, Owned, Deleter, ControlWords };

class Owner : public LibraryModel {
public:
  using LibraryModel::LibraryModel;

  NodeId lower() {
    const auto arguments = typeArguments(type);
    if (arguments.empty())
      return None;
    isArray = arguments[0]->isArrayType();
    pointee = isArray ? context.getAsArrayType(arguments[0])->getElementType() : arguments[0];
    if (!isShared && standardOf(arguments[1]) != Standard::DefaultDelete)
      deleter = arguments[1];
    if (call.form == LibraryCall::Free)
      return make();
    if (call.form == LibraryCall::Destructor)
      return done(release(self()));
    if (call.form == LibraryCall::Constructor || is({"operator=", "reset"}))
      return replace();
    return access();
  }

private:
  NodeId word(NodeId control, ControlWord which) {
    return emit.field(control, which * Address.bytes());
  }
  NodeId count(NodeId control, int change) {
    return emit.store(
        control,
        emit.binary(Operator::Add, Int64, emit.load(control, Int64), emit.constant(change)), Int64);
  }
  bool hasDeleterState() { return !deleter.isNull() && types.sizeOf(type) > Address.bytes(); }

  NodeId release(NodeId owner) {
    if (!needsDestruction(body.tables, type))
      return None;
    const NodeId pointer = emit.load(owner);
    const NodeId second = emit.field(owner, SecondWord);
    if (!isShared && deleter.isNull())
      return deleteObject(body, pointer, pointee, isArray);
    if (!isShared) {
      const NodeId held = deleter->isReferenceType() ? emit.load(second)
                          : hasDeleterState()        ? second
                                                     : owner;
      return emit.ifNotNull(pointer, invoke(lvalue(held, deleter.getNonReferenceType()),
                                            lvalue(owner, context.getPointerType(pointee))));
    }
    const NodeId control = emit.load(second);
    const NodeId disposer = emit.load(word(control, Disposer));
    const NodeId dispose = emit.ifNotNull(
        disposer, callThunk(disposer, {word(control, Owned), emit.load(word(control, Deleter))}));
    const NodeId isLast =
        emit.binary(Operator::Equal, Int64, emit.load(count(control, -1), Int64), emit.constant(0));
    return emit.ifNotNull(control, emit.branch(isLast, dispose));
  }

  /// A control block for an object of type `owned`, which may be derived from the pointee.
  NodeId share(NodeId pointer, QualType owned, Expr *custom) {
    const NodeId control = steps.keep(
        emit.allocate(context.VoidPtrTy, emit.constant(ControlWords), Start::Zero, location));
    steps.add(emit.store(control, emit.constant(1), Int64));
    steps.add(emit.store(word(control, Owned), pointer));
    const QualType pointerType = context.getPointerType(owned);
    Thunk dispose;
    if (custom) {
      const QualType stored = context.getSignatureParameterType(custom->getType());
      const NodeId copy =
          steps.keep(emit.allocate(stored, emit.constant(1), Start::Zero, location));
      steps.add(construct(copy, stored, custom));
      steps.add(emit.store(word(control, Deleter), copy));
      dispose = [=](LibraryCode &code, ArrayRef<NodeId> given) {
        return code.invoke(code.lvalue(given[1], stored), code.lvalue(given[0], pointerType));
      };
    } else if (needsDestruction(body.tables, owned)) {
      dispose = [owned, isArray = isArray](LibraryCode &code, ArrayRef<NodeId> given) {
        return deleteObject(code.body, code.emit.load(given[0]), owned, isArray);
      };
    }
    if (dispose)
      steps.add(emit.store(word(control, Disposer),
                           addressOfThunk("std::shared_ptr", 2, std::move(dispose))));
    return control;
  }

  NodeId make() {
    const auto held = holdFrom(0);
    if (isArray && (held.size() != 1 || typeArguments(type)[0]->isConstantArrayType()))
      return done(giveUp(held, call.destination));
    const CXXRecordDecl *record = synthesis.complete(pointee, location);
    const NodeId number = isArray ? expression(held[0]) : emit.constant(1);
    // A class with an operator new of its own may live in managed memory.
    const bool allocatesItself =
        record && !isShared &&
        record->hasMemberName(context.DeclarationNames.getCXXOperatorName(OO_New));
    const Start start = is({"make_unique_for_overwrite"}) ? Start::Uninitialised : Start::Zero;
    const NodeId object =
        steps.keep(allocatesItself ? emit.unknown(Address)
                   : isArray ? allocateArray(body, pointee, number, start, location)
                             : emit.allocate(pointee, number, record ? Start::Uninitialised : start,
                                             location));
    if (!isArray)
      steps.add(construct(object, pointee, held));
    else if (!pointee.isTrivialType(context))
      steps.add(emit.repeat(number, [&](NodeId position) {
        return construct(emit.index(object, position, pointee), pointee);
      }));
    steps.add(emit.store(call.destination, object));
    if (isShared)
      steps.add(
          emit.store(emit.field(call.destination, SecondWord), share(object, pointee, nullptr)));
    return done();
  }

  /// Makes an owner at `fresh` of another, which may point to a derived class.
  void takeOver(NodeId fresh) {
    const Expr &source = *call.arguments[0];
    const NodeId other = addressOf(0);
    const QualType owned = context.getBaseElementType(typeArguments(source.getType())[0]);
    steps.add(construct(fresh, context.getPointerType(pointee),
                        lvalue(other, context.getPointerType(isArray ? pointee : owned))));
    const NodeId second = emit.field(other, SecondWord);
    if (isShared && kindOf(0) == Standard::UniquePointer) {
      const QualType theirs = typeArguments(source.getType())[1];
      Expr *custom =
          standardOf(theirs) == Standard::DefaultDelete || theirs->isReferenceType()
              ? nullptr
              : xvalue(types.sizeOf(source.getType()) > Address.bytes() ? second : other, theirs);
      steps.add(emit.store(emit.field(fresh, SecondWord), share(emit.load(other), owned, custom)));
    } else if (isShared) {
      steps.add(emit.store(emit.field(fresh, SecondWord), emit.load(second)));
      steps.add(isMovable(source)
                    ? emit.store(second, emit.constant(0))
                    : emit.ifNotNull(emit.load(second), count(emit.load(second), +1)));
    } else if (hasDeleterState()) {
      steps.add(emit.copy(emit.field(fresh, SecondWord), second, deleter));
    }
    if (isMovable(source))
      steps.add(emit.store(other, emit.constant(0)));
  }

  void adopt(NodeId fresh) {
    const QualType given0 = call.arguments[0]->getType();
    const auto held = holdFrom(0);
    steps.add(construct(fresh, context.getPointerType(pointee), held[0]));
    if (isShared && (given0->isPointerType() || given() == 2))
      steps.add(emit.store(emit.field(fresh, SecondWord),
                           share(lowerOpen(body, *held[0]),
                                 given0->isPointerType() ? given0->getPointeeType() : pointee,
                                 given() == 2 ? held[1] : nullptr)));
    else if (given() == 2 && hasDeleterState())
      steps.add(construct(emit.field(fresh, SecondWord), deleter, held[1]));
  }

  /// The new value is whole before the old one ends.
  NodeId replace() {
    const bool takesOwner = given() == 1 && (kindOf(0) == Standard::UniquePointer ||
                                             kindOf(0) == Standard::SharedPointer);
    const bool takesPointer = given() && given() <= 2 &&
                              (call.arguments[0]->getType()->isPointerType() ||
                               call.arguments[0]->getType()->isNullPtrType());
    if (given() && !takesOwner && !takesPointer)
      return None;
    const NodeId own = self();
    const bool isNew = call.form == LibraryCall::Constructor;
    const NodeId fresh = isNew ? own : emit.temporary(type);
    steps.add(isNew || isShared ? emit.zero(fresh, type)
                                : emit.store(emit.copy(fresh, own, type), emit.constant(0)));
    if (takesOwner)
      takeOver(fresh);
    else if (takesPointer)
      adopt(fresh);
    if (isNew)
      return done();
    const NodeId old = emit.temporary(type);
    steps.add(emit.copy(old, own, type));
    steps.add(emit.copy(own, fresh, type));
    steps.add(release(old));
    return done(own);
  }

  NodeId access() {
    if (is({"swap"})) {
      self();
      return swapWith(addressOf(0));
    }
    const bool isComparison = is({"operator==", "operator!="});
    const bool givesPointer =
        is({"get", "operator->", "operator*", "operator[]", "release"}) && !call.destination;
    if (!givesPointer && !isComparison && !is({"operator bool"}))
      return None;
    const NodeId pointer = emit.load(self());
    if (is({"release"})) {
      const NodeId kept = steps.keep(pointer);
      steps.add(emit.store(self(), emit.constant(0)));
      return done(kept);
    }
    if (givesPointer)
      return done(given() ? emit.index(pointer, value(0), pointee) : pointer);
    const NodeId other =
        given() && kindOf(0) != Standard::None ? emit.load(value(0)) : emit.constant(0);
    return done(emit.binary(is({"operator=="}) ? Operator::Equal : Operator::NotEqual, Address,
                            pointer, other));
  }

  const QualType type = call.form == LibraryCall::Free ? call.result : call.type;
  const bool isShared = standardOf(type) == Standard::SharedPointer;
  bool isArray = false;
  QualType pointee;
  /// Null unless a unique_ptr has one of its own.
  QualType deleter;
};

} // namespace

NodeId modelOwner(Body &body, const LibraryCall &call) { return Owner(body, call).lower(); }

} // namespace cuconst::lowering
