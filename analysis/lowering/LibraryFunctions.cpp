// Models of the small free functions of the standard library.
#include "analysis/lowering/Library.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

class FreeFunction : public LibraryModel {
public:
  using LibraryModel::LibraryModel;

  NodeId lower() {
    if (!given())
      return None;
    const Expr &first = *call.arguments[0];
    switch (call.kind) {
    case Standard::Same:
      return given() == 1 ? expression(&first) : None;
    case Standard::SamePointer:
      return first.getType()->isPointerType() ? value(0) : None;
    case Standard::Expect:
      return value(0);
    case Standard::Min:
    case Standard::Max:
      return given() == 2 ? extreme() : None;
    case Standard::Swap:
      return given() == 2 && !first.getType()->isArrayType() ? swap(first.getType()) : None;
    case Standard::Exchange:
      return exchange();
    case Standard::ForEach:
      return given() == 3 ? forEach(first.getType()) : None;
    default:
      return measureArray(first);
    }
  }

private:
  NodeId measureArray(const Expr &array) {
    const ConstantArrayType *type = context.getAsConstantArrayType(array.getType());
    if (!type)
      return None;
    const auto extent = static_cast<int64_t>(type->getZExtSize());
    if (call.kind == Standard::Size)
      return emit.constant(extent, Meaning::Elements);
    return emit.index(expression(&array), emit.constant(call.kind == Standard::End ? extent : 0),
                      type->getElementType());
  }

  NodeId extreme() {
    const Scalar type = types.scalar(call.result);
    if (!type.isInteger())
      return None;
    const NodeId a = value(0);
    const NodeId chosen =
        emit.binary(call.kind == Standard::Min ? Operator::Min : Operator::Max, type, a, value(1));
    return call.givesReference ? emit.store(emit.temporary(call.result), chosen, type) : chosen;
  }

  NodeId swap(QualType type) {
    const NodeId a = addressOf(0);
    const NodeId b = addressOf(1);
    const NodeId spare = emit.temporary(type);
    steps.add(construct(spare, type, xvalue(a, type)));
    steps.add(assign(lvalue(a, type), xvalue(b, type)));
    steps.add(assign(lvalue(b, type), xvalue(spare, type)));
    return done(destroy(body, spare, type));
  }

  NodeId exchange() {
    const auto held = holdFrom(0);
    steps.add(construct(resultAddress(), call.result, xvalue(expression(held[0]), call.result)));
    steps.add(assign(held[0], held[1]));
    return doneWithResult();
  }

  NodeId forEach(QualType iterator) {
    const bool isWrapped = kindOf(0) == Standard::Iterator;
    const QualType element = (isWrapped ? typeArguments(iterator)[0] : iterator)->getPointeeType();
    if (element.isNull() || types.sizeOf(element) <= 0)
      return None;
    const auto pointer = [&](size_t position) {
      return steps.keep(isWrapped ? emit.load(value(position)) : value(position));
    };
    const NodeId first = pointer(0);
    const NodeId bytes = emit.binary(Operator::Subtract, Int64, pointer(1), first);
    Expr *action = hold(2);
    if (action->isXValue())
      action = lvalue(expression(action), action->getType());
    steps.add(emit.repeat(
        emit.binary(Operator::Divide, Int64, bytes, emit.constant(types.sizeOf(element))),
        [&](NodeId position) {
          return invoke(action, lvalue(emit.index(first, position, element), element));
        }));
    steps.add(
        construct(resultAddress(), call.result,
                  action->isLValue() ? xvalue(expression(action), action->getType()) : action));
    return doneWithResult();
  }
};

} // namespace

NodeId modelFreeFunction(Body &body, const LibraryCall &call) {
  return FreeFunction(body, call).lower();
}

} // namespace cuconst::lowering
