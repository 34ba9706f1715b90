// Lowers the declarations of parameters and locals.
#include "analysis/lowering/Body.h"

using namespace clang;

namespace cuconst::lowering {

NodeId declareLocal(Body &body, const VarDecl &variable, bool isByAddress) {
  Tables &tables = body.tables;
  const QualType type = variable.getType();
  // What we cannot tell the size of is passed as one word, and so is a pointer to a member.
  const bool isUnknown = isOpen(type) || variable.isInvalidDecl();
  const bool isWord = isByAddress || isUnknown || type->isMemberPointerType();
  const bool isPointer = isByAddress || type->isPointerType();
  const bool hasSize = !isUnknown || isPointer || type->isReferenceType();
  const bool isAggregate = !isWord && tables.types.scalar(type).kind == Scalar::None;
  const QualType word = isPointer ? tables.context.VoidPtrTy : tables.context.LongTy;
  const NodeId slot = body.emit.declare(
      {.name = tables.places.string(variable.getIdentifier() ? variable.getName() : ""),
       .type = !hasSize || (type->isArrayType() && isWord) ? None
                                                           : tables.types.of(isWord ? word : type),
       .place = isSystem(variable) ? None : tables.places.at(variable.getLocation()),
       .passing = isAggregate ? Passing::Aggregate : Passing::Writable,
       .isUsed = variable.isReferenced() || variable.isUsed(false) || tables.faults.any()});
  body.names.locals[variable.getDeclName()] = body.names.addresses[&variable] =
      isByAddress || type->isReferenceType() ? body.emit.load(slot) : slot;
  if (variable.isInvalidDecl())
    body.names.invalid[variable.getDeclName()] = slot;
  return slot;
}

static NodeId lowerStatic(Body &body, const VarDecl &variable) {
  Emitter &emit = body.emit;
  body.names.statics[variable.getDeclName()] = &variable;
  if (!isInitialisedInPlace(variable))
    return None;
  const NodeId isSet = emit.global(body.tables.declarations.guardOf(variable));
  const NodeId address =
      emit.global(body.tables.declarations.variable(variable), variable.getLocation());
  const NodeId first = initialise(body, address, *variable.getInit(), variable.getType());
  return emit.branch(emit.load(isSet, Bool), None,
                     emit.sequence({first, emit.store(isSet, emit.constant(1), Bool)}));
}

/// A local that every `return` in its scope names is made in the result's place, as compilers do.
static NodeId lowerResult(Body &body, const VarDecl &variable) {
  Emitter &emit = body.emit;
  const NodeId address = emit.load(emit.local(Function::parameter(0)));
  body.names.locals[variable.getDeclName()] = body.names.addresses[&variable] = address;
  const NodeId isReturned = body.names.isReturned[&variable] = emit.word();
  const NodeId made = initialise(body, address, *variable.getInit(), variable.getType());
  if (const NodeId cleanup = destroy(body, address, variable.getType()))
    body.scopes.defer(emit.branch(emit.load(isReturned, Bool), None, cleanup));
  return emit.sequence({emit.store(isReturned, emit.constant(0), Bool), made});
}

NodeId lowerDeclaration(Body &body, const VarDecl &variable) {
  if (!variable.hasLocalStorage())
    return lowerStatic(body, variable);
  const QualType type = variable.getType();
  const CXXRecordDecl *record = variable.isInvalidDecl() ? nullptr : classOf(type);
  const Expr *first = variable.getInit();
  if (variable.isNRVOVariable() && body.function.hasResultAddress && first && record &&
      !record->canPassInRegisters())
    return lowerResult(body, variable);

  Steps steps(body.emit);
  const NodeId address = declareLocal(body, variable);
  if (first)
    steps.add(initialise(body, address, *first, variable.isInvalidDecl() ? QualType() : type));
  else if (hasUnparsedInitialiser(body.tables, variable) || variable.isInvalidDecl() ||
           isOpen(type))
    steps.add(body.emit.unknown({}, address));
  if (!variable.isInvalidDecl())
    body.scopes.defer(destroy(body, address, type));
  if (const auto *decomposition = dyn_cast<DecompositionDecl>(&variable))
    for (const BindingDecl *binding : decomposition->flat_bindings())
      if (const VarDecl *holder = binding->getHoldingVar())
        steps.add(lowerDeclaration(body, *holder));
  return steps.then();
}

} // namespace cuconst::lowering
