// Fills a module's tables from Clang's declarations, types and source locations.
#pragma once

#include "analysis/lowering/Lower.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"

#include <deque>

namespace cuconst {

/// Whether the source says `__constant__`. Clang also adds the attribute to `const` globals.
bool isDeclaredConstant(const clang::VarDecl &variable);
Side sideOf(const clang::FunctionDecl &function);
/// The enclosing namespaces and classes, without inline namespaces.
std::string scopeOf(const clang::Decl &declaration);

class ModuleBuilder {
public:
  explicit ModuleBuilder(const ParsedUnit &unit);

  Id string(llvm::StringRef text);
  Id place(clang::SourceLocation location);
  /// A place that fixes can edit, unless the range is not spelled out in a file.
  Id editablePlace(clang::CharSourceRange range);
  llvm::StringRef textOf(clang::SourceRange range) const;
  bool isSystem(const clang::Decl &declaration) const;
  bool hasErrorIn(clang::SourceRange range) const;

  /// Clang goes on with `int` for a typedef that it could not read.
  bool restsOnError(clang::QualType type) const;
  Id type(clang::QualType type);
  Scalar scalar(clang::QualType type) const;
  int64_t sizeOf(clang::QualType type) { return module.types[this->type(type)].size; }
  std::optional<int64_t> offsetOf(const clang::FieldDecl &field) const;
  std::optional<int64_t> offsetOf(const clang::CXXRecordDecl *base,
                                  const clang::CXXRecordDecl *derived) const;

  Id variable(const clang::VarDecl &declaration);
  Id function(const clang::FunctionDecl &declaration);
  /// Lowers every body and initialiser that the calls above have asked for.
  void lowerPending();

  clang::ASTContext &context;
  clang::SourceManager &sources;
  Module module;

private:
  bool liesIn(clang::SourceLocation error, clang::SourceRange range) const;
  Place position(clang::SourceLocation location);
  Type describe(clang::QualType type);
  void describeRecord(const clang::RecordDecl &record, Type &described);
  Space spaceOf(const clang::VarDecl &declaration) const;

  const ParsedUnit &unit;
  llvm::StringMap<Id> strings;
  llvm::DenseMap<clang::FileID, Id> files;
  llvm::DenseMap<clang::SourceLocation, Id> places;
  llvm::DenseMap<clang::QualType, Id> types;
  llvm::DenseMap<std::pair<clang::QualType, uint64_t>, Id> typesByName;
  llvm::DenseMap<const clang::Decl *, Id> declarations;
  std::deque<std::pair<const clang::ValueDecl *, Id>> pending;
};

/// How the summaries name a pointer member: "Record::field".
std::string memberName(const clang::FieldDecl &field);

} // namespace cuconst
