// The module's variables, functions and classes. Naming one adds it, and queues its code.
#pragma once

#include "analysis/lowering/Traits.h"

#include <deque>
#include <functional>

namespace cuconst::lowering {

struct Body;
struct Tables;

class Declarations {
public:
  using Generator = std::function<NodeId(Body &)>;

  explicit Declarations(Tables &tables) : tables(tables) {}

  VariableId variable(const clang::VarDecl &declaration);
  /// The flag that says whether a static local has its first value.
  VariableId guardOf(const clang::VarDecl &declaration);
  FunctionId function(const clang::FunctionDecl &declaration);
  /// A function of which only the name is known.
  FunctionId undeclared(llvm::StringRef name, clang::SourceLocation use);
  /// A function of the C library that a model calls.
  FunctionId library(llvm::StringRef name);
  /// A function that the source does not have.
  FunctionId generate(Function head, Generator body);
  ClassId dynamicClass(const clang::CXXRecordDecl &record);

  /// Lowers every body and initialiser that has been asked for.
  void lowerPending();

private:
  Space spaceOf(const clang::VarDecl &declaration) const;
  Variable describe(const clang::VarDecl &declaration);
  Function describe(const clang::FunctionDecl &declaration);

  Tables &tables;
  llvm::DenseMap<const clang::Decl *, VariableId> variables;
  llvm::DenseMap<const clang::Decl *, FunctionId> functions;
  llvm::DenseMap<const clang::Decl *, ClassId> classes;
  llvm::StringMap<FunctionId> undeclaredFunctions;
  llvm::StringMap<FunctionId> libraryFunctions;
  std::deque<std::pair<FunctionId, Generator>> pending;
};

/// Its parts with a vtable, and the override that each virtual call reaches.
Class describeClass(Tables &tables, const clang::CXXRecordDecl &record);

} // namespace cuconst::lowering
