// Models of std::invoke, std::reference_wrapper, which is a pointer, and std::function, which is
// the address of a copy of its target, followed by that of a thunk that calls it.
#include "analysis/lowering/Library.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

constexpr int64_t ThunkOffset = 8;

class Callable : public LibraryModel {
public:
  using LibraryModel::LibraryModel;

  NodeId lower() {
    if (call.kind == Standard::Invoke) {
      const auto held = holdFrom(0);
      steps.add(invoke(held[0], ArrayRef(held).drop_front(), resultAddress(), resultType()));
      return doneWithResult();
    }
    return call.kind == Standard::Function ? lowerFunction() : lowerReference();
  }

private:
  NodeId lowerReference() {
    if (call.form != LibraryCall::Method) {
      const QualType target =
          typeArguments(call.form == LibraryCall::Free ? call.result : call.type)[0];
      return done(construct(self(), context.getLValueReferenceType(target), hold(0)));
    }
    if (is({"get"}) || isa<CXXConversionDecl>(call.callee))
      return done(emit.load(self()));
    if (!is({"operator()"}))
      return None;
    Expr *target = lvalue(emit.load(self()), typeArguments(call.type)[0]);
    steps.add(invoke(target, holdFrom(0), resultAddress(), resultType()));
    return doneWithResult();
  }

  NodeId thunk() { return emit.load(emit.field(self(), ThunkOffset)); }
  const FunctionProtoType &signature() const {
    return *typeArguments(call.type)[0]->castAs<FunctionProtoType>();
  }

  NodeId lowerFunction() {
    if (call.form == LibraryCall::Destructor)
      return None;
    if (call.form == LibraryCall::Constructor || is({"operator="}))
      return given() <= 1 ? replace() : None;
    if (is({"operator bool", "operator==", "operator!="}))
      return done(emit.binary(is({"operator=="}) ? Operator::Equal : Operator::NotEqual, Address,
                              thunk(), emit.constant(0)));
    if (!is({"swap", "operator()"}))
      return None;
    self();
    if (is({"swap"}))
      return swapWith(addressOf(0));
    llvm::SmallVector<NodeId> operands{emit.load(self()), resultAddress()};
    for (const Expr *each : call.arguments)
      operands.push_back(
          steps.keep(each->isGLValue() ? expression(each) : materialise(body, *each)));
    steps.add(emit.ifNotNull(thunk(), callThunk(thunk(), operands), emit.add({.op = Op::Halt})));
    return doneWithResult();
  }

  /// Copies of a function share one target here, so the state of a mutable lambda is unknown.
  NodeId replace() {
    const NodeId own = self();
    Expr *source = given() ? hold(0) : nullptr;
    if (!source || source->getType()->isNullPtrType())
      return done(emit.zero(own, call.type));
    if (takesOwnType()) {
      steps.add(isMovable(*source) ? move(own, expression(source), call.type)
                                   : emit.copy(own, expression(source), call.type));
      return done(own);
    }
    const QualType stored = context.getSignatureParameterType(source->getType());
    const NodeId target =
        steps.keep(emit.allocate(stored, emit.constant(1), Start::Zero, location));
    steps.add(construct(target, stored, source));
    if (const CXXRecordDecl *closure = classOf(stored);
        closure && closure->isLambda() && !closure->getLambdaCallOperator()->isConst() &&
        !closure->isEmpty())
      steps.add(emit.unknown({}, target));
    const FunctionProtoType *type = &signature();
    NodeId caller =
        addressOfThunk("std::function", 2 + type->getNumParams(),
                       [stored, type](LibraryCode &code, ArrayRef<NodeId> given) {
                         llvm::SmallVector<Expr *> arguments;
                         for (const auto &[address, parameter] :
                              llvm::zip_equal(given.drop_front(2), type->param_types()))
                           arguments.push_back(code.standIn(
                               address, parameter.getNonReferenceType(),
                               parameter->isLValueReferenceType() ? VK_LValue : VK_XValue));
                         return code.invoke(code.lvalue(given[0], stored), arguments, given[1],
                                            type->getReturnType());
                       });
    if (stored->isPointerType())
      caller = emit.ifNotNull(emit.load(target), caller, emit.constant(0));
    steps.add(emit.zero(own, call.type));
    steps.add(emit.store(emit.field(own, ThunkOffset), caller));
    return done(emit.store(own, target));
  }
};

} // namespace

NodeId modelCallable(Body &body, const LibraryCall &call) { return Callable(body, call).lower(); }

} // namespace cuconst::lowering
