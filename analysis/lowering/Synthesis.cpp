#include "analysis/lowering/Synthesis.h"

#include "clang/Sema/Initialization.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cuconst::lowering {

Synthesis::Synthesis(Sema &sema) : sema(sema) {
  sema.getDiagnostics().setSuppressAllDiagnostics(true);
}

void Synthesis::instantiatePending() {
  do
    sema.PerformPendingInstantiations();
  while (sema.DefineUsedVTables());
}

template <class Build> Expr *Synthesis::attempt(Build build) {
  const ExprResult result = build();
  sema.DiscardCleanupsInEvaluationContext();
  instantiatePending();
  return result.isUsable() && !result.get()->containsErrors() ? result.get() : nullptr;
}

Expr *Synthesis::standIn(QualType type, ExprValueKind kind, SourceLocation location) {
  return new (sema.Context)
      OpaqueValueExpr(location, type, type->isFunctionType() ? VK_LValue : kind);
}

Expr *Synthesis::construct(QualType type, ArrayRef<Expr *> arguments, SourceLocation location) {
  // This also instantiates a class that only a library's skipped bodies would have needed.
  if (!sema.isCompleteType(location, type))
    return nullptr;
  return attempt([&] {
    auto given = llvm::to_vector(arguments);
    const InitializedEntity entity =
        InitializedEntity::InitializeTemporary(type.getUnqualifiedType());
    const InitializationKind kind =
        given.empty() ? InitializationKind::CreateValue(location, location, location)
                      : InitializationKind::CreateDirect(location, location, location);
    InitializationSequence steps(sema, entity, kind, given);
    return steps ? steps.Perform(sema, entity, kind, given) : ExprError();
  });
}

Expr *Synthesis::convert(Expr *value, QualType type) {
  return attempt([&] {
    return sema.PerformCopyInitialization(
        InitializedEntity::InitializeParameter(sema.Context, type, false), value->getExprLoc(),
        value);
  });
}

/// `object.*pointer`, where the object may be behind a pointer or a reference_wrapper.
Expr *Synthesis::selectMember(Expr *object, Expr *pointer) {
  const SourceLocation location = pointer->getExprLoc();
  const Standard kind = standardOf(object->getType());
  if (kind == Standard::ReferenceWrapper)
    object =
        convert(object, sema.Context.getLValueReferenceType(typeArguments(object->getType())[0]));
  else if (object->getType()->isPointerType() || kind == Standard::UniquePointer ||
           kind == Standard::SharedPointer)
    object = attempt([&] { return sema.BuildUnaryOp(nullptr, location, UO_Deref, object); });
  return object ? attempt([&] {
    return sema.BuildBinOp(nullptr, location, BO_PtrMemD, object, pointer);
  })
                : nullptr;
}

Expr *Synthesis::invoke(Expr *callable, ArrayRef<Expr *> arguments) {
  const SourceLocation location = callable->getExprLoc();
  if (const QualType type = callable->getType(); type->isMemberPointerType()) {
    callable = arguments.empty() ? nullptr : selectMember(arguments.consume_front(), callable);
    if (!callable || type->isMemberDataPointerType())
      return callable;
  }
  return attempt([&] {
    auto given = llvm::to_vector(arguments);
    return sema.BuildCallExpr(nullptr, callable, location, given, location);
  });
}

Expr *Synthesis::assign(Expr *target, Expr *value) {
  return attempt(
      [&] { return sema.BuildBinOp(nullptr, target->getExprLoc(), BO_Assign, target, value); });
}

void Synthesis::define(const FunctionDecl &function) {
  const bool canBeDefined = function.isDefaulted() || function.isImplicitlyInstantiable();
  if (!canBeDefined || function.hasBody() || function.isDependentContext() ||
      function.isInvalidDecl())
    return;
  sema.MarkFunctionReferenced(function.getLocation(), const_cast<FunctionDecl *>(&function));
  instantiatePending();
}

const CXXRecordDecl *Synthesis::complete(QualType type, SourceLocation location) {
  return !isOpen(type) && type->isRecordType() && sema.isCompleteType(location, type)
             ? classOf(type)
             : nullptr;
}

const CXXDestructorDecl *Synthesis::destructorOf(const CXXRecordDecl &record) {
  const CXXDestructorDecl *declared = record.getDestructor();
  return declared ? declared : sema.LookupDestructor(const_cast<CXXRecordDecl *>(&record));
}

} // namespace cuconst::lowering
