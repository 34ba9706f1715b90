// Lowers conversions, loads among them.
#include "analysis/lowering/Body.h"

#include "clang/AST/CXXInheritance.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

/// The variable that an expression names, or names a part of.
const VarDecl *namedVariable(const Expr *expr) {
  expr = expr->IgnoreParens();
  if (const auto *access = dyn_cast<MemberExpr>(expr)) {
    const auto *shared = dyn_cast<VarDecl>(access->getMemberDecl());
    return shared || access->isArrow() ? shared : namedVariable(access->getBase());
  }
  const auto *name = dyn_cast<DeclRefExpr>(expr);
  return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
}

QualType pointee(const Expr &expr) {
  return expr.isGLValue() ? expr.getType() : expr.getType()->getPointeeType();
}

class Cast : Part {
public:
  Cast(Body &body, const CastExpr &expr) : Part(body), expr(expr), operand(*expr.getSubExpr()) {}

  NodeId lower() {
    switch (expr.getCastKind()) {
    case CK_LValueToRValue:
      return read();
    case CK_BitCast:
    case CK_LValueBitCast:
      return reinterpret();
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
      return toBase();
    case CK_BaseToDerived: {
      const std::optional<int64_t> offset = offsetAlongPath(pointee(expr)->getAsCXXRecordDecl());
      return offset ? emit.field(expression(&operand), -*offset) : unknown();
    }
    case CK_Dynamic:
      return toDerivedIfItIs();
    case CK_NullToPointer:
    case CK_NullToMemberPointer:
      return emit.constant(0);
    case CK_Dependent:
      return lowerOpen(body, operand);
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
      return convert();
    }
  }

private:
  NodeId unknown() { return emit.unknown(resultOf(body, expr), expression(&operand)); }

  NodeId read() {
    if (types.scalar(expr.getType()).kind == Scalar::None)
      return expression(&operand);
    const VarDecl *variable = namedVariable(&operand);
    const bool isConstantElsewhere = variable && variable->getType().isConstQualified() &&
                                     !names.addresses.contains(variable) &&
                                     !isDeclaredConstant(*variable);
    const NodeId folded = isConstantElsewhere ? fold(body, expr) : None;
    return folded ? folded : valueOf(operand);
  }

  NodeId valueOf(const Expr &object) {
    // Only the lanes that take a side of `c ? a[i] : b[i]` read there.
    if (const auto *choice = dyn_cast<ConditionalOperator>(object.IgnoreParens());
        choice && choice->getTrueExpr()->isGLValue() && choice->getFalseExpr()->isGLValue()) {
      const NodeId ifTrue = valueOf(*choice->getTrueExpr());
      return lowerBranch(body, *choice->getCond(), ifTrue, valueOf(*choice->getFalseExpr()));
    }
    const Scalar type = types.scalar(object.getType());
    const NodeId value = emit.load(expression(&object), type, object.getBeginLoc());
    return object.refersToBitField() ? emit.add({.op = Op::Mix, .type = type, .value = 1}, value)
                                     : value;
  }

  NodeId reinterpret() {
    const QualType from = pointee(operand);
    const QualType to = pointee(expr);
    const NodeId pointer = expression(&operand);
    if (from.isNull() || to.isNull())
      return pointer;
    if (!to->isVoidType() && !to->isCharType())
      return emit.add({.op = Op::Reread,
                       .place = places.at(expr.getBeginLoc()),
                       .value = types.alignmentOf(to)},
                      pointer);
    return from->isVoidType() ? pointer
                              : emit.add({.op = Op::Erase, .ref = types.of(from)}, pointer);
  }

  /// A virtual base can only be the first step of a path, and counts as 0.
  std::optional<int64_t> offsetAlongPath(const CXXRecordDecl *derived) {
    int64_t total = 0;
    for (const CXXBaseSpecifier *step : expr.path()) {
      const CXXRecordDecl *base = step->getType()->getAsCXXRecordDecl();
      const std::optional<int64_t> offset = step->isVirtual() ? 0 : types.offsetOf(base, derived);
      if (!offset)
        return std::nullopt;
      total += *offset;
      derived = base;
    }
    return total;
  }

  NodeId toBase() {
    const std::optional<int64_t> offset =
        offsetAlongPath(objectType(operand)->getAsCXXRecordDecl());
    if (!offset)
      return unknown();
    NodeId start = expression(&operand);
    if (!expr.path_empty() && (*expr.path_begin())->isVirtual())
      start = emit.add(
          {.op = Op::VirtualBase,
           .ref = places.string(keyOf(*(*expr.path_begin())->getType()->getAsCXXRecordDecl()))},
          start);
    return emit.field(start, *offset);
  }

  NodeId toDerivedIfItIs() {
    const CXXRecordDecl *derived = classOf(pointee(expr));
    const CXXRecordDecl *base = classOf(pointee(operand));
    CXXBasePaths paths;
    if (!derived || !base || !derived->isDerivedFrom(base, paths))
      return unknown();
    int64_t offset = 0;
    for (const CXXBasePathElement &step : paths.front()) {
      const std::optional<int64_t> part =
          types.offsetOf(step.Base->getType()->getAsCXXRecordDecl(), step.Class);
      if (!part)
        return unknown();
      offset += *part;
    }
    Steps steps(emit);
    const NodeId object = steps.keep(emit.field(expression(&operand), -offset));
    if (expr.isGLValue())
      return steps.then(object);
    const NodeId isExactly = emit.add(
        {.op = Op::IsComplete, .type = Bool, .ref = places.string(keyOf(*derived))}, object);
    return steps.then(
        emit.branch(isExactly, object, emit.branch(emit.unknown(Bool), object, emit.constant(0))));
  }

  NodeId convert() {
    const Scalar from = operand.isPRValue() ? types.scalar(operand.getType()) : Scalar{};
    const Scalar to = types.scalar(expr.getType());
    if (from.kind == Scalar::None || to.kind == Scalar::None)
      return unknown();
    const NodeId value = emit.convert(expression(&operand), from, to);
    if (operand.getType()->isEnumeralType() && standardOf(operand.getType()) == Standard::CopyKind)
      return emit.add({.op = Op::Erase, .ref = types.of(operand.getType())}, value);
    return value;
  }

  const CastExpr &expr;
  const Expr &operand;
};

} // namespace

NodeId lowerCast(Body &body, const CastExpr &expr) { return Cast(body, expr).lower(); }

} // namespace cuconst::lowering
