#include "analysis/lowering/Emitter.h"

#include "analysis/ir/SortUnique.h"

using namespace clang;

namespace cuconst::lowering {

Emitter::Emitter(Tables &tables, Function &function) : tables(tables), function(function) {
  function.locals.add(
      {.name = tables.places.string("result"), .type = tables.types.of(tables.context.LongTy)});
}

void Emitter::finish(NodeId body) {
  function.body = body ? body : constant(0);
  sortUnique(function.variables);
  sortUnique(function.callees);
  sortUnique(function.addressed);
  sortUnique(function.pointerMembers);
}

NodeId Emitter::add(Node node, ArrayRef<NodeId> operands) {
  node.first = function.operands.size();
  node.count = operands.size();
  llvm::append_range(function.operands, operands);
  return function.nodes.add(node);
}

NodeId Emitter::placed(NodeId id, SourceLocation location) {
  function.nodes[id].place = tables.places.at(location);
  return id;
}

NodeId Emitter::constant(int64_t value, Meaning meaning) {
  return add({.op = Op::Constant, .detail = asDetail(meaning), .value = value});
}

NodeId Emitter::unknown(Scalar type, ArrayRef<NodeId> escaping) {
  return add({.op = Op::Unknown, .type = type}, escaping);
}

NodeId Emitter::binary(Operator op, Scalar type, NodeId a, NodeId b) {
  return add({.op = Op::Binary, .detail = asDetail(op), .type = type}, {a, b});
}

NodeId Emitter::convert(NodeId value, Scalar from, Scalar to) {
  if (from == to || from.kind == Scalar::None || to.kind == Scalar::None)
    return value;
  const Node &given = function.nodes[value];
  const bool fits = to.isInteger() && given.value >= 0 &&
                    llvm::isUIntN(to.bits - (to.kind == Scalar::Signed), given.value);
  if (given.op == Op::Constant && from.isInteger() && fits)
    return value;
  return add({.op = Op::Convert, .detail = from.kind, .type = to, .value = from.bits}, value);
}

NodeId Emitter::intrinsic(Intrinsic which, ArrayRef<NodeId> operands, Scalar type,
                          SourceLocation location) {
  return add({.op = Op::Intrinsic,
              .detail = asDetail(which),
              .type = type,
              .place = tables.places.at(location)},
             operands);
}

NodeId Emitter::declare(Local declared) {
  return add({.op = Op::Local, .place = declared.place, .ref = function.locals.add(declared)});
}

NodeId Emitter::global(VariableId id, SourceLocation location) {
  function.variables.push_back(id);
  if (location.isValid() && tables.module.variables[id].isSymbol())
    tables.mentions.insert(location);
  return add({.op = Op::Global, .place = tables.places.at(location), .ref = id});
}

NodeId Emitter::addressOf(FunctionId id, SourceLocation location) {
  function.addressed.push_back(id);
  return add({.op = Op::Function, .place = tables.places.at(location), .ref = id});
}

NodeId Emitter::allocate(QualType element, NodeId count, Start start, SourceLocation location) {
  return add({.op = Op::New,
              .detail = asDetail(start),
              .place = tables.places.at(location),
              .ref = tables.types.of(element)},
             count);
}

NodeId Emitter::field(NodeId base, int64_t offset) {
  return add({.op = Op::Field, .value = offset}, base);
}

NodeId Emitter::index(NodeId base, NodeId position, QualType element, uint64_t extent) {
  const int64_t size = element->isVoidType() ? 1 : tables.types.sizeOf(element);
  // Where the size is not known, the address is still in the same object.
  if (size < 0)
    return add({.op = Op::Index, .value = 1},
               {base, add({.op = Op::Mix, .type = Int64}, position)});
  return add({.op = Op::Index, .ref = Ref::extent(extent), .value = size}, {base, position});
}

NodeId Emitter::self() {
  return function.hasThis ? load(local(Function::parameter(function.hasResultAddress)))
                          : unknown(Address);
}

bool Emitter::isFixed(NodeId id) const {
  const Node &node = function.nodes[id];
  return node.op == Op::Local || node.op == Op::Constant ||
         (node.op == Op::Field && isFixed(function.operandsOf(node)[0]));
}

PlaceId Emitter::placeOfAccess(NodeId address, SourceLocation location) {
  return isFixed(address) ? None : tables.places.at(location);
}

NodeId Emitter::load(NodeId address, Scalar type, SourceLocation location) {
  return add({.op = Op::Load, .type = type, .place = placeOfAccess(address, location)}, address);
}

NodeId Emitter::store(NodeId address, NodeId value, Scalar type, SourceLocation location) {
  // A local structure may be the source of an upload, so a change of its field has a place.
  const PlaceId place = (*this)[address].op == Op::Field ? tables.places.at(location)
                                                         : placeOfAccess(address, location);
  return add({.op = Op::Store, .type = type, .place = place}, {address, value});
}

NodeId Emitter::copy(NodeId to, NodeId from, QualType type, SourceLocation location) {
  const CXXRecordDecl *record = classOf(type);
  const int64_t size = record && record->isEmpty() ? 0 : tables.types.sizeOf(type);
  if (size < 0)
    return unknown(Address, {to, from});
  return add(
      {.op = Op::Copy, .place = placeOfAccess(isFixed(to) ? from : to, location), .value = size},
      {to, from});
}

NodeId Emitter::fill(NodeId address, NodeId value, QualType type) {
  // An empty member may share its address with another.
  if (const CXXRecordDecl *record = classOf(type); record && record->isEmpty())
    return sequence({value, address});
  const int64_t size = tables.types.sizeOf(type);
  return size < 0 ? unknown(Address, {address, value})
                  : add({.op = Op::Fill, .value = size}, {address, value});
}

NodeId Emitter::sequence(ArrayRef<NodeId> steps) {
  const auto kept = llvm::to_vector(
      llvm::make_filter_range(steps, [](NodeId step) { return static_cast<bool>(step); }));
  if (kept.size() > 1)
    return add({.op = Op::Sequence}, kept);
  return kept.empty() ? None : kept[0];
}

NodeId Emitter::branch(NodeId truth, NodeId ifTrue, NodeId ifFalse) {
  return add({.op = Op::If}, {truth, ifTrue, ifFalse});
}

NodeId Emitter::ifNotNull(NodeId pointer, NodeId ifSet, NodeId ifNull) {
  return branch(binary(Operator::NotEqual, Address, pointer, constant(0)), ifSet, ifNull);
}

NodeId Emitter::loop(NodeId trip, SourceLocation end) {
  return add({.op = Op::Loop, .place = tables.places.at(end)}, trip);
}

NodeId Emitter::loopWhile(NodeId truth, NodeId body) {
  const LabelId end = newLabel();
  return scope(end, loop(sequence({branch(truth, None, jump(end)), body})));
}

NodeId Emitter::repeat(NodeId count, llvm::function_ref<NodeId(NodeId)> trip) {
  Steps steps(*this);
  const NodeId limit = steps.keep(count, Int64);
  const NodeId counter = word();
  const NodeId position = load(counter, Int64);
  const NodeId body = trip(position);
  if (!body)
    return count;
  steps.add(store(counter, constant(0), Int64));
  const NodeId advance = store(counter, binary(Operator::Add, Int64, position, constant(1)), Int64);
  return steps.then(
      loopWhile(binary(Operator::Less, Int64, position, limit), sequence({body, advance})));
}

NodeId Emitter::finally(NodeId body, NodeId cleanup) {
  if (!body || !cleanup || !function.runsOnHost())
    return sequence({body, cleanup});
  return sequence({add({.op = Op::Try, .detail = 1}, {body, cleanup}), cleanup});
}

NodeId Emitter::thread(Team team, NodeId body, SourceLocation location) {
  return add({.op = Op::Thread, .detail = asDetail(team), .place = tables.places.at(location)},
             body);
}

NodeId Emitter::callee(FunctionId id) {
  function.callees.push_back(id);
  return add({.op = Op::Function, .ref = id});
}

NodeId Emitter::argument(NodeId value, QualType type, Passing passing, PlaceId place) {
  return add({.op = Op::Argument,
              .detail = asDetail(passing),
              .place = place,
              .ref = tables.types.of(type)},
             value);
}

NodeId Steps::keep(NodeId value, Scalar type) {
  if (emit.isFixed(value))
    return value;
  const NodeId slot = emit.word();
  if (type.kind == Scalar::None || type.bits > Int64.bits)
    type = Address;
  add(emit.store(slot, value, type));
  return emit.load(slot, type);
}

NodeId Steps::then(NodeId result) {
  add(result);
  return emit.sequence(std::exchange(steps, {}));
}

} // namespace cuconst::lowering
