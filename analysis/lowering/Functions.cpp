// Lowers what surrounds a function's statements: parameters, captures, bases and members.
#include "analysis/lowering/Body.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cuconst::lowering {

/// The caller makes and destroys such an argument, and the callee works on that very object.
static bool isPassedByAddress(const Function &function, QualType type) {
  const CXXRecordDecl *record = classOf(type);
  return record && !record->canPassInRegisters() && function.side != Side::Kernel;
}

void declareParameters(Body &body, const FunctionDecl &declaration) {
  for (uint32_t hidden = 0; hidden < body.function.hiddenParameters(); ++hidden)
    body.emit.temporary(body.tables.context.VoidPtrTy);
  for (const ParmVarDecl *parameter : declaration.parameters())
    declareLocal(body, *parameter, isPassedByAddress(body.function, parameter->getType()));
  body.function.parameterCount = body.function.hiddenParameters() + declaration.getNumParams();
}

void forwardParameters(Body &body, std::vector<NodeId> &operands) {
  for (const auto &[position, parameter] : llvm::enumerate(body.definition->parameters())) {
    const LocalId id = Function::parameter(body.function.hiddenParameters() + position);
    Local &local = body.function.locals[id];
    local.isUsed = true;
    const Scalar scalar = body.tables.types.scalar(parameter->getType());
    const NodeId slot = body.emit.local(id);
    const NodeId value = local.passing == Passing::Aggregate
                             ? slot
                             : body.emit.load(slot, scalar.kind ? scalar : Address);
    operands.push_back(body.emit.argument(value, parameter->getType(), local.passing));
  }
}

namespace {

class FunctionLowering : Part {
public:
  FunctionLowering(Body &body, const FunctionDecl &definition)
      : Part(body), definition(definition) {
    if (const auto *method = dyn_cast<CXXMethodDecl>(&definition))
      owner = method->getParent();
  }

  NodeId lower() {
    body.definition = &definition;
    if (!definition.isImplicit())
      body.lost = body.tables.faults.recoveryFor(definition.getSourceRange());
    declareParameters(body, definition);
    if (isLambdaCallOperator(&definition))
      bindCaptures();
    if (owner && cast<CXXMethodDecl>(definition).isLambdaStaticInvoker())
      return invokeLambda();
    if (hasLayout(owner) && owner->getNumVBases() && body.function.kind != Function::Ordinary)
      isComplete = steps.keep(
          emit.add({.op = Op::IsComplete, .type = Bool, .ref = places.string(keyOf(*owner))},
                   emit.self()),
          Bool);
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&definition))
      constructParts(*constructor);
    const bool isDestructor = body.function.kind == Function::Destructor && hasLayout(owner);
    if (isDestructor)
      steps.add(become());
    scopes.returning = scopes.newExit();
    const NodeId statements = lowerBlock(body, definition.getBody());
    steps.add(emit.scope(scopes.returning.label, statements));
    if (isDestructor)
      destroyParts();
    return steps.then();
  }

private:
  void bindCaptures() {
    llvm::DenseMap<const ValueDecl *, FieldDecl *> captures;
    FieldDecl *capturedThis = nullptr;
    owner->getCaptureFields(captures, capturedThis);
    const auto addressOf = [&](const FieldDecl &field, bool isIndirect) {
      const std::optional<int64_t> offset = types.offsetOf(field);
      const NodeId held = offset ? emit.field(emit.self(), *offset) : emit.unknown(Address);
      return isIndirect ? emit.load(held, Address, field.getLocation()) : held;
    };
    for (const LambdaCapture &capture : owner->captures())
      if (const FieldDecl *field =
              capture.capturesVariable() ? captures.lookup(capture.getCapturedVar()) : nullptr) {
        const ValueDecl *captured = capture.getCapturedVar();
        names.locals[captured->getDeclName()] = names.addresses[captured] =
            addressOf(*field, field->getType()->isReferenceType());
      }
    if (capturedThis)
      names.self = addressOf(*capturedThis, capturedThis->getType()->isPointerType());
  }

  /// A lambda without captures converts to a pointer to this function, to which Clang gives no
  /// code.
  NodeId invokeLambda() {
    const FunctionDecl *target = owner->getLambdaCallOperator();
    if (const TemplateArgumentList *arguments = definition.getTemplateSpecializationArgs()) {
      void *position = nullptr;
      target = target->getDescribedFunctionTemplate()->findSpecialization(arguments->asArray(),
                                                                          position);
    }
    if (!target)
      return None;
    std::vector<NodeId> operands{emit.callee(declarations.function(*target))};
    const QualType result = definition.getReturnType();
    if (body.function.hasResultAddress)
      operands.push_back(
          emit.argument(emit.load(emit.local(Function::parameter(0))), result, Passing::Writable));
    if (!cast<CXXMethodDecl>(target)->isStatic())
      operands.push_back(
          emit.argument(emit.word(), context.getCanonicalTagType(owner), Passing::ReadOnly));
    forwardParameters(body, operands);
    const Scalar type = types.scalar(result);
    const NodeId call =
        emit.add({.op = Op::Call, .type = type, .place = body.function.place}, operands);
    return type.kind ? emit.store(emit.local(Function::Result), call, type) : call;
  }

  /// A base with virtual bases leaves the record to the complete object, which alone knows where
  /// those are.
  NodeId become() {
    if (!hasLayout(owner) || !owner->isDynamicClass())
      return None;
    const NodeId change =
        emit.add({.op = Op::Become, .ref = declarations.dynamicClass(*owner)}, emit.self());
    return isComplete ? emit.branch(isComplete, change) : change;
  }

  NodeId virtualBase(const CXXRecordDecl &base) {
    return emit.field(emit.self(),
                      context.getASTRecordLayout(owner).getVBaseClassOffset(&base).getQuantity());
  }

  std::optional<int64_t> offsetOf(const CXXCtorInitializer &initialiser) {
    if (const FieldDecl *member = initialiser.getMember())
      return types.offsetOf(*member);
    if (initialiser.isIndirectMemberInitializer() && hasLayout(owner))
      return context.getFieldOffset(initialiser.getIndirectMember()) / 8;
    if (initialiser.isBaseInitializer())
      return types.offsetOf(initialiser.getBaseClass()->getAsCXXRecordDecl(), owner);
    return initialiser.isDelegatingInitializer() ? std::optional(0) : std::nullopt;
  }

  NodeId constructPart(const CXXCtorInitializer &initialiser) {
    const Expr &value = *initialiser.getInit();
    const FieldDecl *member = initialiser.getAnyMember();
    const QualType type = member ? member->getType() : value.getType();
    if (const CXXRecordDecl *base = classOf(type);
        base && isComplete && initialiser.isBaseInitializer() && initialiser.isBaseVirtual())
      return emit.branch(
          isComplete, emit.sequence({initialise(body, virtualBase(*base), value, type), become()}));
    const std::optional<int64_t> offset = offsetOf(initialiser);
    if (!offset)
      return emit.unknown({}, {emit.self(), expression(&value)});
    return initialise(body, emit.field(emit.self(), *offset), value, type);
  }

  void constructParts(const CXXConstructorDecl &constructor) {
    for (const CXXCtorInitializer *initialiser : constructor.inits())
      if (!initialiser->isAnyMemberInitializer())
        steps.add(constructPart(*initialiser));
    steps.add(become());
    for (const CXXCtorInitializer *initialiser : constructor.inits())
      if (initialiser->isAnyMemberInitializer())
        steps.add(constructPart(*initialiser));
  }

  void destroyParts() {
    if (owner->isUnion())
      return;
    const auto members = llvm::to_vector(owner->fields());
    for (const FieldDecl *member : llvm::reverse(members))
      if (const std::optional<int64_t> offset = types.offsetOf(*member);
          offset && !member->isAnonymousStructOrUnion())
        steps.add(destroy(body, emit.field(emit.self(), *offset), member->getType()));
    for (const CXXBaseSpecifier &base : llvm::reverse(owner->bases()))
      if (const std::optional<int64_t> offset = types.offsetOf(classOf(base.getType()), owner))
        steps.add(destroy(body, emit.field(emit.self(), *offset), base.getType()));
    for (const CXXBaseSpecifier &base : llvm::reverse(owner->vbases()))
      if (const CXXRecordDecl *record = classOf(base.getType()))
        steps.add(emit.branch(isComplete, destroy(body, virtualBase(*record), base.getType())));
  }

  const FunctionDecl &definition;
  const CXXRecordDecl *owner = nullptr;
  Steps steps{emit};
  /// Only in the constructors and destructor of a class with virtual bases.
  NodeId isComplete;
};

} // namespace

NodeId lowerFunction(Body &body, const FunctionDecl &definition) {
  return FunctionLowering(body, definition).lower();
}

NodeId lowerInitialiser(Body &body, const VarDecl &variable) {
  // To get its first value is no use of the variable.
  const NodeId destination =
      body.emit.add({.op = Op::Global, .ref = body.tables.declarations.variable(variable)});
  if (!variable.getInit())
    return body.emit.unknown({}, destination);
  return initialise(body, destination, *variable.getInit(), variable.getType());
}

} // namespace cuconst::lowering
