// Lowers the end of an object's life.
#include "analysis/lowering/Body.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

class DestructionSearch {
public:
  explicit DestructionSearch(Tables &tables) : tables(tables) {}

  bool finds(QualType type) {
    const CXXRecordDecl *record =
        isOpen(type) ? nullptr : classOf(tables.context.getBaseElementType(type));
    if (!record || record->hasTrivialDestructor() || !seen.insert(record).second)
      return false;
    if (const auto known = tables.needsDestruction.find(record);
        known != tables.needsDestruction.end())
      return known->second;
    if (isSystem(*record))
      return findsInLibrary(tables.context.getCanonicalTagType(record));
    const CXXDestructorDecl *destructor = record->getDestructor();
    if (destructor && (destructor->isUserProvided() || destructor->isVirtual()))
      return true;
    return llvm::any_of(record->bases(),
                        [&](const CXXBaseSpecifier &base) { return finds(base.getType()); }) ||
           llvm::any_of(record->fields(),
                        [&](const FieldDecl *member) { return finds(member->getType()); });
  }

private:
  bool findsInLibrary(QualType type) {
    const auto arguments = typeArguments(type);
    switch (standardOf(type)) {
    case Standard::JoiningThread:
    case Standard::Future:
    case Standard::LockGuard:
    case Standard::UniqueLock:
      return true;
    case Standard::SharedPointer:
      // Buffers and handles are what deleters are written for.
      return !classOf(arguments[0]) || finds(arguments[0]);
    case Standard::UniquePointer:
      return standardOf(arguments[1]) != Standard::DefaultDelete || finds(arguments[0]);
    default:
      return llvm::any_of(arguments, [&](QualType argument) { return finds(argument); });
    }
  }

  Tables &tables;
  llvm::DenseSet<const CXXRecordDecl *> seen;
};

/// An array whose elements have a destructor keeps their number before them, as the ABI has it.
constexpr int64_t CookieSize = 16;

} // namespace

bool needsDestruction(Tables &tables, QualType type) {
  const bool needs = DestructionSearch(tables).finds(type);
  if (const CXXRecordDecl *record = classOf(type))
    tables.needsDestruction[record] = needs;
  return needs;
}

NodeId destroyEach(Body &body, NodeId first, NodeId count, QualType element) {
  if (!needsDestruction(body.tables, element))
    return None;
  Steps steps(body.emit);
  const NodeId start = steps.keep(first);
  return steps.then(body.emit.repeat(count, [&](NodeId position) {
    return destroy(body, body.emit.index(start, position, element), element);
  }));
}

NodeId destroy(Body &body, NodeId address, QualType type, bool dispatches) {
  Emitter &emit = body.emit;
  Tables &tables = body.tables;
  if (!needsDestruction(tables, type))
    return None;
  if (const ConstantArrayType *array = tables.context.getAsConstantArrayType(type)) {
    const QualType element = array->getElementType();
    const NodeId last = emit.constant(static_cast<int64_t>(array->getZExtSize()) - 1);
    return emit.repeat(
        emit.constant(static_cast<int64_t>(array->getZExtSize())), [&](NodeId position) {
          return destroy(
              body,
              emit.index(address, emit.binary(Operator::Subtract, Int64, last, position), element),
              element);
        });
  }
  const CXXRecordDecl *record = classOf(type);
  const CXXDestructorDecl *destructor = record ? tables.synthesis.destructorOf(*record) : nullptr;
  if (!destructor)
    return None;
  if (const NodeId modelled = isSystem(*record) ? modelDestruction(body, address, type) : None)
    return modelled;
  std::vector<NodeId> operands{emit.callee(tables.declarations.function(*destructor)),
                               emit.argument(address, type, Passing::Writable)};
  if (isSystem(*record))
    mentionFunctors(body, type, operands);
  const bool isVirtual = dispatches && destructor->isVirtual() && !record->isEffectivelyFinal();
  return emit.add({.op = Op::Call,
                   .detail = asDetail(isVirtual ? Dispatches : 0),
                   .place = tables.places.at(destructor->getLocation())},
                  operands);
}

NodeId allocateArray(Body &body, QualType element, NodeId count, Start start,
                     SourceLocation location) {
  Emitter &emit = body.emit;
  if (!needsDestruction(body.tables, element))
    return emit.allocate(element, count, start, location);
  const NodeId bytes = emit.binary(Operator::Multiply, Int64, count,
                                   emit.constant(body.tables.types.sizeOf(element)));
  const NodeId memory = emit.allocate(
      body.tables.context.CharTy,
      emit.binary(Operator::Add, Int64, bytes, emit.constant(CookieSize)), start, location);
  return emit.field(emit.store(memory, count, Int64), CookieSize);
}

NodeId deleteObject(Body &body, NodeId pointer, QualType type, bool isArray) {
  Emitter &emit = body.emit;
  if (!needsDestruction(body.tables, type))
    return pointer;
  Steps steps(emit);
  const NodeId object = steps.keep(pointer);
  return steps.then(emit.ifNotNull(
      object,
      isArray ? destroyEach(body, object, emit.load(emit.field(object, -CookieSize), Int64), type)
              : destroy(body, object, type, true)));
}

} // namespace cuconst::lowering
