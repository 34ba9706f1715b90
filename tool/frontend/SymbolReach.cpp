#include "tool/frontend/SymbolReach.h"
#include "analysis/lowering/Traits.h"
#include "analysis/models/Registry.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"

namespace cuconst {
using namespace clang;
using lowering::isSystem;

/// The other calls of the toolkit matter only on a path that a run follows, and no run enters a
/// library.
static bool takesSymbol(DeclarationName name) {
  const IdentifierInfo *identifier = name.getAsIdentifierInfo();
  return identifier && namesSymbols(identifier->getName());
}

bool SymbolReach::reachesSymbol(const FunctionDecl &function) {
  const bool isFound = search(function);
  if (isFound)
    seen.clear();
  return isFound;
}

bool SymbolReach::search(const FunctionDecl &function) {
  if (isSystem(function))
    return takesSymbol(function.getDeclName());
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  const FunctionDecl *definition = (pattern ? pattern : &function)->getDefinition();
  if (!definition) {
    const auto *method = dyn_cast<CXXMethodDecl>(&function);
    const NamedDecl *named = &function;
    if (method && !method->getIdentifier())
      named = method->getParent();
    if (!function.isImplicit() && !function.isTemplated())
      calledElsewhere.push_back(nameHash(named->getNameAsString()));
    return false;
  }
  if (!seen.insert(definition).second)
    return false;
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(definition))
    for (const CXXCtorInitializer *initialiser : constructor->inits())
      if (search(initialiser->getInit()))
        return true;
  return search(definition->getBody());
}

bool SymbolReach::search(const Stmt *stmt) {
  if (!stmt)
    return false;
  const auto *name = dyn_cast<DeclRefExpr>(stmt);
  const auto *member = dyn_cast<MemberExpr>(stmt);
  const auto *construction = dyn_cast<CXXConstructExpr>(stmt);
  const ValueDecl *used = name           ? name->getDecl()
                          : member       ? member->getMemberDecl()
                          : construction ? construction->getConstructor()
                                         : nullptr;
  if (const auto *function = dyn_cast_or_null<FunctionDecl>(used)) {
    const auto *method = dyn_cast<CXXMethodDecl>(function);
    if (search(*function) ||
        (method && method->isVirtual() && searchAllNamed(method->getDeclName())))
      return true;
  } else if (used && !isSystem(*used)) {
    const auto *constant = used->getAttr<CUDAConstantAttr>();
    if ((constant && !constant->isImplicit()) || used->hasAttr<CUDADeviceAttr>())
      return true;
  }

  if (const auto *lookup = dyn_cast<OverloadExpr>(stmt))
    if (takesSymbol(lookup->getName()) || searchAllNamed(lookup->getName()))
      return true;
  if (const auto *open = dyn_cast<CXXDependentScopeMemberExpr>(stmt);
      open && searchAllNamed(open->getMember()))
    return true;
  if (const auto *open = dyn_cast<DependentScopeDeclRefExpr>(stmt);
      open && searchAllNamed(open->getDeclName()))
    return true;
  return llvm::any_of(stmt->children(), [&](const Stmt *child) { return search(child); });
}

bool SymbolReach::searchAllNamed(DeclarationName name) {
  struct Indexer : DynamicRecursiveASTVisitor {
    explicit Indexer(SymbolReach &reach) : reach(reach) {}
    bool VisitFunctionDecl(FunctionDecl *function) override {
      reach.byName[function->getDeclName()].push_back(function);
      return true;
    }
    SymbolReach &reach;
  };
  if (byName.empty())
    for (Decl *declaration : declarations)
      Indexer(*this).TraverseDecl(declaration);
  return seen.insert(name.getAsOpaquePtr()).second &&
         llvm::any_of(byName.lookup(name), [&](const FunctionDecl *each) { return search(*each); });
}

} // namespace cuconst
