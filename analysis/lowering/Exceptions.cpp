// Lowers `throw` and `try`.
#include "analysis/lowering/Body.h"

#include "clang/AST/StmtCXX.h"

using namespace clang;

namespace cuconst::lowering {

/// A handler may add `const` to what a pointer points to.
static std::string exceptionKey(QualType type) {
  type = type.getNonReferenceType().getCanonicalType();
  if (type->isPointerType())
    return exceptionKey(type->getPointeeType()) + " *";
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record ? record->getQualifiedNameAsString() + " " + keyOf(*record)
                : type.getUnqualifiedType().getAsString();
}

static std::string keysOfThrown(QualType type) {
  std::string keys = exceptionKey(type);
  const StringRef suffix = type->isPointerType() ? " *" : "";
  if (const CXXRecordDecl *record = classOf(type->isPointerType() ? type->getPointeeType() : type))
    record->forallBases([&](const CXXRecordDecl *base) {
      keys += "\n" + exceptionKey(base->getASTContext().getCanonicalTagType(base)) + suffix.str();
      return true;
    });
  return keys;
}

NodeId lowerThrow(Body &body, const CXXThrowExpr &expr) {
  Emitter &emit = body.emit;
  Node made{.op = Op::Throw, .place = body.tables.places.at(expr.getThrowLoc())};
  const Expr *thrown = expr.getSubExpr();
  if (!body.function.runsOnHost())
    return emit.add({.op = Op::Halt});
  if (!thrown)
    return emit.add(made);
  if (isOpen(*thrown))
    return emit.add(made, lowerOpen(body, *thrown));
  Steps steps(emit);
  const NodeId object = steps.keep(
      emit.allocate(thrown->getType(), emit.constant(1), Start::Unknown, expr.getThrowLoc()));
  steps.add(initialise(body, object, *thrown, thrown->getType()));
  made.ref = body.tables.places.string(keysOfThrown(thrown->getType()));
  return steps.then(emit.add(made, object));
}

static NodeId lowerHandler(Body &body, const CXXCatchStmt &handler) {
  Emitter &emit = body.emit;
  BlockSteps steps(emit, body.scopes);
  if (const VarDecl *variable = handler.getExceptionDecl()) {
    const NodeId caught = emit.intrinsic(Intrinsic::Caught, {}, Address);
    const QualType type = variable->getType();
    const NodeId slot = declareLocal(body, *variable);
    steps.add(type->isReferenceType() ? emit.store(slot, caught) : emit.copy(slot, caught, type));
  }
  steps.add(lowerBlock(body, handler.getHandlerBlock()));
  return steps.finish();
}

NodeId lowerTry(Body &body, const CXXTryStmt &stmt) {
  Emitter &emit = body.emit;
  const NodeId attempt = lowerBlock(body, stmt.getTryBlock());
  if (!body.function.runsOnHost())
    return attempt;
  // What leaves a constructor's or destructor's own try block is thrown again.
  const bool rethrows = body.function.kind != Function::Ordinary && body.definition &&
                        body.definition->getBody() == &stmt;
  llvm::SmallVector<std::pair<QualType, NodeId>> handlers;
  for (unsigned i = 0; i < stmt.getNumHandlers(); ++i)
    handlers.emplace_back(stmt.getHandler(i)->getCaughtType(),
                          emit.sequence({lowerHandler(body, *stmt.getHandler(i)),
                                         rethrows ? emit.add({.op = Op::Throw}) : None}));
  NodeId chain = emit.add({.op = Op::Throw});
  for (const auto &[type, handler] : llvm::reverse(handlers))
    if (type.isNull())
      chain = handler;
    else if (isOpen(type))
      chain = emit.branch(emit.unknown(Bool), handler, chain);
    else
      chain = emit.branch(emit.add({.op = Op::Catches,
                                    .type = Bool,
                                    .ref = body.tables.places.string(exceptionKey(type))}),
                          handler, chain);
  return emit.add({.op = Op::Try, .place = body.tables.places.at(stmt.getBeginLoc())},
                  {attempt, chain});
}

} // namespace cuconst::lowering
