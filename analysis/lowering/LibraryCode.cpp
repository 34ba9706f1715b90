// The operations that the models of the library are written in.
#include "analysis/lowering/Library.h"

using namespace clang;

namespace cuconst::lowering {

Expr *LibraryCode::standIn(NodeId node, QualType type, ExprValueKind kind) {
  Expr *made = synthesis.standIn(type, kind, location);
  names.standIns[made] = node;
  return made;
}

NodeId LibraryCode::giveUp(ArrayRef<Expr *> involved, NodeId written) {
  std::vector<NodeId> operands{written};
  for (const Expr *each : involved) {
    operands.push_back(expression(each));
    mentionFunctors(body, each->getType(), operands);
  }
  return emit.unknown({}, operands);
}

NodeId LibraryCode::construct(NodeId address, QualType type, ArrayRef<Expr *> arguments) {
  const bool isBinding = type->isReferenceType() && arguments.size() == 1;
  const Expr *made = isBinding ? synthesis.convert(arguments[0], type)
                               : synthesis.construct(type, arguments, location);
  if (!made)
    return giveUp(arguments, address);
  return scopes.fullExpression([&] { return initialise(body, address, *made, type); });
}

NodeId LibraryCode::assign(Expr *target, Expr *value) {
  const Expr *made = synthesis.assign(target, value);
  return made ? scopes.fullExpression([&] { return expression(made); }) : giveUp({target, value});
}

NodeId LibraryCode::invoke(Expr *callable, ArrayRef<Expr *> arguments, NodeId resultAddress,
                           QualType result) {
  const bool keepsResult = resultAddress && !result->isVoidType();
  Expr *made = synthesis.invoke(callable, arguments);
  if (made && keepsResult)
    made = synthesis.convert(made, result);
  if (!made)
    return giveUp(llvm::to_vector(llvm::concat<Expr *const>(ArrayRef(callable), arguments)),
                  resultAddress);
  return scopes.fullExpression([&] {
    return keepsResult ? initialise(body, resultAddress, *made, result) : expression(made);
  });
}

NodeId LibraryCode::move(NodeId to, NodeId from, QualType type) {
  return emit.sequence({emit.copy(to, from, type), emit.zero(from, type)});
}

NodeId LibraryCode::addressOfThunk(StringRef name, size_t parameters, Thunk thunk) {
  Function head{.name = name.str(),
                .place = places.at(location),
                .isInline = true,
                .parameterCount = static_cast<uint32_t>(parameters)};
  return emit.addressOf(
      declarations.generate(
          std::move(head),
          [parameters, thunk = std::move(thunk), location = location](Body &inner) {
            llvm::SmallVector<NodeId> values;
            while (values.size() < parameters)
              values.push_back(
                  inner.emit.load(inner.emit.temporary(inner.tables.context.VoidPtrTy)));
            LibraryCode code(inner, location);
            return thunk(code, values);
          }),
      location);
}

NodeId LibraryCode::callThunk(NodeId pointer, ArrayRef<NodeId> arguments) {
  std::vector<NodeId> operands{pointer};
  for (const NodeId each : arguments)
    operands.push_back(emit.argument(each, context.VoidPtrTy, Passing::Writable));
  return emit.add({.op = Op::Call, .place = places.at(location)}, operands);
}

bool LibraryModel::takesOwnType() const {
  return given() == 1 && context.hasSameUnqualifiedType(call.arguments[0]->getType(), call.type);
}

NodeId LibraryModel::self() {
  if (!object)
    object = call.object ? steps.keep(expression(call.object)) : call.destination;
  return object;
}

Expr *LibraryModel::hold(size_t position) {
  const Expr &argument = *call.arguments[position];
  const bool isObject =
      argument.isPRValue() && types.scalar(argument.getType()).kind == Scalar::None;
  return standIn(steps.keep(expression(&argument), resultOf(body, argument)), argument.getType(),
                 isObject ? VK_XValue : argument.getValueKind());
}

llvm::SmallVector<Expr *> LibraryModel::holdFrom(size_t position) {
  llvm::SmallVector<Expr *> held;
  for (; position < given(); ++position)
    held.push_back(hold(position));
  return held;
}

NodeId LibraryModel::swapWith(NodeId other) {
  const NodeId spare = emit.temporary(call.type);
  const NodeId own = self();
  return done(emit.sequence({emit.copy(spare, own, call.type), emit.copy(own, other, call.type),
                             emit.copy(other, spare, call.type)}));
}

QualType LibraryModel::resultType() const {
  if (!call.givesReference)
    return call.result;
  const QualType declared = call.callee->getReturnType();
  return declared->isReferenceType() ? declared : context.getLValueReferenceType(call.result);
}

NodeId LibraryModel::resultAddress() {
  if (!result)
    result = call.destination
                 ? call.destination
                 : emit.temporary(resultType()->isVoidType() ? context.LongTy : resultType());
  return result;
}

NodeId LibraryModel::doneWithResult() {
  const Scalar type = types.scalar(resultType());
  return done(type.kind ? emit.load(resultAddress(), type) : resultAddress());
}

NodeId LibraryModel::done(NodeId last) {
  steps.add(last);
  const NodeId all = steps.then();
  return all ? all : emit.constant(0);
}

} // namespace cuconst::lowering
