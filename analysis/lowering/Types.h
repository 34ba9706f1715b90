// The module's types: sizes, layouts, and where they hold pointers.
#pragma once

#include "analysis/lowering/Faults.h"

namespace cuconst::lowering {

class Types {
public:
  Types(clang::ASTContext &context, Module &module, const Faults &faults)
      : context(context), module(module), faults(faults) {}

  /// None for a type that we cannot trust.
  TypeId of(clang::QualType type);
  Scalar scalar(clang::QualType type) const;
  /// Negative if unknown.
  int64_t sizeOf(clang::QualType type) { return module.types[of(type)].size; }
  int64_t alignmentOf(clang::QualType type) { return module.types[of(type)].alignment; }
  bool holdsPointers(clang::QualType type) { return !module.types[of(type)].pointers.empty(); }
  std::optional<int64_t> offsetOf(const clang::FieldDecl &field) const;
  /// Of a direct base that is not virtual.
  std::optional<int64_t> offsetOf(const clang::CXXRecordDecl *base,
                                  const clang::CXXRecordDecl *derived) const;
  /// Clang goes on with `int` for a typedef that it could not read, and drops such members.
  bool restsOnError(clang::QualType type);

private:
  Type describe(clang::QualType type);
  Type describeArray(const clang::ArrayType &array);
  void describeParts(const clang::RecordDecl &record, Type &described);
  void describeLibraryClass(clang::QualType type, Type &described);
  bool mayLackMembers(const clang::RecordDecl &record);

  clang::ASTContext &context;
  Module &module;
  const Faults &faults;
  llvm::DenseMap<clang::QualType, TypeId> types;
  llvm::DenseMap<std::pair<clang::QualType, uint64_t>, TypeId> typesByName;
  llvm::DenseMap<const clang::RecordDecl *, bool> lacksMembers;
};

} // namespace cuconst::lowering
