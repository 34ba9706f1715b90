// Lowers calls and launches.
#include "analysis/lowering/Spellings.h"
#include "analysis/models/Registry.h"

using namespace clang;

namespace cuconst::lowering {

static constexpr size_t MaxOperandsWithFunctors = 64;

NodeId lowerArgument(Body &body, const Expr &expr, PlaceId place) {
  const QualType type = expr.getType();
  const QualType target = expr.isGLValue() || type.isNull() ? type : type->getPointeeType();
  Passing passing = Passing::Writable;
  if (!target.isNull() && target.isConstQualified())
    passing = Passing::ReadOnly;
  else if (expr.isPRValue() && body.tables.types.scalar(type).kind == Scalar::None)
    passing = Passing::Aggregate;
  return body.emit.argument(lowerExpression(body, &expr), type, passing, place);
}

void mentionFunctors(Body &body, QualType type, std::vector<NodeId> &operands) {
  if (isOpen(type) || operands.size() >= MaxOperandsWithFunctors)
    return;
  if (type->isPointerType() || type->isReferenceType())
    type = type->getPointeeType();
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition())
    return;
  if (isSystem(*record)) {
    for (const QualType argument : typeArguments(type))
      mentionFunctors(body, argument, operands);
    return;
  }
  llvm::SmallVector<const FunctionDecl *> methods;
  for (const Decl *member : record->decls())
    if (const auto *generic = dyn_cast<FunctionTemplateDecl>(member))
      llvm::append_range(methods, generic->specializations());
    else if (const auto *method = dyn_cast<CXXMethodDecl>(member))
      methods.push_back(method);
  for (const FunctionDecl *method : methods) {
    const bool isWritten = !method->isImplicit() && !method->isDeleted() &&
                           !method->isDefaulted() && !method->isDependentContext() &&
                           (method->hasBody() || !method->isTemplateInstantiation());
    const bool minds =
        isa<CXXConstructorDecl, CXXDestructorDecl>(method) && sideOf(*method) == Side::Host;
    if (isWritten && (method->getOverloadedOperator() == OO_Call || minds))
      operands.push_back(body.emit.argument(
          body.emit.addressOf(body.tables.declarations.function(*method), method->getLocation()),
          {}, Passing::ReadOnly));
  }
}

namespace {

class CallLowering : Part {
public:
  CallLowering(Body &body, const CallExpr &expr, NodeId destination)
      : Part(body), expr(expr), destination(destination),
        arguments(expr.getArgs(), expr.getNumArgs()) {
    if (const auto *memberCall = dyn_cast<CXXMemberCallExpr>(&expr))
      object = memberCall->getImplicitObjectArgument();
    else if (method && isa<CXXOperatorCallExpr>(expr) && !method->isExplicitObjectMemberFunction())
      object = arguments.consume_front();
  }

  NodeId lower() {
    if (const auto *kernelCall = dyn_cast<CUDAKernelCallExpr>(&expr))
      return launch(*kernelCall);
    if (isa<CXXPseudoDestructorExpr>(expr.getCallee()->IgnoreParens()))
      return None;
    if (object && isa_and_nonnull<CXXDestructorDecl>(method))
      return destroyInPlace();
    if (method && object && method->isTrivial() && arguments.size() == 1) {
      const NodeId to = expression(object);
      return emit.copy(to, expression(arguments[0]), arguments[0]->getType(), expr.getBeginLoc());
    }
    const bool isOfLibrary = declared && isLibraryFunction(*declared);
    if (const NodeId modelled =
            isOfLibrary ? modelCall(body, expr, *declared, object, arguments, destination) : None)
      return emit.sequence({modelled, destination});
    return call(isOfLibrary);
  }

private:
  bool isQualified() const {
    const auto *access = dyn_cast<MemberExpr>(expr.getCallee()->IgnoreParens());
    return access && access->hasQualifier();
  }

  NodeId destroyInPlace() {
    Steps steps(emit);
    return steps.then(
        destroy(body, steps.keep(expression(object)), objectType(*object), !isQualified()));
  }

  NodeId launch(const CUDAKernelCallExpr &kernelCall) {
    enum { Grid, Block, SharedBytes, Stream };
    const CallExpr *configuration = kernelCall.getConfig();
    if (!configuration || isOpen(*configuration) || configuration->getNumArgs() <= Stream)
      return lowerOpenCall(body, expr);
    CallSpelling spelling(body, expr);
    std::vector<NodeId> operands{declared ? emit.callee(declarations.function(*declared))
                                          : expression(expr.getCallee())};
    for (const unsigned position : {Grid, Block, Stream})
      operands.push_back(lowerArgument(body, *configuration->getArg(position)));
    for (const Expr *each : arguments)
      operands.push_back(lowerArgument(body, *each, spelling.argument(*each)));
    return emit.sequence({expression(configuration->getArg(SharedBytes)),
                          emit.add({.op = Op::Launch,
                                    .place = places.at(expr.getBeginLoc()),
                                    .ref = spelling.statement()},
                                   operands)});
  }

  NodeId target(uint8_t &flags) {
    if (const auto *selection = dyn_cast<BinaryOperator>(expr.getCallee()->IgnoreParens());
        selection && selection->isPtrMemOp() && object) {
      flags |= Dispatches;
      return expression(selection->getRHS());
    }
    if (!declared)
      return expression(expr.getCallee());
    if (method && object && method->isVirtual() && !isQualified() &&
        method->getDevirtualizedMethod(object, false) != method)
      flags |= Dispatches;
    return emit.callee(declarations.function(*declared));
  }

  NodeId call(bool isOfLibrary) {
    uint8_t flags = body.position.dropped == &expr ? ResultIsDropped : 0;
    std::vector<NodeId> operands{target(flags)};
    if (destination)
      operands.push_back(emit.argument(destination, expr.getType(), Passing::Writable));
    if (object && !(method && method->isStatic()))
      operands.push_back(
          emit.argument(expression(object), objectType(*object),
                        method && method->isConst() ? Passing::ReadOnly : Passing::Writable));
    const Api *api = declared && (isOfLibrary || !declared->hasBody())
                         ? findApi(scopeOf(*declared), declared->getNameAsString())
                         : nullptr;
    std::optional<CallSpelling> spelling;
    if (api)
      spelling.emplace(body, expr);
    for (const auto &[position, each] : llvm::enumerate(arguments))
      operands.push_back(lowerArgument(
          body, *each,
          api ? spelling->argument(*each, api->symbol() == static_cast<int>(position)) : None));
    if (isOfLibrary && (!api || api->is<model::Algorithm, model::Launch>() ||
                        (api->is<model::HostCopy>() && arguments.size() > 3))) {
      for (const Expr *each : arguments)
        mentionFunctors(body, each->getType(), operands);
      mentionFunctors(body, object ? object->getType() : expr.getType(), operands);
    }
    const NodeId made = emit.add(
        {.op = Op::Call,
         .detail = flags,
         .type = expr.isGLValue() ? Address : types.scalar(expr.getType()),
         .place = api ? spelling->callee(*expr.getCallee()) : places.at(expr.getBeginLoc()),
         .ref = api ? spelling->statement() : None},
        operands);
    if (declared && declared->isNoReturn())
      return emit.sequence(
          {made, emit.add({.op = Op::Halt, .place = places.at(expr.getBeginLoc())})});
    return emit.sequence({made, destination});
  }

  const CallExpr &expr;
  NodeId destination;
  const FunctionDecl *declared = expr.getDirectCallee();
  const CXXMethodDecl *method = dyn_cast_or_null<CXXMethodDecl>(declared);
  const Expr *object = nullptr;
  ArrayRef<const Expr *> arguments;
};

} // namespace

NodeId lowerCall(Body &body, const CallExpr &expr, NodeId destination) {
  return CallLowering(body, expr, destination).lower();
}

} // namespace cuconst::lowering
