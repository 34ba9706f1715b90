// Finds the declarations to lower.
#include "analysis/lowering/ModuleBuilder.h"

#include "clang/ASTMatchers/ASTMatchFinder.h"
#include "clang/ASTMatchers/ASTMatchers.h"

using namespace clang;
using namespace clang::ast_matchers;

namespace cuconst {
namespace {

bool isVisibleIn(const VarDecl &symbol, const FunctionDecl &function) {
  const DeclContext *home = symbol.getDeclContext()->getRedeclContext();
  for (const DeclContext *scope = function.getParent(); scope; scope = scope->getParent())
    if (scope->isFileContext() &&
        llvm::any_of(scope->using_directives(), [&](const UsingDirectiveDecl *directive) {
          return home->Equals(directive->getNominatedNamespace());
        }))
      return true;
  return home->Encloses(&function);
}

class Collector : public MatchFinder::MatchCallback {
public:
  explicit Collector(ModuleBuilder &builder) : builder(builder) {}

  void run(const MatchFinder::MatchResult &match) override {
    const auto *found = match.Nodes.getNodeAs<DeclaratorDecl>("found");
    if (found->isTemplated() || builder.isSystem(*found))
      return;
    if (const auto *function = dyn_cast<FunctionDecl>(found)) {
      if (function->doesThisDeclarationHaveABody())
        builder.function(*function);
      return;
    }
    const auto *variable = cast<VarDecl>(found);
    if (isDeclaredConstant(*variable))
      constants[variable->getName()].push_back(variable);
    if (variable->isFileVarDecl() || isDeclaredConstant(*variable))
      builder.variable(*variable);
    else if (variable->getIdentifier())
      noteHiding(*variable);
  }

private:
  void noteHiding(const VarDecl &local) {
    const auto named = constants.find(local.getName());
    if (named == constants.end())
      return;
    ASTContext &context = builder.context;
    const auto *owner = dyn_cast_or_null<FunctionDecl>(local.getParentFunctionOrMethod());
    const Expr *first = local.getInit();
    if (!owner || sideOf(*owner) == Side::Host || !local.isReferenced() || !first ||
        first->isValueDependent() || !first->isEvaluatable(context))
      return;
    for (const VarDecl *symbol : named->second)
      if (context.hasSimilarType(symbol->getType(), local.getType()) &&
          isVisibleIn(*symbol, *owner))
        builder.module.hidingLocals.push_back(
            {builder.variable(*symbol), builder.place(local.getLocation())});
  }

  ModuleBuilder &builder;
  llvm::StringMap<std::vector<const VarDecl *>> constants;
};

} // namespace

Module lower(const ParsedUnit &unit) {
  ModuleBuilder builder(unit);
  Collector collector(builder);
  MatchFinder finder;
  finder.addMatcher(functionDecl(isDefinition(), unless(isImplicit())).bind("found"), &collector);
  finder.addMatcher(varDecl(unless(parmVarDecl())).bind("found"), &collector);
  unit.context.setTraversalScope(unit.declarations);
  finder.matchAST(unit.context);
  builder.lowerPending();
  return std::move(builder.module);
}

} // namespace cuconst
