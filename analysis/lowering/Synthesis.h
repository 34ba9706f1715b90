// Asks Clang for the expressions that a library's body would hold, as we do not read those bodies.
#pragma once

#include "analysis/lowering/Traits.h"

namespace cuconst::lowering {

/// Each expression is null if it is ill-formed, and all that it calls is instantiated.
class Synthesis {
public:
  /// From now on, Clang reports nothing.
  explicit Synthesis(clang::Sema &sema);

  /// Stands for a value that has been computed already; see Names::bind.
  clang::Expr *standIn(clang::QualType type, clang::ExprValueKind kind,
                       clang::SourceLocation location);
  /// `type(arguments...)`
  clang::Expr *construct(clang::QualType type, llvm::ArrayRef<clang::Expr *> arguments,
                         clang::SourceLocation location);
  /// What `type result = value;` makes of the value.
  clang::Expr *convert(clang::Expr *value, clang::QualType type);
  /// `std::invoke(callable, arguments...)`
  clang::Expr *invoke(clang::Expr *callable, llvm::ArrayRef<clang::Expr *> arguments);
  clang::Expr *assign(clang::Expr *target, clang::Expr *value);

  /// Gives a body to a template's instance or a defaulted function that only a library uses.
  void define(const clang::FunctionDecl &function);
  /// Instantiates a class that only a library uses. Null if it is no class or stays incomplete.
  const clang::CXXRecordDecl *complete(clang::QualType type, clang::SourceLocation location);
  const clang::CXXDestructorDecl *destructorOf(const clang::CXXRecordDecl &record);

private:
  template <class Build> clang::Expr *attempt(Build build);
  clang::Expr *selectMember(clang::Expr *object, clang::Expr *pointer);
  void instantiatePending();

  clang::Sema &sema;
};

} // namespace cuconst::lowering
