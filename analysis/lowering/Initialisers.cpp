// Lowering the ways in which an object gets its first value.
#include "analysis/lowering/BodyBuilder.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuconst {

/// A longer list of constants is a table of data, whose values we do not follow.
static constexpr size_t MaxListedItems = 32;

Id BodyBuilder::zero(Id destination, QualType type) {
  return add({.op = Op::Fill, .value = tables.sizeOf(type)}, {destination, constant(0)});
}

Id BodyBuilder::initialiseList(Id destination, QualType type, llvm::ArrayRef<Expr *> items,
                               const FieldDecl *unionMember) {
  const auto isNumber = [&](const Expr *item) {
    return item && !item->isValueDependent() && item->isEvaluatable(context);
  };
  const Type &described = tables.module.types[tables.type(type)];
  const bool isTable = type->isArrayType() && described.pointers.empty() && !items.empty() &&
                       described.size > static_cast<int64_t>(MaxListedItems) * 8;
  if ((isTable || (items.size() > MaxListedItems && described.pointers.empty())) &&
      llvm::all_of(items, isNumber)) {
    const Id table = add({.op = Op::Mix, .value = tables.place(items[0]->getBeginLoc())});
    return add({.op = Op::Fill, .value = tables.sizeOf(type)}, {destination, table});
  }

  std::vector<Id> steps{zero(destination, type)};
  const auto addPart = [&](std::optional<int64_t> offset, QualType partType) {
    const Expr *item = items.empty() ? nullptr : items.consume_front();
    if (!item || isa<ImplicitValueInitExpr, NoInitExpr>(item))
      return;
    const llvm::SaveAndRestore object(
        initialisedObject, isa<CXXDefaultInitExpr>(item) ? destination : initialisedObject);
    steps.push_back(offset ? initialise(field(destination, *offset), item, partType)
                           : add({.op = Op::Unknown}, {destination, expression(item)}));
  };
  const RecordDecl *record = type->getAsRecordDecl();
  if (const ArrayType *array = context.getAsArrayType(type)) {
    const int64_t stride = tables.sizeOf(array->getElementType());
    for (int64_t offset = 0; !items.empty(); offset += stride)
      addPart(offset, array->getElementType());
  } else if (unionMember) {
    addPart(0, unionMember->getType());
  } else if (record) {
    if (const auto *derived = dyn_cast<CXXRecordDecl>(record); derived && derived->hasDefinition())
      for (const CXXBaseSpecifier &base : derived->bases())
        addPart(tables.offsetOf(base.getType()->getAsCXXRecordDecl(), derived), base.getType());
    for (const FieldDecl *member : record->fields())
      if (!member->isUnnamedBitField())
        addPart(tables.offsetOf(*member), member->getType());
  }
  while (!items.empty())
    addPart(std::nullopt, {});
  return sequence(steps);
}

Id BodyBuilder::construct(Id destination, const CXXConstructExpr &expr) {
  const CXXConstructorDecl &constructor = *expr.getConstructor();
  const QualType type = expr.getType();
  const bool isSystem = tables.isSystem(constructor);
  const bool isDim3 = isSystem && constructor.getParent()->getIdentifier() &&
                      constructor.getParent()->getName() == "dim3";
  if (expr.isElidable())
    if (const auto *source = dyn_cast<MaterializeTemporaryExpr>(expr.getArg(0)))
      return initialise(destination, source->getSubExpr(), type);
  if (expr.getNumArgs() == 1 && (constructor.isTrivial() || isDim3))
    return copy(destination, expression(expr.getArg(0)), type, expr.getArg(0)->getBeginLoc());
  if (isDim3)
    return initialiseList(destination, type,
                          {const_cast<Expr **>(expr.getArgs()), expr.getNumArgs()}, nullptr);
  if (const Id modelled = isSystem ? constructContainer(destination, expr) : 0)
    return modelled;
  const Id cleared = expr.requiresZeroInitialization() ? zero(destination, type) : 0;
  if (constructor.isTrivial())
    return cleared;
  std::vector<Id> operands{callee(constructor),
                           hiddenArgument(destination, type, Passing::Writable)};
  for (const Expr *each : expr.arguments())
    operands.push_back(argument(*each, false));
  if (isSystem) {
    for (const Expr *each : expr.arguments())
      mentionFunctors(each->getType(), operands);
  }
  const Id made = add({.op = Op::Call, .place = tables.place(expr.getBeginLoc())}, operands);
  return sequence({cleared, made, type->isArrayType() ? add({.op = Op::Unknown}, destination) : 0});
}

Id BodyBuilder::allocation(const CXXNewExpr &expr) {
  const FunctionDecl *allocator = expr.getOperatorNew();
  const QualType type = expr.getAllocatedType();
  // Another allocator may well hand out managed memory.
  const bool isPlain = allocator && allocator->isReplaceableGlobalAllocationFunction() &&
                       !allocator->hasBody() && function.side == Side::Host;
  if (!isPlain)
    return unknown(expr);
  const Id count = expr.isArray() ? expression(expr.getArraySize().value_or(nullptr)) : constant(1);
  std::vector<Id> steps;
  const Id made = add(
      {.op = Op::New, .place = tables.place(expr.getBeginLoc()), .ref = tables.type(type)}, count);
  const Id object = keep(made, context.VoidPtrTy, steps);
  if (const Expr *first = expr.getInitializer())
    steps.push_back(initialise(object, first, first->getType()));
  steps.push_back(object);
  return sequence(steps);
}

/// Looks through the nodes that only wrap an object under construction.
static const Expr *unwrap(const Expr *expr) {
  expr = expr->IgnoreParens();
  if (const auto *given = dyn_cast<CXXDefaultInitExpr>(expr))
    return unwrap(given->getExpr());
  if (const auto *given = dyn_cast<CXXDefaultArgExpr>(expr))
    return unwrap(given->getExpr());
  if (const auto *list = dyn_cast<InitListExpr>(expr); list && list->isTransparent())
    return unwrap(list->getInit(0));
  const auto *conversion = dyn_cast<CastExpr>(expr);
  if (isa<FullExpr, CXXBindTemporaryExpr>(expr) ||
      (conversion && expr->isPRValue() &&
       llvm::is_contained({CK_NoOp, CK_ConstructorConversion, CK_UserDefinedConversion},
                          conversion->getCastKind())))
    return unwrap(cast<Expr>(*expr->child_begin()));
  return expr;
}

Id BodyBuilder::initialise(Id destination, const Expr *expr, QualType type) {
  const Scalar scalar = tables.scalar(type);
  const Expr *inner = unwrap(expr);
  if (inner->getType().isNull() || inner->isTypeDependent())
    return add({.op = Op::Unknown}, {destination, unknown(*inner)});
  const auto *list = dyn_cast<InitListExpr>(inner);
  if (scalar.kind != Scalar::None) {
    if (list)
      inner = list->getNumInits() ? list->getInit(0) : nullptr;
    return store(destination, inner ? expression(inner) : constant(0), scalar);
  }
  if (list && !list->isStringLiteralInit())
    return initialiseList(destination, type, list->inits(), list->getInitializedFieldInUnion());
  if (list)
    inner = list->getInit(0);
  if (const auto *listed = dyn_cast<CXXParenListInitExpr>(inner))
    return initialiseList(destination, type, listed->getInitExprs(), nullptr);
  if (const auto *lambda = dyn_cast<LambdaExpr>(inner))
    return initialiseList(
        destination, type,
        {const_cast<Expr **>(lambda->capture_init_begin()), lambda->capture_size()}, nullptr);
  if (const auto *construction = dyn_cast<CXXConstructExpr>(inner))
    return construct(destination, *construction);
  if (const auto *elements = dyn_cast<ArrayInitLoopExpr>(inner))
    inner = elements->getCommonExpr()->getSourceExpr();
  if (isa<ImplicitValueInitExpr>(inner))
    return zero(destination, type);
  if (const auto *invocation = dyn_cast<CallExpr>(inner);
      invocation && inner->isPRValue() && returnsAggregate(type))
    return call(*invocation, destination);
  return copy(destination, expression(inner), type, inner->getBeginLoc());
}

} // namespace cuconst
