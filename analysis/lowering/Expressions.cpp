// Lowering expressions other than calls and initialisers.
#include "analysis/lowering/BodyBuilder.h"

#include "llvm/Support/SaveAndRestore.h"

#include <bit>

using namespace clang;

namespace cuconst {

static std::optional<Operator> operatorFor(BinaryOperatorKind kind) {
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

static bool isCopyKind(QualType type) {
  const EnumDecl *enumeration = type->getAsEnumDecl();
  return enumeration && enumeration->getIdentifier() && enumeration->getName() == "cudaMemcpyKind";
}

Id BodyBuilder::unknown(const Stmt &stmt) {
  std::vector<Id> operands;
  for (const Stmt *child : stmt.children())
    operands.push_back(statement(child));
  const auto *expr = dyn_cast<Expr>(&stmt);
  const Scalar type = expr && expr->isPRValue() ? tables.scalar(expr->getType()) : Address;
  return add({.op = Op::Unknown, .type = type}, operands);
}

/// Gives 0 unless the expression is a scalar constant.
Id BodyBuilder::fold(const Expr &expr) {
  Expr::EvalResult result;
  if (expr.isValueDependent() || tables.scalar(expr.getType()).kind == Scalar::None ||
      !expr.EvaluateAsRValue(result, context) || result.HasSideEffects)
    return 0;
  if (result.Val.isInt())
    return constant(result.Val.getInt().extOrTrunc(64).getSExtValue());
  if (!result.Val.isFloat())
    return 0;
  llvm::APFloat real = result.Val.getFloat();
  bool losesPrecision = false;
  real.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &losesPrecision);
  return constant(std::bit_cast<int64_t>(real.convertToDouble()));
}

Id BodyBuilder::self() {
  if (!function.hasThis)
    return add({.op = Op::Unknown, .type = Address});
  return load(add({.op = Op::Local, .ref = 1U + function.hasResultAddress}), Address);
}

Id BodyBuilder::reference(const ValueDecl &declared, const Expr &use) {
  const SourceLocation location = use.getBeginLoc();
  if (const auto *target = dyn_cast<FunctionDecl>(&declared)) {
    function.addressed.push_back(tables.function(*target));
    return add(
        {.op = Op::Function, .place = tables.place(location), .ref = function.addressed.back()});
  }
  if (const auto *enumerator = dyn_cast<EnumConstantDecl>(&declared)) {
    const QualType owner = context.getCanonicalTagType(cast<EnumDecl>(declared.getDeclContext()));
    return add({.op = Op::Constant,
                .ref = isCopyKind(owner) ? tables.type(owner) : 0,
                .value = enumerator->getInitVal().extOrTrunc(64).getSExtValue()});
  }
  Id address = locals.lookup(&declared);
  QualType stored = declared.getType();
  const auto *variable = dyn_cast<VarDecl>(&declared);
  const FieldDecl *capture = captures.lookup(&declared);
  if (const std::optional<int64_t> offset = capture ? tables.offsetOf(*capture) : std::nullopt) {
    address = field(self(), *offset);
    stored = capture->getType();
  } else if (const auto *binding = dyn_cast<BindingDecl>(&declared)) {
    return binding->getBinding() ? expression(binding->getBinding()) : unknown(use);
  } else if (variable && !variable->hasLocalStorage()) {
    address = global(*variable, location);
  }
  if (!address)
    return unknown(use);
  return stored->isReferenceType() ? load(address, Address, location) : address;
}

Id BodyBuilder::member(const MemberExpr &expr) {
  const auto *declared = dyn_cast<FieldDecl>(expr.getMemberDecl());
  if (!declared)
    return sequence({expression(expr.getBase()), reference(*expr.getMemberDecl(), expr)});
  const std::optional<int64_t> offset = tables.offsetOf(*declared);
  if (!offset)
    return unknown(expr);
  if (function.side != Side::Host &&
      context.getBaseElementType(declared->getType())->isPointerType())
    function.pointerMembers.push_back(memberName(*declared));
  const Id address = field(expression(expr.getBase()), *offset);
  return declared->getType()->isReferenceType() ? load(address, Address, expr.getBeginLoc())
                                                : address;
}

Id BodyBuilder::pointerCast(const CastExpr &expr) {
  const auto pointee = [](const Expr &e) {
    return e.isGLValue() ? e.getType() : e.getType()->getPointeeType();
  };
  const QualType from = pointee(*expr.getSubExpr());
  const QualType to = pointee(expr);
  const Id pointer = expression(expr.getSubExpr());
  if (from.isNull() || to.isNull())
    return pointer;
  if (!to->isVoidType() && !to->isCharType())
    return add({.op = Op::Reread,
                .place = tables.place(expr.getBeginLoc()),
                .value = tables.module.types[tables.type(to)].alignment},
               pointer);
  return from->isVoidType() ? pointer : add({.op = Op::Erase, .ref = tables.type(from)}, pointer);
}

Id BodyBuilder::baseCast(const CastExpr &expr) {
  const bool isDown = expr.getCastKind() == CK_BaseToDerived;
  const QualType start = isDown ? expr.getType() : expr.getSubExpr()->getType();
  const CXXRecordDecl *derived =
      start->isPointerType() ? start->getPointeeCXXRecordDecl() : start->getAsCXXRecordDecl();
  int64_t total = 0;
  for (const CXXBaseSpecifier *step : expr.path()) {
    const CXXRecordDecl *base = step->getType()->getAsCXXRecordDecl();
    const std::optional<int64_t> offset = tables.offsetOf(base, std::exchange(derived, base));
    if (!offset)
      return unknown(expr);
    total += *offset;
  }
  return field(expression(expr.getSubExpr()), isDown ? -total : total);
}

/// The variable that an expression names, or names a part of.
static const VarDecl *namedVariable(const Expr *expr) {
  expr = expr->IgnoreParens();
  if (const auto *access = dyn_cast<MemberExpr>(expr)) {
    const auto *shared = dyn_cast<VarDecl>(access->getMemberDecl());
    return shared || access->isArrow() ? shared : namedVariable(access->getBase());
  }
  const auto *name = dyn_cast<DeclRefExpr>(expr);
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

Id BodyBuilder::valueOf(const Expr &object) {
  // Only the lanes that take a side of `c ? a[i] : b[i]` read there.
  if (const auto *choice = dyn_cast<ConditionalOperator>(object.IgnoreParens());
      choice && choice->getTrueExpr()->isGLValue() && choice->getFalseExpr()->isGLValue()) {
    const Id ifTrue = valueOf(*choice->getTrueExpr());
    return branch(choice->getCond(), ifTrue, valueOf(*choice->getFalseExpr()));
  }
  const Scalar type = tables.scalar(object.getType());
  const Id value = load(expression(&object), type, object.getBeginLoc());
  return object.refersToBitField() ? add({.op = Op::Mix, .type = type, .value = 1}, value) : value;
}

Id BodyBuilder::castExpression(const CastExpr &expr) {
  const Expr &operand = *expr.getSubExpr();
  const Scalar to = tables.scalar(expr.getType());
  switch (expr.getCastKind()) {
  case CK_LValueToRValue: {
    if (to.kind == Scalar::None)
      return expression(&operand);
    const VarDecl *variable = namedVariable(&operand);
    if (variable && variable->getType().isConstQualified() && !locals.contains(variable) &&
        !isDeclaredConstant(*variable))
      if (const Id folded = fold(expr))
        return folded;
    return valueOf(operand);
  }
  case CK_BitCast:
  case CK_LValueBitCast:
    return pointerCast(expr);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return baseCast(expr);
  case CK_NullToPointer:
    return constant(0);
  case CK_NoOp:
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_UserDefinedConversion:
  case CK_ConstructorConversion:
  case CK_AddressSpaceConversion:
  case CK_ToVoid:
    return expression(&operand);
  default:
    const Scalar from = operand.isPRValue() ? tables.scalar(operand.getType()) : Scalar{};
    if (from.kind == Scalar::None || to.kind == Scalar::None || expr.getCastKind() == CK_Dynamic)
      return unknown(expr);
    const Id value = convert(expression(&operand), from, to);
    if (isCopyKind(operand.getType()))
      return add({.op = Op::Erase, .ref = tables.type(operand.getType())}, value);
    return value;
  }
}

Id BodyBuilder::arithmetic(BinaryOperatorKind kind, QualType left, QualType right, Id a, Id b) {
  if (kind == BO_Add && right->isPointerType())
    return index(b, a, right->getPointeeType());
  if (kind == BO_Sub && right->isPointerType())
    return binary(Operator::Divide, Int64, binary(Operator::Subtract, Int64, a, b),
                  constant(std::max<int64_t>(1, tables.sizeOf(right->getPointeeType()))));
  if (left->isPointerType() && (kind == BO_Add || kind == BO_Sub))
    return index(a, kind == BO_Add ? b : binary(Operator::Subtract, Int64, constant(0), b),
                 left->getPointeeType());
  const std::optional<Operator> op = operatorFor(kind);
  const Scalar type = tables.scalar(left);
  return op && type.kind != Scalar::None ? binary(*op, type, a, b)
                                         : add({.op = Op::Unknown}, {a, b});
}

Id BodyBuilder::update(const Expr &whole, const Expr &target, bool givesOld,
                       llvm::function_ref<Id(Id)> compute) {
  const Scalar type = tables.scalar(target.getType());
  if (type.kind == Scalar::None)
    return unknown(whole);
  std::vector<Id> steps;
  const Id address = keep(expression(&target), context.VoidPtrTy, steps);
  Id old = load(address, type, target.getBeginLoc());
  if (givesOld)
    old = keep(old, target.getType(), steps);
  const Id stored = store(address, compute(old), type, target.getBeginLoc());
  if (givesOld)
    steps.insert(steps.end(), {stored, old});
  else
    steps.push_back(whole.isGLValue() ? stored : load(stored, type, target.getBeginLoc()));
  return sequence(steps);
}

Id BodyBuilder::unary(const UnaryOperator &expr) {
  const Expr &operand = *expr.getSubExpr();
  const Scalar type = tables.scalar(operand.getType());
  if (expr.isIncrementDecrementOp())
    return update(expr, operand, expr.isPostfix(), [&](Id old) {
      const Id one = type == Address ? constant(1) : convert(constant(1), Int32, type);
      const BinaryOperatorKind kind = expr.isIncrementOp() ? BO_Add : BO_Sub;
      if (type.bits >= 32)
        return arithmetic(kind, operand.getType(), context.IntTy, old, one);
      return convert(arithmetic(kind, context.IntTy, context.IntTy, old, one), Int32, type);
    });
  switch (expr.getOpcode()) {
  case UO_AddrOf:
  case UO_Deref:
  case UO_Plus:
  case UO_Extension:
    return expression(&operand);
  case UO_Minus:
    return arithmetic(BO_Sub, operand.getType(), operand.getType(), constant(0),
                      expression(&operand));
  case UO_Not:
    return arithmetic(BO_Sub, operand.getType(), operand.getType(),
                      convert(constant(-1), Int64, type), expression(&operand));
  case UO_LNot:
    return binary(Operator::Equal, type, expression(&operand), constant(0));
  default:
    return unknown(expr);
  }
}

Id BodyBuilder::binaryExpression(const BinaryOperator &expr) {
  const Expr &left = *expr.getLHS();
  const Expr &right = *expr.getRHS();
  const Scalar type = tables.scalar(left.getType());
  if (const auto *compound = dyn_cast<CompoundAssignOperator>(&expr))
    return update(expr, left, false, [&](Id old) {
      const Scalar wide = tables.scalar(compound->getComputationLHSType());
      const Id result = arithmetic(BinaryOperator::getOpForCompoundAssignment(expr.getOpcode()),
                                   compound->getComputationLHSType(), right.getType(),
                                   convert(old, type, wide), expression(&right));
      return convert(result, wide, type);
    });
  if (expr.isLogicalOp()) {
    const Id second = convert(expression(&right), tables.scalar(right.getType()), Bool);
    return expr.getOpcode() == BO_LAnd ? branch(&left, second, constant(0))
                                       : branch(&left, constant(1), second);
  }
  const Id a = expression(&left);
  const Id b = expression(&right);
  if (expr.isCommaOp())
    return sequence({a, b});
  if (!expr.isAssignmentOp())
    return arithmetic(expr.getOpcode(), left.getType(), right.getType(), a, b);
  if (type.kind == Scalar::None)
    return copy(a, b, left.getType(), left.getBeginLoc());
  const Id stored = store(a, b, type, left.getBeginLoc());
  return expr.isGLValue() ? stored : load(stored, type);
}

Id BodyBuilder::expression(const Expr *expr) {
  if (!expr)
    return 0;
  expr = expr->IgnoreParens();
  if (expr->getType().isNull() || expr->isTypeDependent() || isa<RecoveryExpr>(expr))
    return unknown(*expr);
  if (const auto *conversion = dyn_cast<CastExpr>(expr))
    return castExpression(*conversion);
  if (const auto *operation = dyn_cast<BinaryOperator>(expr))
    return binaryExpression(*operation);
  if (const auto *invocation = dyn_cast<CallExpr>(expr))
    return call(*invocation, returnsAggregate(expr->getType()) && expr->isPRValue()
                                 ? temporary(expr->getType())
                                 : 0);
  if (const auto *list = dyn_cast<InitListExpr>(expr); list && list->isTransparent())
    return expression(list->getInit(0));
  if (isa<CXXConstructExpr, InitListExpr, CXXParenListInitExpr, LambdaExpr>(expr)) {
    const Id slot = temporary(expr->getType());
    const Scalar type = tables.scalar(expr->getType());
    return sequence({initialise(slot, expr, expr->getType()), type.kind ? load(slot, type) : slot});
  }
  switch (expr->getStmtClass()) {
  case Stmt::IntegerLiteralClass:
    return add({.op = Op::Constant,
                .detail = static_cast<uint8_t>(expr->getBeginLoc().isFileID() ? Meaning::Literal
                                                                              : Meaning::None),
                .value = cast<IntegerLiteral>(expr)->getValue().zextOrTrunc(64).getSExtValue()});
  case Stmt::StringLiteralClass: {
    const auto *literal = cast<StringLiteral>(expr);
    return add({.op = Op::String,
                .place = tables.place(expr->getBeginLoc()),
                .ref = tables.string(literal->getBytes().take_front(200)),
                .value = tables.sizeOf(expr->getType())});
  }
  case Stmt::UnaryExprOrTypeTraitExprClass: {
    const auto *trait = cast<UnaryExprOrTypeTraitExpr>(expr);
    const Id size = tables.restsOnError(trait->getTypeOfArgument()) ? 0 : fold(*expr);
    if (!size)
      return add({.op = Op::Unknown, .type = Int64});
    const bool ofPointer = !trait->isArgumentType() && trait->getTypeOfArgument()->isPointerType();
    const Id measured = tables.type(trait->getTypeOfArgument());
    function.nodes[size].detail =
        static_cast<uint8_t>(ofPointer ? Meaning::SizeOfPointer : Meaning::SizeOf);
    function.nodes[size].ref = measured;
    return size;
  }
  case Stmt::DeclRefExprClass:
    return reference(*cast<DeclRefExpr>(expr)->getDecl(), *expr);
  case Stmt::MemberExprClass:
    return member(*cast<MemberExpr>(expr));
  case Stmt::UnaryOperatorClass:
    return unary(*cast<UnaryOperator>(expr));
  case Stmt::ArraySubscriptExprClass: {
    const auto *subscript = cast<ArraySubscriptExpr>(expr);
    const ConstantArrayType *array =
        context.getAsConstantArrayType(subscript->getBase()->IgnoreParenImpCasts()->getType());
    const Id base = expression(subscript->getBase());
    return index(base, expression(subscript->getIdx()), expr->getType(),
                 array ? array->getZExtSize() : 0);
  }
  case Stmt::ConditionalOperatorClass:
  case Stmt::BinaryConditionalOperatorClass: {
    const auto *choice = cast<AbstractConditionalOperator>(expr);
    const Id ifTrue = expression(choice->getTrueExpr());
    return branch(choice->getCond(), ifTrue, expression(choice->getFalseExpr()));
  }
  case Stmt::CXXThisExprClass:
    if (initialisedObject)
      return initialisedObject;
    if (const auto offset = capturedThis ? tables.offsetOf(*capturedThis) : std::nullopt)
      return capturedThis->getType()->isPointerType() ? load(field(self(), *offset), Address)
                                                      : field(self(), *offset);
    return self();
  case Stmt::MaterializeTemporaryExprClass: {
    const Id slot = temporary(expr->getType());
    return sequence(
        {initialise(slot, cast<MaterializeTemporaryExpr>(expr)->getSubExpr(), expr->getType()),
         slot});
  }
  case Stmt::ExprWithCleanupsClass:
  case Stmt::CXXBindTemporaryExprClass:
  case Stmt::ConstantExprClass:
  case Stmt::SubstNonTypeTemplateParmExprClass:
  case Stmt::CompoundLiteralExprClass:
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return statement(*expr->child_begin());
  case Stmt::CXXDefaultArgExprClass:
    return expression(cast<CXXDefaultArgExpr>(expr)->getExpr());
  case Stmt::CXXDefaultInitExprClass:
    return expression(cast<CXXDefaultInitExpr>(expr)->getExpr());
  case Stmt::OpaqueValueExprClass:
    return expression(cast<OpaqueValueExpr>(expr)->getSourceExpr());
  case Stmt::StmtExprClass:
    return statement(cast<StmtExpr>(expr)->getSubStmt());
  case Stmt::CXXNewExprClass:
    return allocation(*cast<CXXNewExpr>(expr));
  case Stmt::CXXDeleteExprClass: {
    const auto *deletion = cast<CXXDeleteExpr>(expr);
    const Id object = expression(deletion->getArgument());
    const Id destroyed = destroy(object, deletion->getDestroyedType());
    return destroyed ? destroyed : object;
  }
  case Stmt::CXXThrowExprClass:
    return sequence({unknown(*expr), add({.op = Op::Halt})});
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::ImplicitValueInitExprClass:
    return constant(0);
  default:
    const Id folded = expr->isPRValue() ? fold(*expr) : 0;
    return folded ? folded : unknown(*expr);
  }
}

} // namespace cuconst
