// Lowers statements: all control flow becomes If, Loop, Scope and Jump.
#include "analysis/lowering/Body.h"

#include "clang/AST/StmtCXX.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuconst::lowering {

NodeId lowerBranch(Body &body, const Expr &condition, NodeId ifTrue, NodeId ifFalse) {
  const auto *negation = dyn_cast<UnaryOperator>(condition.IgnoreParens());
  if (negation && negation->getOpcode() == UO_LNot)
    return lowerBranch(body, *negation->getSubExpr(), ifFalse, ifTrue);
  const bool isUnconverted = isOpen(condition) || condition.isGLValue();
  const NodeId value =
      isUnconverted ? lowerOpen(body, condition) : lowerExpression(body, &condition);
  const Scalar type = body.tables.types.scalar(condition.getType());
  const NodeId truth = body.emit.convert(value, type.kind ? type : Int64, Bool);
  if (body.emit[truth].op == Op::Convert)
    body.emit.placed(truth, condition.getBeginLoc());
  return body.emit.placed(body.emit.branch(truth, ifTrue, ifFalse), condition.getBeginLoc());
}

namespace {

struct LoopParts {
  const Stmt *variable = nullptr;
  const Expr *condition = nullptr;
  const Stmt *element = nullptr;
  const Stmt *body = nullptr;
  const Expr *step = nullptr;
  bool testsLast = false;
};

class Statements : Part {
public:
  using Part::Part;

  NodeId lower(const Stmt &stmt) {
    if (const auto *expr = dyn_cast<Expr>(&stmt)) {
      const llvm::SaveAndRestore outer(body.position.dropped,
                                       expr->IgnoreImplicit()->IgnoreParenCasts());
      return expression(expr);
    }
    if (const auto *directive = dyn_cast<OMPExecutableDirective>(&stmt))
      return directive->hasAssociatedStmt() && !directive->isStandaloneDirective()
                 ? lowerBlock(body, directive->getRawStmt())
                 : None;
    switch (stmt.getStmtClass()) {
    case Stmt::CompoundStmtClass:
    case Stmt::LabelStmtClass:
    case Stmt::CaseStmtClass:
    case Stmt::DefaultStmtClass:
      return lowerBlock(body, &stmt);
    case Stmt::DeclStmtClass:
      return declare(cast<DeclStmt>(stmt));
    case Stmt::IfStmtClass:
      return choose(cast<IfStmt>(stmt));
    case Stmt::WhileStmtClass: {
      const auto &repeat = cast<WhileStmt>(stmt);
      return loop(stmt, {},
                  {.variable = repeat.getConditionVariableDeclStmt(),
                   .condition = repeat.getCond(),
                   .body = repeat.getBody()});
    }
    case Stmt::DoStmtClass:
      return loop(stmt, {},
                  {.condition = cast<DoStmt>(stmt).getCond(),
                   .body = cast<DoStmt>(stmt).getBody(),
                   .testsLast = true});
    case Stmt::ForStmtClass: {
      const auto &repeat = cast<ForStmt>(stmt);
      return loop(stmt, repeat.getInit(),
                  {.variable = repeat.getConditionVariableDeclStmt(),
                   .condition = repeat.getCond(),
                   .body = repeat.getBody(),
                   .step = repeat.getInc()});
    }
    case Stmt::CXXForRangeStmtClass: {
      const auto &repeat = cast<CXXForRangeStmt>(stmt);
      return loop(
          stmt,
          {repeat.getInit(), repeat.getRangeStmt(), repeat.getBeginStmt(), repeat.getEndStmt()},
          {.condition = repeat.getCond(),
           .element = repeat.getLoopVarStmt(),
           .body = repeat.getBody(),
           .step = repeat.getInc()});
    }
    case Stmt::SwitchStmtClass:
      return lowerSwitch(body, cast<SwitchStmt>(stmt));
    case Stmt::ReturnStmtClass:
      return leaveFunction(cast<ReturnStmt>(stmt));
    case Stmt::BreakStmtClass:
      return leave(scopes.breaking, stmt);
    case Stmt::ContinueStmtClass:
      return leave(scopes.continuing, stmt);
    case Stmt::GotoStmtClass:
      return leave(scopes.labels.lookup(cast<GotoStmt>(stmt).getLabel()->getStmt()), stmt);
    case Stmt::IndirectGotoStmtClass:
      // The unparsed code stands for the rest of the function.
      return emit.sequence({loseTrack(body, stmt.getBeginLoc(), "a computed goto is not followed"),
                            leaveWithUnknownResult(stmt)});
    case Stmt::CXXTryStmtClass:
      return lowerTry(body, cast<CXXTryStmt>(stmt));
    case Stmt::GCCAsmStmtClass:
      return lowerAssembly(body, cast<GCCAsmStmt>(stmt));
    case Stmt::CoroutineBodyStmtClass:
      return loseTrack(body, stmt.getBeginLoc(), "a coroutine is not followed");
    default:
      Steps steps(emit);
      for (const Stmt *child : stmt.children())
        steps.add(lowerStatement(body, child));
      return steps.then();
    }
  }

private:
  NodeId leave(const Exit &exit, const Stmt &jump) {
    return exit.label ? scopes.leave(exit)
                      : loseTrack(body, jump.getBeginLoc(),
                                  "this jump into another block is not followed");
  }

  NodeId leaveWithUnknownResult(const Stmt &jump) {
    const Scalar type = body.definition ? types.scalar(body.definition->getReturnType()) : Scalar();
    return emit.sequence(
        {type.kind ? emit.store(emit.local(Function::Result), emit.unknown(type), type) : None,
         leave(scopes.returning, jump)});
  }

  NodeId declare(const DeclStmt &stmt) {
    Steps steps(emit);
    for (const Decl *declared : stmt.decls())
      if (const auto *variable = dyn_cast<VarDecl>(declared))
        steps.add(lowerDeclaration(body, *variable));
    return steps.then();
  }

  NodeId choose(const IfStmt &stmt) {
    if (!stmt.getCond())
      return lowerBlock(body, stmt.isNegatedConsteval() ? stmt.getThen() : stmt.getElse());
    BlockSteps steps(emit, scopes);
    steps.add(lowerStatement(body, stmt.getInit()));
    steps.add(lowerStatement(body, stmt.getConditionVariableDeclStmt()));
    NodeId ifTrue = lowerBlock(body, stmt.getThen());
    // The branch stays, as such code often leaves or sets the thread's own variables.
    if (picksFirstThreadByLocal(*stmt.getCond()))
      ifTrue = emit.thread(Team::Single, ifTrue, stmt.getBeginLoc());
    if (!stmt.getElse() && picksFirstThread(*stmt.getCond()))
      steps.add(emit.thread(Team::Single, ifTrue, stmt.getBeginLoc()));
    else
      steps.add(lowerBranch(body, *stmt.getCond(), ifTrue, lowerBlock(body, stmt.getElse())));
    return steps.finish();
  }

  NodeId test(const LoopParts &parts) {
    if (parts.condition)
      return lowerBranch(body, *parts.condition, None, scopes.leave(scopes.breaking));
    // A range of an unknown type has some end.
    return parts.element ? emit.branch(emit.unknown(Bool), None, scopes.leave(scopes.breaking))
                         : None;
  }

  /// As in the `do { ... } while (0)` of a macro.
  bool runsOnce(const LoopParts &parts) {
    const NodeId truth = parts.testsLast && parts.condition ? fold(body, *parts.condition) : None;
    return truth && emit[truth].value == 0;
  }

  NodeId loop(const Stmt &stmt, ArrayRef<const Stmt *> preludes, const LoopParts &parts) {
    BlockSteps whole(emit, scopes);
    for (const Stmt *prelude : preludes)
      whole.add(lowerStatement(body, prelude));
    const llvm::SaveAndRestore outerBreak(scopes.breaking, scopes.newExit());
    BlockSteps trip(emit, scopes);
    trip.add(lowerStatement(body, parts.variable));
    if (!parts.testsLast)
      trip.add(test(parts));
    const llvm::SaveAndRestore outerContinue(scopes.continuing, scopes.newExit());
    BlockSteps inner(emit, scopes);
    inner.add(lowerStatement(body, parts.element));
    inner.add(lowerBlock(body, parts.body));
    trip.add(emit.scope(scopes.continuing.label, inner.finish()));
    const bool repeats = !runsOnce(parts);
    if (repeats)
      trip.add(parts.testsLast ? test(parts) : lowerStatement(body, parts.step));
    const NodeId once = trip.finish();
    whole.add(
        emit.scope(scopes.breaking.label, repeats ? emit.loop(once, stmt.getEndLoc()) : once));
    return whole.finish();
  }

  NodeId leaveFunction(const ReturnStmt &stmt) {
    const Expr *value = stmt.getRetValue();
    const QualType type = body.definition ? body.definition->getReturnType() : context.VoidTy;
    NodeId result;
    if (const NodeId isReturned = names.isReturned.lookup(stmt.getNRVOCandidate()))
      result = emit.store(isReturned, emit.constant(1), Bool);
    else if (!value || type->isVoidType())
      result = expression(value);
    else if (body.function.hasResultAddress)
      result = initialise(body, emit.load(emit.local(Function::parameter(0))), *value, type);
    else
      result = initialise(body, emit.local(Function::Result), *value, type);
    return emit.sequence({result, leave(scopes.returning, stmt)});
  }
};

NodeId obey(Emitter &emit, Construct construct, NodeId statement, SourceLocation location) {
  switch (construct) {
  case Construct::Parallel:
    return emit.intrinsic(Intrinsic::Join, emit.thread(Team::Region, statement, location));
  case Construct::Single:
    return emit.thread(Team::Single, statement, location);
  case Construct::Exclusive:
    return emit.locked(statement);
  default:
    return statement;
  }
}

} // namespace

NodeId lowerStatement(Body &body, const Stmt *stmt) {
  if (!stmt)
    return None;
  const ArrayRef<Construct> pragmas =
      body.function.runsOnHost() ? body.tables.pragmas.before(*stmt) : ArrayRef<Construct>();
  const SourceLocation start =
      body.tables.context.getSourceManager().getExpansionLoc(stmt->getBeginLoc());
  if (pragmas.empty() || start == body.position.obeyed)
    return Statements(body).lower(*stmt);
  const auto constructs = llvm::to_vector(llvm::reverse(pragmas));
  const llvm::SaveAndRestore outer(body.position.obeyed, start);
  NodeId lowered = Statements(body).lower(*stmt);
  for (const Construct construct : constructs)
    lowered = obey(body.emit, construct, lowered, stmt->getBeginLoc());
  return lowered;
}

} // namespace cuconst::lowering
