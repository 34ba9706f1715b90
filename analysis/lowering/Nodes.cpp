// Making nodes.
#include "analysis/machine/Number.h"
#include "analysis/lowering/BodyBuilder.h"

using namespace clang;

namespace cuconst {

BodyBuilder::BodyBuilder(ModuleBuilder &tables, Function &function)
    : tables(tables), context(tables.context), function(function) {
  function.nodes.resize(1);
  function.locals.assign(1, {.name = tables.string("result"), .type = tables.type(context.LongTy)});
}

Id BodyBuilder::add(Node node, llvm::ArrayRef<Id> operands) {
  node.first = function.operands.size();
  node.count = operands.size();
  llvm::append_range(function.operands, operands);
  function.nodes.push_back(node);
  return function.nodes.size() - 1;
}

Id BodyBuilder::sequence(llvm::ArrayRef<Id> steps) {
  const auto kept = llvm::to_vector(llvm::make_filter_range(steps, [](Id step) { return step; }));
  if (kept.size() > 1)
    return add({.op = Op::Sequence}, kept);
  return kept.empty() ? 0 : kept[0];
}

Id BodyBuilder::field(Id base, int64_t offset) {
  return add({.op = Op::Field, .value = offset}, base);
}

Id BodyBuilder::binary(Operator op, Scalar type, Id a, Id b) {
  return add({.op = Op::Binary, .detail = static_cast<uint8_t>(op), .type = type}, {a, b});
}

Id BodyBuilder::convert(Id value, Scalar from, Scalar to) {
  if (from == to)
    return value;
  if (Node folded = function.nodes[value]; folded.op == Op::Constant) {
    folded.value = cuconst::convert(Number::constant(folded.value), from, to).base;
    return add(folded);
  }
  return add({.op = Op::Convert, .detail = from.kind, .type = to, .value = from.bits}, value);
}

bool BodyBuilder::isPlainLocal(Id address) const {
  const Node &node = function.nodes[address];
  return node.op == Op::Local ||
         (node.op == Op::Field && isPlainLocal(function.operandsOf(node)[0]));
}

Id BodyBuilder::load(Id address, Scalar type, SourceLocation location) {
  const Id place = isPlainLocal(address) ? 0 : tables.place(location);
  return add({.op = Op::Load, .type = type, .place = place}, address);
}

Id BodyBuilder::store(Id address, Id value, Scalar type, SourceLocation location) {
  const Id place = isPlainLocal(address) ? 0 : tables.place(location);
  return add({.op = Op::Store, .type = type, .place = place}, {address, value});
}

Id BodyBuilder::copy(Id to, Id from, QualType type, SourceLocation location) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (record && record->hasDefinition() && record->isEmpty())
    return sequence({from, to});
  const Id place = isPlainLocal(to) && isPlainLocal(from) ? 0 : tables.place(location);
  return add({.op = Op::Copy, .place = place, .value = tables.sizeOf(type)}, {to, from});
}

Id BodyBuilder::index(Id base, Id position, QualType element, Id extent) {
  const int64_t size = element->isVoidType() ? 1 : tables.sizeOf(element);
  if (size < 0)
    return add({.op = Op::Unknown, .type = Address}, {base, position});
  return add({.op = Op::Index, .ref = extent, .value = size}, {base, position});
}

Id BodyBuilder::intrinsic(Intrinsic which, const Expr &call, llvm::ArrayRef<Id> operands) {
  return add({.op = Op::Intrinsic,
              .detail = static_cast<uint8_t>(which),
              .type = tables.scalar(call.getType()),
              .place = tables.place(call.getBeginLoc())},
             operands);
}

Id BodyBuilder::temporary(QualType type) {
  function.locals.push_back({.type = tables.type(type)});
  return add({.op = Op::Local, .ref = static_cast<Id>(function.locals.size() - 1)});
}

Id BodyBuilder::declareLocal(const VarDecl &variable) {
  function.isBroken |= tables.restsOnError(variable.getType());
  const bool isAggregate = tables.scalar(variable.getType()).kind == Scalar::None;
  const Id place = tables.place(variable.getLocation());
  function.locals.push_back({tables.string(variable.getIdentifier() ? variable.getName() : ""),
                             tables.type(variable.getType()), place,
                             isAggregate ? Passing::Aggregate : Passing::Writable,
                             variable.isUsed(false) || function.isBroken});
  const auto local = static_cast<Id>(function.locals.size() - 1);
  return locals[&variable] = add({.op = Op::Local, .place = place, .ref = local});
}

Id BodyBuilder::global(const VarDecl &variable, SourceLocation location) {
  const Id id = tables.variable(variable);
  function.variables.push_back(id);
  return add({.op = Op::Global, .place = tables.place(location), .ref = id});
}

Id BodyBuilder::keep(Id value, QualType type, std::vector<Id> &steps) {
  if (isPlainLocal(value) || function.nodes[value].op == Op::Constant)
    return value;
  const Id slot = temporary(type);
  steps.push_back(store(slot, value, tables.scalar(type)));
  return load(slot, tables.scalar(type));
}

} // namespace cuconst
