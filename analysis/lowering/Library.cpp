// Routes calls, constructions and destructions of standard library and CUDA types to their models.
// A model emits the linter's IR for the documented effect of an operation such as vector::size, in
// place of the library's own code. The model* functions return the IR node, or None if there is no
// model; the caller then emits an ordinary call. `destination` is the address of the object that is
// constructed or destroyed, or of a result of class type.
#include "analysis/lowering/Library.h"

using namespace clang;

namespace cuconst::lowering {

/// Picks the model by `call.kind`: the class for a member, and otherwise the free function.
static NodeId dispatch(Body &body, const LibraryCall &call) {
  using enum Standard;
  switch (call.kind) {
  case Same:
  case SamePointer:
  case Expect:
  case Begin:
  case End:
  case Size:
  case Min:
  case Max:
  case Swap:
  case Exchange:
  case ForEach:
    return modelFreeFunction(body, call);
  case Array:
  case Vector:
  case String:
  case Span:
  case List:
    return modelSequence(body, call);
  case Iterator:
    return modelIterator(body, call);
  case Map:
  case MapIterator:
    return modelMap(body, call);
  case MakeOwner:
  case UniquePointer:
  case SharedPointer:
    return modelOwner(body, call);
  case MakeOptional:
  case Optional:
    return modelOptional(body, call);
  case MakeTuple:
  case Get:
  case Apply:
  case Bind:
  case Pair:
  case Tuple:
  case Binder:
    return modelProduct(body, call);
  case Reference:
  case Invoke:
  case ReferenceWrapper:
  case Function:
    return modelCallable(body, call);
  case CallOnce:
  case Async:
  case Thread:
  case JoiningThread:
  case Future:
  case LockGuard:
  case UniqueLock:
  case Mutex:
  case OnceFlag:
    return modelThreads(body, call);
  default:
    // dim3, make_float4 and the like, cooperative groups, and intrinsics (whose kind is None).
    return modelDevice(body, call);
  }
}

static bool isWritten(const Expr *argument) { return !isa<CXXDefaultArgExpr>(argument); }

/// Returns the expression for the object if its class has a model, and otherwise null. Strips
/// implicit casts to a base, because a library may declare the method in an internal base class:
///   std::shared_ptr<T> p;
///   p.get();  // libstdc++ casts p to std::__shared_ptr<T>, which has no model
static const Expr *modelledObject(const Expr *object) {
  while (object && standardOf(objectType(*object)) == Standard::None) {
    const auto *conversion = dyn_cast<ImplicitCastExpr>(object->IgnoreParens());
    const bool keepsObject =
        conversion && llvm::is_contained({CK_NoOp, CK_DerivedToBase, CK_UncheckedDerivedToBase},
                                         conversion->getCastKind());
    object = keepsObject ? conversion->getSubExpr() : nullptr;
  }
  return object;
}

static const Expr *modelledOperand(const Expr *operand) {
  return operand->getType()->isRecordType() ? modelledObject(operand) : nullptr;
}

/// Treats free functions such as `a == b`, `std::size(a)` and `swap(a, b)` as methods of `a`, so
/// that one model serves both forms. Removes `a` from the arguments and returns it, or returns null
/// if the call is not of this form or the class of `a` has no model.
static const Expr *takeObject(LibraryCall &call) {
  if (call.arguments.empty())
    return nullptr;
  // Equality is symmetric, so read `nullptr == p` as `p == nullptr`.
  if (among(call.name, {"operator==", "operator!="}) && !modelledOperand(call.arguments[0]))
    std::swap(call.arguments[0], call.arguments[1]);
  const bool isLikeMethod =
      call.callee->isOverloadedOperator() ||
      llvm::is_contained({Standard::Begin, Standard::End, Standard::Size, Standard::Swap},
                         call.kind);
  const Expr *object = isLikeMethod ? modelledOperand(call.arguments[0]) : nullptr;
  if (object)
    call.arguments.erase(call.arguments.begin());
  return object;
}

NodeId modelCall(Body &body, const CallExpr &expr, const FunctionDecl &callee, const Expr *object,
                 ArrayRef<const Expr *> arguments, NodeId destination) {
  LibraryCall call{.kind = isa<CXXMethodDecl>(callee) ? Standard::None : standardOf(callee),
                   .location = expr.getBeginLoc(),
                   .callee = &callee,
                   .result = expr.getType(),
                   .givesReference = expr.isGLValue(),
                   .destination = destination,
                   .name = callee.getNameAsString()};
  // Drop default arguments, except those of device functions: the model of a shuffle needs the
  // `width` that `__shfl_sync(mask, value, lane)` leaves at its default.
  llvm::copy_if(arguments, std::back_inserter(call.arguments), [&](const Expr *each) {
    return isWritten(each) || sideOf(callee) == Side::Device;
  });
  // A static method called as `tile.size()` has no `this`, but the model needs the object's type.
  if (const auto *access = dyn_cast<MemberExpr>(expr.getCallee()->IgnoreParenImpCasts());
      access && !object)
    object = access->getBase();
  call.object = object ? modelledObject(object) : takeObject(call);
  if (object && !call.object)
    return None;
  if (call.object) {
    call.form = LibraryCall::Method;
    call.type = objectType(*call.object).getUnqualifiedType();
    call.kind = standardOf(call.type);
  }
  return dispatch(body, call);
}

NodeId modelConstruction(Body &body, const CXXConstructExpr &expr, QualType type,
                         NodeId destination) {
  LibraryCall call{.form = LibraryCall::Constructor,
                   .kind = standardOf(type),
                   .location = expr.getBeginLoc(),
                   .callee = expr.getConstructor(),
                   .type = type.getUnqualifiedType(),
                   .destination = destination};
  // Drop default arguments, except those of dim3: `dim3(n)` must set y and z to 1.
  llvm::copy_if(expr.arguments(), std::back_inserter(call.arguments),
                [&](const Expr *each) { return isWritten(each) || call.kind == Standard::Dim3; });
  return call.kind == Standard::None ? None : dispatch(body, call);
}

NodeId modelDestruction(Body &body, NodeId address, QualType type) {
  const LibraryCall call{.form = LibraryCall::Destructor,
                         .kind = standardOf(type),
                         .location = body.definition ? body.definition->getEndLoc()
                                                     : classOf(type)->getLocation(),
                         .type = type.getUnqualifiedType(),
                         .destination = address};
  return call.kind == Standard::None ? None : dispatch(body, call);
}

} // namespace cuconst::lowering
