#include "analysis/lowering/Types.h"

#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace cuconst::lowering {

static constexpr size_t MaxPointerSlots = 64;

std::optional<int64_t> Types::offsetOf(const FieldDecl &field) const {
  if (!hasLayout(field.getParent()) || field.isInvalidDecl())
    return std::nullopt;
  return context.getFieldOffset(&field) / 8;
}

std::optional<int64_t> Types::offsetOf(const CXXRecordDecl *base,
                                       const CXXRecordDecl *derived) const {
  if (!hasLayout(base) || !hasLayout(derived))
    return std::nullopt;
  for (const CXXBaseSpecifier &direct : derived->bases())
    if (!direct.isVirtual() && declaresSameEntity(direct.getType()->getAsCXXRecordDecl(), base))
      return context.getASTRecordLayout(derived).getBaseClassOffset(base).getQuantity();
  return std::nullopt;
}

Scalar Types::scalar(QualType type) const {
  if (type.isNull())
    return {};
  if (type->isPointerType() || type->isReferenceType() || type->isNullPtrType() ||
      type->isMemberPointerType())
    return Address;
  if (isOpen(type))
    return {};
  if (type->isBooleanType())
    return Bool;
  if (!type->isIntegralOrEnumerationType() && !type->isRealFloatingType())
    return {};
  const auto bits = static_cast<uint8_t>(std::min<uint64_t>(context.getTypeSize(type), 128));
  if (type->isRealFloatingType())
    return {Scalar::Float, bits};
  return {type->isSignedIntegerOrEnumerationType() ? Scalar::Signed : Scalar::Unsigned, bits};
}

/// An error outside its methods may have cost it a member.
bool Types::mayLackMembers(const RecordDecl &record) {
  if (const auto known = lacksMembers.find(&record); known != lacksMembers.end())
    return known->second;
  lacksMembers[&record] = false;
  size_t inMethods = 0;
  for (const Decl *member : record.decls())
    if (const FunctionDecl *method = member->getAsFunction(); method && !method->isImplicit())
      inMethods += faults.countIn(method->getSourceRange());
  const bool lacks = faults.countIn(record.getSourceRange()) > inMethods ||
                     llvm::any_of(record.fields(), [&](const FieldDecl *field) {
                       return restsOnError(field->getType());
                     });
  return lacksMembers[&record] = lacks;
}

bool Types::restsOnError(QualType type) {
  if (!faults.any() || type.isNull())
    return false;
  if (const auto *alias = type->getAs<TypedefType>())
    return alias->getDecl()->isInvalidDecl() || restsOnError(alias->desugar());
  if (const ArrayType *array = context.getAsArrayType(type))
    return restsOnError(array->getElementType());
  const RecordDecl *record = type->getAsRecordDecl();
  return record && !isSystem(*record) && mayLackMembers(*record);
}

TypeId Types::of(QualType type) {
  if (isOpen(type))
    return None;
  if (const auto known = types.find(type); known != types.end())
    return known->second;
  if (restsOnError(type))
    return types[type] = None;
  // Each instance of a template has sugar of its own for the same types.
  std::string name = type.getLocalUnqualifiedType().getAsString(context.getPrintingPolicy());
  const std::pair meaning(type.getCanonicalType(), llvm::xxh3_64bits(name));
  if (const TypeId known = typesByName.lookup(meaning))
    return types[type] = known;
  Type described = describe(type);
  described.name = std::move(name);
  return types[type] = typesByName[meaning] = module.types.add(std::move(described));
}

void Types::describeParts(const RecordDecl &record, Type &described) {
  bool isFirst = true;
  std::string layout;
  const auto addPart = [&](QualType partType, int64_t offset, const std::string &member) {
    const Type &part = module.types[of(partType)];
    if (part.layout.empty())
      return;
    layout += std::to_string(offset) + ":" + std::to_string(part.size) + part.layout + ";";
    if (std::exchange(isFirst, false)) {
      described.leaf = part.leaf;
      described.leafName = part.leafName;
    } else if (described.leaf != part.leaf) {
      described.leaf = {};
    }
    described.hasVtable |= part.hasVtable;
    for (const PointerSlot &slot : part.pointers)
      if (described.pointers.size() < MaxPointerSlots)
        described.pointers.push_back(
            {offset + slot.offset, slot.member.empty() ? member : slot.member});
  };
  if (const auto *derived = dyn_cast<CXXRecordDecl>(&record)) {
    described.hasVtable = derived->isPolymorphic();
    for (const CXXBaseSpecifier &base : derived->bases())
      if (const auto offset = offsetOf(base.getType()->getAsCXXRecordDecl(), derived))
        addPart(base.getType(), *offset, "");
  }
  for (const FieldDecl *field : record.fields()) {
    const int64_t offset = offsetOf(*field).value_or(0);
    addPart(field->getType(), offset, memberName(*field));
    described.members.push_back({field->getNameAsString(), offset});
    if (field->isBitField())
      described.leaf = {};
  }
  if (record.isUnion() || described.hasVtable)
    described.leaf = {};
  if (!layout.empty())
    described.layout = llvm::utohexstr(llvm::xxh3_64bits(layout));
}

void Types::describeLibraryClass(QualType type, Type &described) {
  const RecordDecl &record = *type->getAsRecordDecl();
  if (isGpuLibrary(scopeOf(record)))
    described.libraryName = QualType(context.getCanonicalTagType(&record)).getAsString();
  const Standard kind = standardOf(type);
  described.isString = kind == Standard::String;
  const auto arguments = typeArguments(type);
  if (arguments.empty())
    return;
  const QualType element = context.getBaseElementType(arguments[0]);
  if (kind == Standard::Array) {
    const Type &part = module.types[of(element)];
    described.isArray = true;
    described.elementSize = part.elementSize;
    described.members = part.members;
  }
  if (record.getName() == "complex") {
    const Type &part = module.types[of(element)];
    described.leaf = part.leaf;
    described.leafName = part.leafName;
  }
  const bool isOwner = kind == Standard::UniquePointer || kind == Standard::SharedPointer;
  const bool hasData =
      llvm::is_contained({Standard::Vector, Standard::String, Standard::Span}, kind);
  described.isContainer =
      isOwner || hasData || kind == Standard::List || kind == Standard::OtherContainer;
  const bool isPacked = kind == Standard::Vector && element->isBooleanType();
  const bool isPlain = !element->isIncompleteType() && element.isTriviallyCopyableType(context) &&
                       standardOf(element) != Standard::Span;
  if (isPlain && !isPacked && (isOwner || hasData))
    described.accessor = isOwner ? "get" : "data";
}

Type Types::describeArray(const ArrayType &array) {
  Type described = module.types[of(array.getElementType())];
  const int64_t stride = std::exchange(described.size, -1);
  const std::vector<PointerSlot> slots = std::exchange(described.pointers, {});
  const auto *sized = dyn_cast<ConstantArrayType>(&array);
  const int64_t count = sized ? static_cast<int64_t>(sized->getZExtSize()) : 0;
  if (sized && stride >= 0)
    described.size = stride * count;
  for (int64_t i = 0; i < count && !slots.empty() && described.pointers.size() < MaxPointerSlots;
       ++i)
    for (const PointerSlot &slot : slots)
      described.pointers.push_back({i * stride + slot.offset, slot.member});
  described.isArray = true;
  described.isContainer = false;
  described.accessor.clear();
  return described;
}

Type Types::describe(QualType type) {
  if (const ArrayType *array = context.getAsArrayType(type))
    return describeArray(*array);
  Type described;
  if (const Scalar leaf = scalar(type); leaf.kind != Scalar::None) {
    described.leaf = leaf;
    described.leafName = type.getUnqualifiedType().getAsString(context.getPrintingPolicy());
    if (!described.leafName.ends_with("_t"))
      described.leafName =
          type.getCanonicalType().getUnqualifiedType().getAsString(context.getPrintingPolicy());
    described.alignment = leaf.bytes();
    described.size = described.elementSize =
        leaf.bytes() * (type->isMemberFunctionPointerType() ? 2 : 1);
    described.layout = leaf.isInteger() ? "i" : leaf.kind == Scalar::Float ? "f" : "p";
    if (type->isPointerType())
      described.pointers.emplace_back();
    described.isReference = type->isReferenceType();
    QualType pointee = type.getNonReferenceType();
    for (; pointee->isPointerType(); pointee = pointee->getPointeeType())
      ++described.indirections;
    described.isPointeeConst = pointee.isConstQualified();
    if (const RecordDecl *record = pointee->getAsRecordDecl())
      described.pointee = record->getQualifiedNameAsString();
    return described;
  }
  const RecordDecl *record = type->getAsRecordDecl();
  if (record ? !hasLayout(record) : !type->isVectorType() && !type->isAnyComplexType())
    return described;
  described.size = described.elementSize = context.getTypeSizeInChars(type).getQuantity();
  described.alignment = context.getTypeAlignInChars(type).getQuantity();
  if (record)
    describeParts(*record->getDefinition(), described);
  if (record && isSystem(*record) && record->getIdentifier())
    describeLibraryClass(type, described);
  return described;
}

} // namespace cuconst::lowering
