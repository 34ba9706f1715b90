// What can be told of a declaration or an expression from Clang's tree alone.
#pragma once

#include "analysis/lowering/Lower.h"
#include "analysis/models/Standard.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace cuconst::lowering {

template <class Attribute> const Attribute *written(const clang::Decl &declaration) {
  for (const clang::Decl *each : declaration.redecls())
    for (const Attribute *attribute : each->specific_attrs<Attribute>())
      if (!attribute->isImplicit())
        return attribute;
  return nullptr;
}

inline bool among(llvm::StringRef name, std::initializer_list<llvm::StringRef> names) {
  return llvm::is_contained(names, name);
}

bool isSystem(const clang::Decl &declaration);
/// A user's prototype of a library's function is still the library's.
bool isLibraryFunction(const clang::FunctionDecl &function);
/// The enclosing namespaces and classes, without inline namespaces.
std::string scopeOf(const clang::Decl &declaration);
/// The same in every unit.
std::string keyOf(const clang::NamedDecl &declaration);
/// How a pointer member is named across units: "Record::field".
std::string memberName(const clang::FieldDecl &field);

Standard standardOf(const clang::NamedDecl &declaration);
Standard standardOf(clang::QualType type);
/// The types among the arguments of a class template's instance, with packs spread out.
llvm::SmallVector<clang::QualType, 4> typeArguments(clang::QualType instance);
/// The first number among them.
std::optional<uint64_t> numberArgument(clang::QualType instance);

/// The definition of a class that has a layout; null for any other type.
const clang::CXXRecordDecl *classOf(clang::QualType type);
bool hasLayout(const clang::RecordDecl *record);
/// The class whose method is called on `object`, which may be a pointer to it.
clang::QualType objectType(const clang::Expr &object);

/// A template's argument or a parse error hides what it is.
bool isOpen(clang::QualType type);
inline bool returnsAggregate(clang::QualType type) { return type->isRecordType(); }
/// A static local whose first value is computed when its declaration is reached.
bool isInitialisedInPlace(const clang::VarDecl &variable);

} // namespace cuconst::lowering
