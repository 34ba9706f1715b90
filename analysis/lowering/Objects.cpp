// Lowers the ways in which an object gets its first value.
#include "analysis/lowering/Body.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

/// A longer list of constants is a table of data, whose values we do not follow.
constexpr size_t MaxListedItems = 32;

/// Looks through the nodes that only wrap an object under construction.
const Expr &unwrap(const Expr &wrapped) {
  const Expr *expr = wrapped.IgnoreParens();
  if (const auto *given = dyn_cast<CXXDefaultInitExpr>(expr))
    return unwrap(*given->getExpr());
  if (const auto *given = dyn_cast<CXXDefaultArgExpr>(expr))
    return unwrap(*given->getExpr());
  if (const auto *list = dyn_cast<InitListExpr>(expr);
      list && !isOpen(*list) && list->isSemanticForm() &&
      (list->isTransparent() || list->isStringLiteralInit()))
    return unwrap(*list->getInit(0));
  const auto *conversion = dyn_cast<CastExpr>(expr);
  const bool keepsObject =
      conversion && expr->isPRValue() &&
      llvm::is_contained({CK_NoOp, CK_ConstructorConversion, CK_UserDefinedConversion},
                         conversion->getCastKind());
  return isa<ConstantExpr, CXXBindTemporaryExpr>(expr) || keepsObject
             ? unwrap(*cast<Expr>(*expr->child_begin()))
             : *expr;
}

class Initialisation : Part {
public:
  Initialisation(Body &body, NodeId destination, QualType type)
      : Part(body), destination(destination), type(type) {}

  NodeId from(const Expr &given) {
    const Expr &expr = unwrap(given);
    if (const auto *whole = dyn_cast<ExprWithCleanups>(&expr))
      return scopes.fullExpression([&] { return from(*whole->getSubExpr()); });
    const Scalar scalar = types.scalar(type);
    const bool isUnconverted = scalar.kind && !type->isReferenceType() && expr.isGLValue();
    if (isOpen(expr) || isOpen(type) || isUnconverted)
      return fromOpen(expr, scalar);
    const auto *list = dyn_cast<InitListExpr>(&expr);
    if (scalar.kind) {
      const Expr *value = !list ? &expr : list->getNumInits() ? list->getInit(0) : nullptr;
      return emit.store(destination, value ? expression(value) : emit.constant(0), scalar);
    }
    if (list)
      return fromList(list->inits(), list->getInitializedFieldInUnion(), list->getArrayFiller());
    if (const auto *listed = dyn_cast<CXXParenListInitExpr>(&expr))
      return fromList(listed->getInitExprs(), listed->getInitializedFieldInUnion(),
                      listed->getArrayFiller());
    if (const auto *lambda = dyn_cast<LambdaExpr>(&expr))
      return fromList({lambda->capture_init_begin(), lambda->capture_size()});
    if (const auto *construction = dyn_cast<CXXConstructExpr>(&expr))
      return construct(*construction);
    if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(&expr))
      return inherit(*inherited);
    if (const auto *elements = dyn_cast<ArrayInitLoopExpr>(&expr))
      return copyElements(*elements);
    if (const auto *items = dyn_cast<CXXStdInitializerListExpr>(&expr))
      return pointAt(*items->getSubExpr());
    if (isa<ImplicitValueInitExpr>(expr))
      return emit.zero(destination, type);
    if (isa<CXXThrowExpr>(expr))
      return expression(&expr);
    if (const auto *choice = dyn_cast<ConditionalOperator>(&expr); choice && expr.isPRValue()) {
      const NodeId ifTrue = from(*choice->getTrueExpr());
      return lowerBranch(body, *choice->getCond(), ifTrue, from(*choice->getFalseExpr()));
    }
    if (const auto *call = dyn_cast<CallExpr>(&expr);
        call && expr.isPRValue() && returnsAggregate(type))
      return lowerCall(body, *call, destination);
    return emit.copy(destination, expression(&expr), type, expr.getBeginLoc());
  }

  NodeId fromList(ArrayRef<const Expr *> items, const FieldDecl *unionMember = nullptr,
                  const Expr *filler = nullptr) {
    if (isTable(items))
      return emit.fill(destination,
                       emit.add({.op = Op::Mix, .value = places.at(items[0]->getBeginLoc()).index}),
                       type);
    Steps steps(emit);
    steps.add(emit.zero(destination, type));
    const auto addPart = [&](std::optional<int64_t> offset, QualType partType) {
      const Expr *item = items.empty() ? nullptr : items.consume_front();
      if (!item || isa<ImplicitValueInitExpr, NoInitExpr>(item))
        return;
      const llvm::SaveAndRestore object(names.self,
                                        isa<CXXDefaultInitExpr>(item) ? destination : names.self);
      steps.add(offset ? initialise(body, emit.field(destination, *offset), *item, partType)
                       : emit.unknown({}, {destination, expression(item)}));
    };
    const RecordDecl *record = type->getAsRecordDecl();
    if (const ArrayType *array = context.getAsArrayType(type)) {
      const int64_t stride = types.sizeOf(array->getElementType());
      const size_t listed = items.size();
      for (int64_t offset = 0; !items.empty(); offset += stride)
        addPart(stride < 0 ? std::nullopt : std::optional(offset), array->getElementType());
      steps.add(fillRest(listed, filler));
    } else if (unionMember) {
      addPart(0, unionMember->getType());
    } else if (record) {
      if (const CXXRecordDecl *derived = classOf(type))
        for (const CXXBaseSpecifier &base : derived->bases())
          addPart(types.offsetOf(base.getType()->getAsCXXRecordDecl(), derived), base.getType());
      for (const FieldDecl *member : record->fields())
        if (!member->isUnnamedBitField())
          addPart(types.offsetOf(*member), member->getType());
    }
    while (!items.empty())
      addPart(std::nullopt, {});
    return steps.then();
  }

  /// Makes each of `count` elements at the destination with the same constructor.
  NodeId constructEach(const CXXConstructExpr &expr, NodeId count) {
    const QualType element = context.getBaseElementType(expr.getType());
    if (expr.getConstructor()->isTrivial())
      return None;
    return emit.repeat(count, [&](NodeId position) {
      return scopes.fullExpression([&] {
        return Initialisation(body, emit.index(destination, position, element), element)
            .construct(expr);
      });
    });
  }

private:
  NodeId fromOpen(const Expr &expr, Scalar scalar) {
    const bool isWord = scalar.kind || (isOpen(type) && (type.isNull() || !type->isArrayType()));
    const NodeId value = lowerOpen(body, expr);
    if (isWord)
      return emit.store(destination, value, scalar.kind ? scalar : Int64);
    // Any of its constructors may be the one that was meant.
    std::vector<NodeId> operands{destination, value};
    if (const CXXRecordDecl *record = classOf(type); record && !isSystem(*record))
      for (const CXXConstructorDecl *constructor : llvm::to_vector(record->ctors()))
        if (constructor->isUserProvided())
          operands.push_back(emit.addressOf(declarations.function(*constructor)));
    if (operands.size() == 2 || !expr.containsErrors())
      return emit.unknown({}, {destination, value});
    const ParseFault &cause =
        body.tables.faults.cause(body.tables.faults.positionOf(expr.getBeginLoc()));
    return emit.add({.op = Op::Recovery,
                     .place = places.at(cause.location),
                     .ref = places.string(cause.message)},
                    operands);
  }

  bool isTable(ArrayRef<const Expr *> items) {
    const bool isLarge = type->isArrayType() &&
                         types.sizeOf(type) > static_cast<int64_t>(MaxListedItems) * Int64.bytes();
    const auto isNumber = [&](const Expr *item) {
      return item && !item->isValueDependent() && item->isEvaluatable(context);
    };
    return !items.empty() && (isLarge || items.size() > MaxListedItems) &&
           !types.holdsPointers(type) && llvm::all_of(items, isNumber);
  }

  /// Zero is there already.
  static bool isAllZero(const Expr *item) {
    if (const auto *list = dyn_cast_or_null<InitListExpr>(item))
      return llvm::all_of(list->inits(), isAllZero) && isAllZero(list->getArrayFiller());
    const auto *construction = dyn_cast_or_null<CXXConstructExpr>(item);
    return !item || isa<ImplicitValueInitExpr>(item) ||
           (construction && construction->getConstructor()->isTrivial() &&
            !construction->getNumArgs());
  }

  NodeId fillRest(size_t listed, const Expr *filler) {
    const ConstantArrayType *array = context.getAsConstantArrayType(type);
    if (!array || isAllZero(filler))
      return None;
    const QualType element = array->getElementType();
    const NodeId rest =
        emit.index(destination, emit.constant(static_cast<int64_t>(listed)), element);
    return emit.repeat(
        emit.constant(static_cast<int64_t>(array->getZExtSize() - listed)), [&](NodeId position) {
          return initialise(body, emit.index(rest, position, element), *filler, element);
        });
  }

  NodeId copyElements(const ArrayInitLoopExpr &expr) {
    const Expr *source = expr.getCommonExpr()->getSourceExpr();
    if (type.isTriviallyCopyableType(context))
      return emit.copy(destination, expression(source), type, source->getBeginLoc());
    Steps steps(emit);
    const NodeId first = steps.keep(expression(source));
    names.standIns[expr.getCommonExpr()] = first;
    const QualType element = context.getAsArrayType(type)->getElementType();
    return steps.then(
        emit.repeat(emit.constant(expr.getArraySize().getSExtValue()), [&](NodeId position) {
          const llvm::SaveAndRestore outer(names.arrayIndex, position);
          return initialise(body, emit.index(destination, position, element), *expr.getSubExpr(),
                            element);
        }));
  }

  /// A std::initializer_list is laid out as a container.
  NodeId pointAt(const Expr &items) {
    const ConstantArrayType *array = context.getAsConstantArrayType(items.getType());
    const NodeId count =
        array ? emit.constant(static_cast<int64_t>(array->getZExtSize())) : emit.unknown(Int64);
    return emit.sequence({emit.store(destination, expression(&items)),
                          emit.store(emit.field(destination, Address.bytes()), count, Int64)});
  }

  std::vector<NodeId> startCall(const CXXConstructorDecl &constructor) {
    return {emit.callee(declarations.function(constructor)),
            emit.argument(destination, type, Passing::Writable)};
  }

  NodeId inherit(const CXXInheritedCtorInitExpr &expr) {
    std::vector<NodeId> operands = startCall(*expr.getConstructor());
    forwardParameters(body, operands);
    return emit.add({.op = Op::Call, .place = places.at(expr.getBeginLoc())}, operands);
  }

  NodeId construct(const CXXConstructExpr &expr) {
    const CXXConstructorDecl &constructor = *expr.getConstructor();
    if (const auto *source =
            expr.isElidable() ? dyn_cast<MaterializeTemporaryExpr>(expr.getArg(0)) : nullptr;
        source && context.hasSameUnqualifiedType(source->getType(), type))
      return from(*source->getSubExpr());
    if (expr.getNumArgs() == 1 && constructor.isTrivial())
      return emit.copy(destination, expression(expr.getArg(0)), type,
                       expr.getArg(0)->getBeginLoc());
    const NodeId cleared = expr.requiresZeroInitialization() ? emit.zero(destination, type) : None;
    if (constructor.isTrivial())
      return cleared;
    if (const ConstantArrayType *array = context.getAsConstantArrayType(type))
      return emit.sequence(
          {cleared, constructEach(expr, emit.constant(static_cast<int64_t>(
                                            context.getConstantArrayElementCount(array))))});
    if (type->isArrayType())
      return emit.unknown({}, destination);
    const bool isOfLibrary = isSystem(constructor);
    if (const NodeId modelled =
            isOfLibrary ? modelConstruction(body, expr, type, destination) : None)
      return modelled;
    std::vector<NodeId> operands = startCall(constructor);
    for (const Expr *each : expr.arguments())
      operands.push_back(lowerArgument(body, *each));
    if (isOfLibrary) {
      for (const Expr *each : expr.arguments())
        mentionFunctors(body, each->getType(), operands);
    }
    const CXXRecordDecl &record = *constructor.getParent();
    const bool placesVirtualBases = !isOfLibrary && hasLayout(&record) && record.getNumVBases() &&
                                    expr.getConstructionKind() == CXXConstructionKind::Complete;
    return emit.sequence(
        {cleared,
         placesVirtualBases
             ? emit.add({.op = Op::Become, .ref = declarations.dynamicClass(record)}, destination)
             : None,
         emit.add({.op = Op::Call, .place = places.at(expr.getBeginLoc())}, operands)});
  }

  NodeId destination;
  QualType type;
};

} // namespace

NodeId initialise(Body &body, NodeId destination, const Expr &expr, QualType type) {
  return Initialisation(body, destination, type).from(expr);
}

NodeId initialiseList(Body &body, NodeId destination, QualType type, ArrayRef<const Expr *> items) {
  return Initialisation(body, destination, type).fromList(items);
}

NodeId materialise(Body &body, const Expr &expr) {
  Emitter &emit = body.emit;
  const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&expr);
  const StorageDuration lifetime = temporary ? temporary->getStorageDuration() : SD_FullExpression;
  const QualType type = expr.getType();
  Steps steps(emit);
  const bool isStatic = lifetime == SD_Static || lifetime == SD_Thread;
  const NodeId address =
      isStatic ? steps.keep(emit.allocate(type, emit.constant(1), Start::Zero, expr.getBeginLoc()))
               : emit.temporary(type);
  steps.add(initialise(body, address, temporary ? *temporary->getSubExpr() : expr, type));
  if (lifetime == SD_Automatic)
    body.scopes.defer(destroy(body, address, type));
  else if (!isStatic)
    steps.add(body.scopes.deferForExpression(destroy(body, address, type)));
  return steps.then(address);
}

NodeId lowerNew(Body &body, const CXXNewExpr &expr) {
  Emitter &emit = body.emit;
  const FunctionDecl *allocator = expr.getOperatorNew();
  const QualType type = expr.getAllocatedType();
  const Expr *first = expr.getInitializer();
  const auto *construction = dyn_cast_or_null<CXXConstructExpr>(first);
  Steps steps(emit);
  NodeId count = emit.constant(1);
  if (const Expr *size = expr.getArraySize().value_or(nullptr))
    count = steps.keep(lowerOpen(body, *size), Int64);

  NodeId memory;
  const bool isPlain = allocator && allocator->isReplaceableGlobalAllocationFunction() &&
                       !allocator->hasBody() && body.function.side == Side::Host;
  if (isPlain) {
    const bool isZero = first && (!construction || construction->requiresZeroInitialization());
    const Start start = isZero ? Start::Zero : Start::Uninitialised;
    memory = expr.isArray() ? allocateArray(body, type, count, start, expr.getBeginLoc())
                            : emit.allocate(type, count, start, expr.getBeginLoc());
  } else if (allocator && allocator->isReservedGlobalPlacementOperator()) {
    memory = lowerExpression(body, expr.getPlacementArg(0));
  } else {
    // Another allocator may well hand out managed memory.
    std::vector<NodeId> operands;
    for (const Expr *each : expr.placement_arguments())
      operands.push_back(lowerExpression(body, each));
    memory = emit.unknown(Address, operands);
  }
  const NodeId object = steps.keep(memory);
  if (construction && expr.isArray())
    steps.add(Initialisation(body, object, type).constructEach(*construction, count));
  else if (first && !(expr.isArray() && isa<ImplicitValueInitExpr>(first)))
    steps.add(initialise(body, object, *first, expr.isArray() ? first->getType() : type));
  return steps.then(object);
}

} // namespace cuconst::lowering
