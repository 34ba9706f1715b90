// Lowers the expressions that Clang left without types and conversions: in a template that nothing
// instantiates, or around an error. A value of an unknown type is taken to be one 64-bit word.
#include "analysis/lowering/Body.h"

using namespace clang;

namespace cuconst::lowering {

bool isOpen(const Expr &expr) {
  if (isa<RecoveryExpr, ParenListExpr, OverloadExpr>(expr) || isOpen(expr.getType()))
    return true;
  // These have a type before their operands have.
  const auto isTypeDependent = [](const Stmt *child) {
    return isa_and_nonnull<Expr>(child) && cast<Expr>(child)->isTypeDependent();
  };
  if (isa<InitListExpr>(expr))
    return expr.getType()->isVoidType();
  return expr.isTypeDependent() || isa<CXXUnresolvedConstructExpr>(expr) ||
         (isa<CallExpr, CXXNewExpr>(expr) && expr.isInstantiationDependent() &&
          llvm::any_of(expr.children(), isTypeDependent));
}

namespace {

class OpenCode : Part {
public:
  using Part::Part;

  NodeId value(const Expr &given) {
    const Expr &expr = *given.IgnoreParens();
    if (!isOpen(expr))
      return checkedValue(expr);
    if (const NodeId call = lowerOpenCall(body, expr))
      return call;
    if (const NodeId local = nameHash(expr))
      return emit.load(local, Int64);
    if (const auto *recovery = dyn_cast<RecoveryExpr>(&expr);
        recovery && recovery->subExpressions().empty())
      return emit.add({.op = Op::Mix, .type = Int64, .value = places.at(expr.getBeginLoc()).index});
    if (const auto *operation = dyn_cast<BinaryOperator>(&expr))
      return binary(operation->getOpcode(), *operation->getLHS(), *operation->getRHS());
    if (const auto *operation = dyn_cast<UnaryOperator>(&expr))
      return unary(operation->getOpcode(), *operation->getSubExpr());
    if (const auto *operation = dyn_cast<CXXOperatorCallExpr>(&expr))
      return overloaded(*operation);
    if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&expr))
      return element(*subscript);
    if (const auto *choice = dyn_cast<ConditionalOperator>(&expr)) {
      const NodeId ifTrue = value(*choice->getTrueExpr());
      return lowerBranch(body, *choice->getCond(), ifTrue, value(*choice->getFalseExpr()));
    }
    if (const auto *conversion = dyn_cast<CastExpr>(&expr))
      return value(*conversion->getSubExpr());
    if (const auto *whole = dyn_cast<FullExpr>(&expr))
      return scopes.fullExpression([&] { return value(*whole->getSubExpr()); }, Int64);
    if (const auto *block = dyn_cast<StmtExpr>(&expr))
      return lowerBlock(body, block->getSubStmt(), true);
    if (const auto *lambda = dyn_cast<LambdaExpr>(&expr))
      return emit.unknown(Int64, emit.addressOf(declarations.function(*lambda->getCallOperator())));
    if (isa<CXXThisExpr>(expr))
      return names.self ? names.self : emit.self();
    return isa<MemberExpr, CXXDependentScopeMemberExpr, DependentScopeDeclRefExpr>(expr)
               ? mix(expr)
               : unknown(expr);
  }

private:
  /// What the missing conversion would have given.
  NodeId checkedValue(const Expr &expr) {
    const Scalar type = types.scalar(expr.getType());
    if (!expr.isGLValue() || type.kind == Scalar::None)
      return expression(&expr);
    const auto *variable = dyn_cast_or_null<VarDecl>(
        isa<DeclRefExpr>(expr) ? cast<DeclRefExpr>(expr).getDecl() : nullptr);
    const NodeId folded = variable && !variable->hasLocalStorage() && !isDeclaredConstant(*variable)
                              ? fold(body, expr)
                              : None;
    return folded ? folded : emit.load(expression(&expr), type, expr.getBeginLoc());
  }

  /// The local of an unknown type that the expression names.
  NodeId nameHash(const Expr &expr) {
    if (const auto *name = dyn_cast<DeclRefExpr>(expr.IgnoreParens()))
      return names.addresses.lookup(name->getDecl());
    // Of a use of a local whose declaration is invalid, Clang keeps only the place.
    const auto *recovery = dyn_cast<RecoveryExpr>(expr.IgnoreParens());
    if (!recovery || recovery->getBeginLoc() != recovery->getEndLoc())
      return None;
    const StringRef name =
        places.textOf(context.getSourceManager().getSpellingLoc(recovery->getBeginLoc()));
    return names.invalid.lookup(&context.Idents.get(name));
  }

  std::vector<NodeId> values(const Expr &expr) {
    std::vector<NodeId> all;
    for (const Stmt *child : expr.children())
      if (const auto *operand = dyn_cast_or_null<Expr>(child))
        all.push_back(value(*operand));
    return all;
  }

  NodeId mix(const Expr &expr) {
    return emit.add({.op = Op::Mix, .type = Int64, .value = places.at(expr.getExprLoc()).index},
                    values(expr));
  }

  /// It may write to any operand that is an object of the host.
  NodeId unknown(const Expr &expr) {
    std::vector<NodeId> operands;
    for (const Stmt *child : expr.children())
      if (const auto *operand = dyn_cast_or_null<Expr>(child))
        operands.push_back(body.function.side == Side::Host && !isOpen(*operand)
                               ? expression(operand)
                               : value(*operand));
    if (const auto *name = dyn_cast<OverloadExpr>(&expr))
      for (const NamedDecl *candidate : name->decls())
        if (!isSystem(*candidate))
          for (const FunctionId function : functionsMeant(body.tables, *candidate))
            operands.push_back(emit.addressOf(function, expr.getBeginLoc()));
    if (const auto *name = dyn_cast<DeclRefExpr>(&expr))
      if (const auto *variable = dyn_cast<VarDecl>(name->getDecl());
          variable && !variable->hasLocalStorage() && !variable->isTemplated())
        operands.push_back(emit.global(declarations.variable(*variable), expr.getBeginLoc()));
    return emit.unknown(Int64, operands);
  }

  /// The type of the expression, as far as subscripts of a known array tell it.
  QualType knownType(const Expr &given) {
    const Expr &expr = *given.IgnoreParens();
    if (!isOpen(expr))
      return expr.getType();
    const auto *subscript = dyn_cast<ArraySubscriptExpr>(&expr);
    const QualType base = subscript ? knownType(*subscript->getLHS()) : QualType();
    if (base.isNull())
      return {};
    return base->isArrayType() ? context.getAsArrayType(base)->getElementType()
                               : base->getPointeeType();
  }

  /// None where the expression is not known to be an object.
  NodeId address(const Expr &given) {
    const Expr &expr = *given.IgnoreParens();
    if (!isOpen(expr))
      return expr.isGLValue() ? expression(&expr) : None;
    const QualType type = knownType(expr);
    if (type.isNull())
      return nameHash(expr);
    const auto &subscript = cast<ArraySubscriptExpr>(expr);
    const ConstantArrayType *array = context.getAsConstantArrayType(knownType(*subscript.getLHS()));
    const NodeId base = value(*subscript.getLHS());
    return emit.index(base, value(*subscript.getRHS()), type, array ? array->getZExtSize() : 0);
  }

  Scalar scalarOf(const Expr &expr) {
    return knownType(expr).isNull() ? Int64 : types.scalar(knownType(expr));
  }

  /// Whatever an unknown type finds by a subscript is data in memory.
  NodeId element(const ArraySubscriptExpr &expr) {
    if (knownType(expr).isNull())
      return fetch(expr);
    return scalarOf(expr).kind ? emit.load(address(expr), scalarOf(expr), expr.getBeginLoc())
                               : address(expr);
  }

  NodeId fetch(const Expr &expr) {
    return body.function.side == Side::Host
               ? unknown(expr)
               : emit.intrinsic(Intrinsic::Fetch, mix(expr), Int64, expr.getBeginLoc());
  }

  NodeId assign(const Expr &target, NodeId assigned) {
    const NodeId to = address(target);
    if (!to)
      return emit.unknown(Int64, {assigned, value(target)});
    if (scalarOf(target).kind == Scalar::None)
      return emit.copy(to, emit.unknown(Address, assigned), knownType(target),
                       target.getBeginLoc());
    return emit.load(emit.store(to, assigned, scalarOf(target), target.getBeginLoc()),
                     scalarOf(target));
  }

  NodeId compute(BinaryOperatorKind kind, const Expr &left, NodeId right, QualType rightType) {
    const QualType leftType = knownType(left);
    const NodeId first = value(left);
    if (const QualType pointer = leftType.isNull() || !leftType->isArrayType()
                                     ? leftType
                                     : context.getArrayDecayedType(leftType);
        !pointer.isNull() && pointer->isPointerType() && kind == BO_Add)
      return emit.index(first, right, pointer->getPointeeType());
    const auto mayBeInteger = [](QualType type) {
      return type.isNull() || type->isIntegralOrEnumerationType();
    };
    const std::optional<Operator> op = operatorFor(kind);
    if (op && mayBeInteger(leftType) && mayBeInteger(rightType))
      return emit.binary(*op, Int64, first, right);
    return emit.add({.op = Op::Mix, .type = Int64, .value = kind}, {first, right});
  }

  NodeId binary(BinaryOperatorKind kind, const Expr &left, const Expr &right) {
    const NodeId second = value(right);
    if (kind == BO_Comma)
      return emit.sequence({value(left), second});
    if (kind == BO_LAnd || kind == BO_LOr) {
      const NodeId truth = emit.convert(second, Int64, Bool);
      return kind == BO_LAnd ? lowerBranch(body, left, truth, emit.constant(0))
                             : lowerBranch(body, left, emit.constant(1), truth);
    }
    if (kind == BO_Assign)
      return assign(left, second);
    if (BinaryOperator::isCompoundAssignmentOp(kind))
      return assign(left, compute(BinaryOperator::getOpForCompoundAssignment(kind), left, second,
                                  knownType(right)));
    // A stream of an unknown class may read into its operand.
    if (const NodeId target =
            kind == BO_Shr && body.function.side == Side::Host ? address(right) : None)
      return emit.unknown(Int64, {value(left), target});
    return compute(kind, left, second, knownType(right));
  }

  NodeId unary(UnaryOperatorKind kind, const Expr &operand) {
    if (UnaryOperator::isIncrementDecrementOp(kind))
      return assign(operand, compute(UnaryOperator::isIncrementOp(kind) ? BO_Add : BO_Sub, operand,
                                     emit.constant(1), {}));
    if (const NodeId object = kind == UO_AddrOf ? address(operand) : None)
      return object;
    if (kind == UO_Deref && body.function.side != Side::Host)
      return emit.intrinsic(Intrinsic::Fetch, value(operand), Int64, operand.getBeginLoc());
    const NodeId given = value(operand);
    return kind == UO_Deref || kind == UO_AddrOf
               ? emit.unknown(Int64, given)
               : emit.add({.op = Op::Mix, .type = Int64, .value = kind}, given);
  }

  /// Clang keeps an operator as a call where some overload of it is in sight.
  NodeId overloaded(const CXXOperatorCallExpr &expr) {
    const OverloadedOperatorKind kind = expr.getOperator();
    if (kind == OO_PlusPlus || kind == OO_MinusMinus)
      return unary(UnaryOperator::getOverloadedOpcode(kind, false), *expr.getArg(0));
    if (kind == OO_Subscript || kind == OO_Call || kind == OO_Arrow || kind == OO_Coawait)
      return fetch(expr);
    if (expr.getNumArgs() == 1)
      return unary(UnaryOperator::getOverloadedOpcode(kind, false), *expr.getArg(0));
    return binary(BinaryOperator::getOverloadedOpcode(kind), *expr.getArg(0), *expr.getArg(1));
  }
};

} // namespace

NodeId lowerOpen(Body &body, const Expr &expr) { return OpenCode(body).value(expr); }

} // namespace cuconst::lowering
