// Lowers names, literals and operators.
#include "analysis/lowering/Body.h"

#include <bit>

using namespace clang;

namespace cuconst::lowering {

static constexpr size_t MaxStringBytes = 200;

std::optional<Operator> operatorFor(BinaryOperatorKind kind) {
  static constexpr std::pair<BinaryOperatorKind, Operator> Operators[] = {
      {BO_Add, Operator::Add},        {BO_Sub, Operator::Subtract},
      {BO_Mul, Operator::Multiply},   {BO_Div, Operator::Divide},
      {BO_Rem, Operator::Remainder},  {BO_Shl, Operator::ShiftLeft},
      {BO_Shr, Operator::ShiftRight}, {BO_And, Operator::And},
      {BO_Or, Operator::Or},          {BO_Xor, Operator::Xor},
      {BO_LT, Operator::Less},        {BO_LE, Operator::LessEqual},
      {BO_GT, Operator::Greater},     {BO_GE, Operator::GreaterEqual},
      {BO_EQ, Operator::Equal},       {BO_NE, Operator::NotEqual}};
  for (const auto &[theirs, ours] : Operators)
    if (theirs == kind)
      return ours;
  return std::nullopt;
}

Scalar resultOf(Body &body, const Expr &expr) {
  if (isOpen(expr.getType()))
    return Int64;
  if (expr.getType()->isVoidType())
    return {};
  const Scalar type = body.tables.types.scalar(expr.getType());
  return expr.isPRValue() && type.kind ? type : Address;
}

NodeId fold(Body &body, const Expr &expr) {
  Expr::EvalResult result;
  if (expr.isValueDependent() || body.tables.types.scalar(expr.getType()).kind == Scalar::None ||
      !expr.EvaluateAsRValue(result, body.tables.context) || result.HasSideEffects)
    return None;
  if (result.Val.isInt())
    return body.emit.constant(result.Val.getInt().extOrTrunc(64).getSExtValue());
  if (!result.Val.isFloat())
    return None;
  llvm::APFloat real = result.Val.getFloat();
  bool losesPrecision = false;
  real.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &losesPrecision);
  return body.emit.constant(std::bit_cast<int64_t>(real.convertToDouble()));
}

namespace {

class Expressions : Part {
public:
  using Part::Part;

  NodeId lower(const Expr &expr) {
    if (const NodeId bound = isa<OpaqueValueExpr>(expr) ? names.standIns.lookup(&expr) : None)
      return bound;
    if (isOpen(expr))
      return lowerOpen(body, expr);
    if (const auto *conversion = dyn_cast<CastExpr>(&expr))
      return lowerCast(body, *conversion);
    if (const auto *operation = dyn_cast<BinaryOperator>(&expr))
      return binary(*operation);
    if (const auto *list = dyn_cast<InitListExpr>(&expr); list && list->isTransparent())
      return expression(list->getInit(0));
    const bool isObject = expr.isPRValue() && returnsAggregate(expr.getType());
    if (const auto *call = dyn_cast<CallExpr>(&expr); call && !isObject)
      return lowerCall(body, *call, None);
    if (isa<CallExpr, CXXConstructExpr, InitListExpr, CXXParenListInitExpr, LambdaExpr,
            CXXStdInitializerListExpr, CXXBindTemporaryExpr>(expr)) {
      const Scalar type = types.scalar(expr.getType());
      const NodeId address = materialise(body, expr);
      return type.kind ? emit.load(address, type) : address;
    }
    switch (expr.getStmtClass()) {
    case Stmt::IntegerLiteralClass:
      return emit.constant(cast<IntegerLiteral>(expr).getValue().zextOrTrunc(64).getSExtValue(),
                           expr.getBeginLoc().isFileID() ? Meaning::Literal : Meaning::None);
    case Stmt::StringLiteralClass:
      return emit.add(
          {.op = Op::String,
           .place = places.at(expr.getBeginLoc()),
           .ref = places.string(cast<StringLiteral>(expr).getBytes().take_front(MaxStringBytes)),
           .value = types.sizeOf(expr.getType())});
    case Stmt::UnaryExprOrTypeTraitExprClass:
      return measure(cast<UnaryExprOrTypeTraitExpr>(expr));
    case Stmt::DeclRefExprClass:
      return reference(*cast<DeclRefExpr>(expr).getDecl(), expr);
    case Stmt::MemberExprClass:
      return member(cast<MemberExpr>(expr));
    case Stmt::UnaryOperatorClass:
      return unary(cast<UnaryOperator>(expr));
    case Stmt::ArraySubscriptExprClass:
      return subscript(cast<ArraySubscriptExpr>(expr));
    case Stmt::ConditionalOperatorClass:
    case Stmt::BinaryConditionalOperatorClass:
      return choose(cast<AbstractConditionalOperator>(expr));
    case Stmt::CXXThisExprClass:
      return names.self ? names.self : emit.self();
    case Stmt::MaterializeTemporaryExprClass:
      return materialise(body, expr);
    case Stmt::CompoundLiteralExprClass:
      return materialise(body, *cast<CompoundLiteralExpr>(expr).getInitializer());
    case Stmt::ExprWithCleanupsClass:
      return scopes.fullExpression([&] { return expression(cast<FullExpr>(expr).getSubExpr()); },
                                   resultOf(body, expr));
    case Stmt::ConstantExprClass:
    case Stmt::SubstNonTypeTemplateParmExprClass:
    case Stmt::CXXRewrittenBinaryOperatorClass:
      return expression(cast<Expr>(*expr.child_begin()));
    case Stmt::CXXDefaultArgExprClass:
      return expression(cast<CXXDefaultArgExpr>(expr).getExpr());
    case Stmt::CXXDefaultInitExprClass:
      return expression(cast<CXXDefaultInitExpr>(expr).getExpr());
    case Stmt::OpaqueValueExprClass:
      return expression(cast<OpaqueValueExpr>(expr).getSourceExpr());
    case Stmt::ArrayInitIndexExprClass:
      return names.arrayIndex;
    case Stmt::StmtExprClass:
      return lowerBlock(body, cast<StmtExpr>(expr).getSubStmt(), true);
    case Stmt::CXXNewExprClass:
      return lowerNew(body, cast<CXXNewExpr>(expr));
    case Stmt::CXXDeleteExprClass: {
      const auto &deletion = cast<CXXDeleteExpr>(expr);
      if (isOpen(*deletion.getArgument()))
        return unknown(expr);
      return deleteObject(body, expression(deletion.getArgument()), deletion.getDestroyedType(),
                          deletion.isArrayForm());
    }
    case Stmt::CXXThrowExprClass:
      return lowerThrow(body, cast<CXXThrowExpr>(expr));
    case Stmt::CXXTypeidExprClass:
    case Stmt::PredefinedExprClass:
      return emit.unknown(Address);
    case Stmt::CXXNullPtrLiteralExprClass:
    case Stmt::GNUNullExprClass:
    case Stmt::CXXScalarValueInitExprClass:
    case Stmt::ImplicitValueInitExprClass:
      return emit.constant(0);
    default:
      const NodeId folded = expr.isPRValue() ? fold(body, expr) : None;
      return folded ? folded : unknown(expr);
    }
  }

private:
  NodeId unknown(const Expr &expr) {
    // The call graph shows which functions fetch their unnamed arguments.
    if (isa<VAArgExpr>(expr))
      return emit.sequence({emit.add({.op = Op::Call}, emit.callee(declarations.library("va_arg"))),
                            emit.unknown(resultOf(body, expr))});
    std::vector<NodeId> operands;
    for (const Stmt *child : expr.children())
      operands.push_back(isa_and_nonnull<Expr>(child) ? expression(cast<Expr>(child))
                                                      : lowerBlock(body, child));
    return emit.unknown(resultOf(body, expr), operands);
  }

  NodeId measure(const UnaryExprOrTypeTraitExpr &expr) {
    const QualType measured = expr.getTypeOfArgument();
    const VarDecl *variable =
        expr.isArgumentType()
            ? nullptr
            : dyn_cast_or_null<VarDecl>(expr.getArgumentExpr()->getReferencedDeclOfCallee());
    const bool isUncertain =
        types.restsOnError(measured) || (variable && variable->isInvalidDecl());
    const NodeId size = isUncertain ? None : fold(body, expr);
    if (!size)
      return emit.add({.op = Op::Mix, .type = Int64, .value = places.at(expr.getBeginLoc()).index});
    const bool isOfPointer = !expr.isArgumentType() && measured->isPointerType();
    return emit.add({.op = Op::Constant,
                     .detail = asDetail(isOfPointer ? Meaning::SizeOfPointer : Meaning::SizeOf),
                     .ref = types.of(measured),
                     .value = emit[size].value});
  }

  NodeId reference(const ValueDecl &declared, const Expr &use) {
    const SourceLocation location = use.getBeginLoc();
    if (const NodeId address = names.addresses.lookup(&declared))
      return address;
    if (const auto *target = dyn_cast<FunctionDecl>(&declared))
      return emit.addressOf(declarations.function(*target), location);
    if (const auto *enumerator = dyn_cast<EnumConstantDecl>(&declared);
        enumerator && !use.isValueDependent()) {
      const auto &owner = *cast<EnumDecl>(declared.getDeclContext());
      return emit.add({.op = Op::Constant,
                       .ref = standardOf(owner) == Standard::CopyKind
                                  ? types.of(context.getCanonicalTagType(&owner))
                                  : None,
                       .value = enumerator->getInitVal().extOrTrunc(64).getSExtValue()});
    }
    // In `&Record::field`, a pointer to a member is its offset.
    if (const auto *field = dyn_cast<FieldDecl>(&declared); field && types.offsetOf(*field))
      return emit.constant(*types.offsetOf(*field));
    if (const auto *binding = dyn_cast<BindingDecl>(&declared); binding && binding->getBinding())
      return expression(binding->getBinding());
    if (isa<NonTypeTemplateParmDecl, EnumConstantDecl>(declared))
      return emit.add({.op = Op::Mix,
                       .type = resultOf(body, use),
                       .value = places.at(declared.getLocation()).index});
    const auto *variable = dyn_cast<VarDecl>(&declared);
    if (!variable || variable->hasLocalStorage())
      return variable ? uncaptured(*variable) : emit.unknown(Address);
    const NodeId address = emit.global(declarations.variable(*variable), location);
    return declared.getType()->isReferenceType() ? emit.load(address, Address, location) : address;
  }

  /// A lambda may use a constant of the function around it without capturing it.
  NodeId uncaptured(const VarDecl &variable) {
    if (!variable.getInit() || !variable.isUsableInConstantExpressions(context))
      return emit.unknown(Address);
    return variable.getType()->isReferenceType() ? expression(variable.getInit())
                                                 : materialise(body, *variable.getInit());
  }

  NodeId member(const MemberExpr &expr) {
    const auto *declared = dyn_cast<FieldDecl>(expr.getMemberDecl());
    const NodeId base = expression(expr.getBase());
    if (!declared)
      return emit.sequence({base, reference(*expr.getMemberDecl(), expr)});
    const std::optional<int64_t> offset = types.offsetOf(*declared);
    if (!offset)
      return emit.index(base, emit.constant(declared->getFieldIndex()), context.DependentTy);
    if (body.function.side != Side::Host &&
        context.getBaseElementType(declared->getType())->isPointerType())
      emit.usePointerMember(*declared);
    const NodeId address = emit.field(base, *offset);
    return declared->getType()->isReferenceType() ? emit.load(address, Address, expr.getBeginLoc())
                                                  : address;
  }

  NodeId subscript(const ArraySubscriptExpr &expr) {
    const ConstantArrayType *array =
        context.getAsConstantArrayType(expr.getBase()->IgnoreParenImpCasts()->getType());
    const NodeId base = expression(expr.getBase());
    return emit.index(base, expression(expr.getIdx()), expr.getType(),
                      array ? array->getZExtSize() : 0);
  }

  NodeId choose(const AbstractConditionalOperator &expr) {
    Steps steps(emit);
    if (const auto *shorthand = dyn_cast<BinaryConditionalOperator>(&expr)) {
      const NodeId common =
          steps.keep(expression(shorthand->getCommon()), resultOf(body, *shorthand->getCommon()));
      names.standIns[shorthand->getOpaqueValue()] = common;
    }
    const NodeId ifTrue = expression(expr.getTrueExpr());
    return steps.then(lowerBranch(body, *expr.getCond(), ifTrue, expression(expr.getFalseExpr())));
  }

  NodeId arithmetic(BinaryOperatorKind kind, QualType left, QualType right, NodeId a, NodeId b) {
    if (kind == BO_Add && right->isPointerType())
      return emit.index(b, a, right->getPointeeType());
    if (kind == BO_Sub && right->isPointerType())
      return emit.binary(
          Operator::Divide, Int64, emit.binary(Operator::Subtract, Int64, a, b),
          emit.constant(std::max<int64_t>(1, types.sizeOf(right->getPointeeType()))));
    if (left->isPointerType() && (kind == BO_Add || kind == BO_Sub))
      return emit.index(
          a, kind == BO_Add ? b : emit.binary(Operator::Subtract, Int64, emit.constant(0), b),
          left->getPointeeType());
    const std::optional<Operator> op = operatorFor(kind);
    const Scalar type = types.scalar(left);
    return op && type.kind ? emit.binary(*op, type, a, b) : emit.unknown({}, {a, b});
  }

  NodeId update(const Expr &whole, const Expr &target, bool givesOld,
                llvm::function_ref<NodeId(NodeId)> compute) {
    const Scalar type = types.scalar(target.getType());
    if (type.kind == Scalar::None)
      return unknown(whole);
    Steps steps(emit);
    const NodeId address = steps.keep(expression(&target));
    NodeId old = emit.load(address, type, target.getBeginLoc());
    if (givesOld)
      old = steps.keep(old, type);
    const NodeId stored = emit.store(address, compute(old), type, target.getBeginLoc());
    if (givesOld)
      return steps.then(emit.sequence({stored, old}));
    return steps.then(whole.isGLValue() ? stored : emit.load(stored, type, target.getBeginLoc()));
  }

  NodeId unary(const UnaryOperator &expr) {
    const Expr &operand = *expr.getSubExpr();
    const QualType given = operand.getType();
    const Scalar type = types.scalar(given);
    if (expr.isIncrementDecrementOp())
      return update(expr, operand, expr.isPostfix(), [&](NodeId old) {
        const NodeId one =
            type == Address ? emit.constant(1) : emit.convert(emit.constant(1), Int32, type);
        const BinaryOperatorKind kind = expr.isIncrementOp() ? BO_Add : BO_Sub;
        if (type.bits >= Int32.bits)
          return arithmetic(kind, given, context.IntTy, old, one);
        return emit.convert(arithmetic(kind, context.IntTy, context.IntTy, old, one), Int32, type);
      });
    switch (expr.getOpcode()) {
    case UO_AddrOf:
    case UO_Deref:
    case UO_Plus:
    case UO_Extension:
      return expression(&operand);
    case UO_Minus:
      return arithmetic(BO_Sub, given, given, emit.constant(0), expression(&operand));
    case UO_Not:
      return arithmetic(BO_Sub, given, given,
                        emit.constant(type.kind == Scalar::Unsigned && type.bits == UInt32.bits
                                          ? UINT32_MAX
                                          : -1LL),
                        expression(&operand));
    case UO_LNot:
      return emit.binary(Operator::Equal, type, expression(&operand), emit.constant(0));
    default:
      return unknown(expr);
    }
  }

  NodeId binary(const BinaryOperator &expr) {
    const Expr &left = *expr.getLHS();
    const Expr &right = *expr.getRHS();
    const Scalar type = types.scalar(left.getType());
    if (const auto *compound = dyn_cast<CompoundAssignOperator>(&expr))
      return update(expr, left, false, [&](NodeId old) {
        const Scalar wide = types.scalar(compound->getComputationLHSType());
        const NodeId result =
            arithmetic(BinaryOperator::getOpForCompoundAssignment(expr.getOpcode()),
                       compound->getComputationLHSType(), right.getType(),
                       emit.convert(old, type, wide), expression(&right));
        return emit.convert(result, wide, type);
      });
    if (expr.isLogicalOp()) {
      const NodeId second = emit.convert(expression(&right), types.scalar(right.getType()), Bool);
      return expr.getOpcode() == BO_LAnd ? lowerBranch(body, left, second, emit.constant(0))
                                         : lowerBranch(body, left, emit.constant(1), second);
    }
    const NodeId a = expression(&left);
    const NodeId b = expression(&right);
    if (expr.isCommaOp())
      return emit.sequence({a, b});
    if (expr.isPtrMemOp())
      return emit.index(a, b, context.CharTy);
    if (expr.isComparisonOp())
      return emit.placed(arithmetic(expr.getOpcode(), left.getType(), right.getType(), a, b),
                         expr.getBeginLoc());
    if (!expr.isAssignmentOp())
      return arithmetic(expr.getOpcode(), left.getType(), right.getType(), a, b);
    if (type.kind == Scalar::None)
      return emit.copy(a, b, left.getType(), left.getBeginLoc());
    const NodeId stored = emit.store(a, b, type, left.getBeginLoc());
    return expr.isGLValue() ? stored : emit.load(stored, type);
  }
};

} // namespace

NodeId lowerExpression(Body &body, const Expr *expr) {
  return expr ? Expressions(body).lower(*expr->IgnoreParens()) : None;
}

} // namespace cuconst::lowering
