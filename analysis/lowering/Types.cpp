// The module's types: sizes, layouts, and where they hold pointers.
#include "analysis/lowering/ModuleBuilder.h"

#include "clang/AST/RecordLayout.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cuconst {

static constexpr size_t MaxPointerSlots = 64;

static bool hasLayout(const RecordDecl *record) {
  record = record ? record->getDefinition() : nullptr;
  return record && record->isCompleteDefinition() && !record->isInvalidDecl() &&
         !record->isDependentType();
}

std::string memberName(const FieldDecl &field) {
  return field.getParent()->getNameAsString() + "::" + field.getNameAsString();
}

std::optional<int64_t> ModuleBuilder::offsetOf(const FieldDecl &field) const {
  if (!hasLayout(field.getParent()) || field.isInvalidDecl())
    return std::nullopt;
  return context.getFieldOffset(&field) / 8;
}

std::optional<int64_t> ModuleBuilder::offsetOf(const CXXRecordDecl *base,
                                               const CXXRecordDecl *derived) const {
  if (!hasLayout(base) || !hasLayout(derived))
    return std::nullopt;
  for (const CXXBaseSpecifier &direct : derived->bases())
    if (!direct.isVirtual() && declaresSameEntity(direct.getType()->getAsCXXRecordDecl(), base))
      return context.getASTRecordLayout(derived).getBaseClassOffset(base).getQuantity();
  return std::nullopt;
}

Scalar ModuleBuilder::scalar(QualType type) const {
  if (type.isNull() || type->isDependentType() || type->containsErrors())
    return {};
  if (type->isBooleanType())
    return Bool;
  if (type->isPointerType() || type->isReferenceType() || type->isNullPtrType() ||
      type->isMemberPointerType())
    return Address;
  if (!type->isIntegralOrEnumerationType() && !type->isRealFloatingType())
    return {};
  const auto bits = static_cast<uint8_t>(std::min<uint64_t>(context.getTypeSize(type), 128));
  if (type->isRealFloatingType())
    return {Scalar::Float, bits};
  return {type->isSignedIntegerOrEnumerationType() ? Scalar::Signed : Scalar::Unsigned, bits};
}

bool ModuleBuilder::restsOnError(QualType type) const {
  if (unit.errors.empty() || type.isNull())
    return false;
  if (const auto *alias = type->getAs<TypedefType>())
    return alias->getDecl()->isInvalidDecl() || restsOnError(alias->desugar());
  if (const ArrayType *array = context.getAsArrayType(type))
    return restsOnError(array->getElementType());
  const RecordDecl *record = type->getAsRecordDecl();
  if (!record || isSystem(*record))
    return false;
  // An error outside its methods may have cost it a member.
  const auto isInMethod = [&](SourceLocation error) {
    return llvm::any_of(record->decls(), [&](const Decl *member) {
      const FunctionDecl *method = member->getAsFunction();
      return method && liesIn(error, method->getSourceRange());
    });
  };
  return llvm::any_of(unit.errors,
                      [&](SourceLocation error) {
                        return liesIn(error, record->getSourceRange()) && !isInMethod(error);
                      }) ||
         llvm::any_of(record->fields(),
                      [&](const FieldDecl *field) { return restsOnError(field->getType()); });
}

Id ModuleBuilder::type(QualType type) {
  if (type.isNull() || type->isDependentType() || type->containsErrors())
    return 0;
  if (const auto known = types.find(type); known != types.end())
    return known->second;
  if (restsOnError(type))
    return types[type] = 0;
  // Each instance of a template has sugar of its own for the same types.
  std::string name = type.getLocalUnqualifiedType().getAsString(context.getPrintingPolicy());
  const std::pair meaning(type.getCanonicalType(), llvm::xxh3_64bits(name));
  if (const Id known = typesByName.lookup(meaning))
    return types[type] = known;
  Type described = describe(type);
  described.name = std::move(name);
  module.types.push_back(std::move(described));
  return types[type] = typesByName[meaning] = module.types.size() - 1;
}

void ModuleBuilder::describeRecord(const RecordDecl &record, Type &described) {
  bool isFirst = true;
  std::string layout;
  const auto addPart = [&](QualType partType, int64_t offset, const std::string &member) {
    const Type &part = module.types[type(partType)];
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
  if (const auto *cxx = dyn_cast<CXXRecordDecl>(&record)) {
    described.hasVtable = cxx->isPolymorphic();
    for (const CXXBaseSpecifier &base : cxx->bases())
      if (const auto offset = offsetOf(base.getType()->getAsCXXRecordDecl(), cxx))
        addPart(base.getType(), *offset, "");
  }
  for (const FieldDecl *field : record.fields()) {
    addPart(field->getType(), offsetOf(*field).value_or(0), memberName(*field));
    described.members.push_back(field->getNameAsString());
    if (field->isBitField())
      described.leaf = {};
  }
  if (record.isUnion() || described.hasVtable)
    described.leaf = {};
  if (!layout.empty())
    described.layout = llvm::utohexstr(llvm::xxh3_64bits(layout));
  if (!isSystem(record) || !record.getIdentifier())
    return;
  if (const std::string scope = scopeOf(record);
      scope.starts_with("thrust") || scope.starts_with("cu"))
    described.libraryName = QualType(context.getCanonicalTagType(&record)).getAsString();
  described.isContainer = llvm::is_contained<llvm::StringRef>(
      {"vector", "basic_string", "deque", "list", "valarray", "unique_ptr", "shared_ptr", "span",
       "basic_string_view", "initializer_list", "host_vector", "device_vector"},
      record.getName());
  if (record.getName() == "array" && !record.field_empty()) {
    described.isArray = true;
    described.elementSize = module.types[type(record.field_begin()->getType())].elementSize;
  }
}

Type ModuleBuilder::describe(QualType type) {
  Type described;
  if (const ArrayType *array = context.getAsArrayType(type)) {
    described = module.types[this->type(array->getElementType())];
    const int64_t stride = std::exchange(described.size, -1);
    const std::vector<PointerSlot> slots = std::exchange(described.pointers, {});
    const auto *sized = dyn_cast<ConstantArrayType>(array);
    const int64_t count = sized ? static_cast<int64_t>(sized->getZExtSize()) : 0;
    if (sized && stride >= 0)
      described.size = stride * count;
    for (int64_t i = 0; i < count && !slots.empty() && described.pointers.size() < MaxPointerSlots;
         ++i)
      for (const PointerSlot &slot : slots)
        described.pointers.push_back({i * stride + slot.offset, slot.member});
    described.isArray = true;
    described.isContainer = false;
  } else if (const Scalar leaf = scalar(type); leaf.kind != Scalar::None) {
    described.leaf = leaf;
    described.leafName = type.getUnqualifiedType().getAsString(context.getPrintingPolicy());
    if (!described.leafName.ends_with("_t"))
      described.leafName =
          type.getCanonicalType().getUnqualifiedType().getAsString(context.getPrintingPolicy());
    described.size = described.elementSize = described.alignment = leaf.bytes();
    described.layout = leaf.isInteger() ? "i" : leaf.kind == Scalar::Float ? "f" : "p";
    if (type->isPointerType())
      described.pointers.emplace_back();
  } else if (const RecordDecl *record = type->getAsRecordDecl();
             record ? hasLayout(record) : type->isVectorType() || type->isAnyComplexType()) {
    described.size = described.elementSize = context.getTypeSizeInChars(type).getQuantity();
    described.alignment = context.getTypeAlignInChars(type).getQuantity();
    if (record)
      describeRecord(*record->getDefinition(), described);
  }
  return described;
}

} // namespace cuconst
