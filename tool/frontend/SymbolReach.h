// Tells from the source alone whether a function, or a template without instances, can lead to a
// symbol. A call that depends on a template's arguments may reach any of the user's functions of
// that name.
#pragma once

#include "analysis/ir/NameHash.h"

#include "clang/AST/Decl.h"

namespace cuconst {

class SymbolReach {
public:
  /// `declarations` are the unit's own top-level ones.
  explicit SymbolReach(llvm::ArrayRef<clang::Decl *> declarations) : declarations(declarations) {}

  bool reachesSymbol(const clang::FunctionDecl &function);

  /// The functions of other units that the searches have met, named as in an Interface.
  std::vector<NameHash> calledElsewhere;

private:
  bool search(const clang::FunctionDecl &function);
  bool search(const clang::Stmt *stmt);
  bool searchAllNamed(clang::DeclarationName name);

  llvm::ArrayRef<clang::Decl *> declarations;
  /// Filled on first use.
  llvm::DenseMap<clang::DeclarationName, llvm::SmallVector<const clang::FunctionDecl *, 1>> byName;
  /// What the searches since the last success have passed through, and so leads nowhere.
  llvm::DenseSet<const void *> seen;
};

} // namespace cuconst
