// Finds the declarations to lower.
#include "analysis/lowering/Body.h"
#include "analysis/lowering/Inventory.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

class Collector : public DynamicRecursiveASTVisitor {
public:
  Collector() {
    ShouldVisitTemplateInstantiations = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool VisitFunctionDecl(FunctionDecl *function) override {
    const bool isRequested =
        function->isTemplated() ? isIdleKernelTemplate(*function) : !function->isImplicit();
    if (!function->doesThisDeclarationHaveABody() || isSystem(*function))
      return true;
    if (isRequested)
      functions.push_back(function);
    if (!function->isImplicit() && function->getBody())
      definitions.push_back(function);
    return true;
  }
  bool VisitLambdaExpr(LambdaExpr *lambda) override {
    if (const FunctionTemplateDecl *generic = lambda->getDependentCallOperator())
      for (FunctionDecl *instance : generic->specializations())
        TraverseDecl(instance);
    return VisitFunctionDecl(lambda->getCallOperator());
  }
  bool VisitVarDecl(VarDecl *variable) override {
    if (!isa<ParmVarDecl>(variable) && !variable->isTemplated() && !isSystem(*variable))
      variables.push_back(variable);
    return true;
  }

  std::vector<const FunctionDecl *> functions;
  /// With all templates.
  std::vector<const FunctionDecl *> definitions;
  std::vector<const VarDecl *> variables;

private:
  /// Code that we do not have may be what instantiates it. That of a header is left to the units
  /// that use it.
  static bool isIdleKernelTemplate(const FunctionDecl &function) {
    const FunctionTemplateDecl *generic = function.getDescribedFunctionTemplate();
    const SourceManager &sources = function.getASTContext().getSourceManager();
    return generic && sideOf(function) == Side::Kernel &&
           sources.isInMainFile(function.getLocation()) &&
           llvm::none_of(generic->specializations(),
                         [](const FunctionDecl *each) { return each->isDefined(); });
  }
};

bool isVisibleIn(const VarDecl &symbol, const FunctionDecl &function) {
  const DeclContext *home = symbol.getDeclContext()->getRedeclContext();
  const auto opensHome = [&](const UsingDirectiveDecl *directive) {
    return home->Equals(directive->getNominatedNamespace());
  };
  for (const DeclContext *scope = function.getParent(); scope; scope = scope->getParent())
    if (scope->isFileContext() && llvm::any_of(scope->using_directives(), opensHome))
      return true;
  return home->Encloses(&function);
}

void noteHiding(Tables &tables, const VarDecl &local, ArrayRef<const VarDecl *> namesakes) {
  const auto *owner = dyn_cast_or_null<FunctionDecl>(local.getParentFunctionOrMethod());
  const Expr *first = local.getInit();
  const bool isFixed = first && !first->isValueDependent() && first->isEvaluatable(tables.context);
  if (!owner || sideOf(*owner) == Side::Host || !local.isReferenced() || !isFixed)
    return;
  for (const VarDecl *symbol : namesakes)
    if (tables.context.hasSimilarType(symbol->getType(), local.getType()) &&
        isVisibleIn(*symbol, *owner))
      tables.module.hidingLocals.push_back(
          {tables.declarations.variable(*symbol), tables.places.at(local.getLocation())});
}

} // namespace
} // namespace cuconst::lowering

cuconst::Module cuconst::lower(const ParsedUnit &unit) {
  using namespace lowering;
  Collector collector;
  for (Decl *declaration : unit.declarations)
    collector.TraverseDecl(declaration);

  Tables tables(unit, unit.sema.getASTContext());
  llvm::DenseMap<DeclarationName, std::vector<const VarDecl *>> constants;
  for (const VarDecl *variable : collector.variables) {
    if (isDeclaredConstant(*variable))
      constants[variable->getDeclName()].push_back(variable);
    if (variable->isFileVarDecl() || isDeclaredConstant(*variable))
      tables.declarations.variable(*variable);
    else if (const auto named = constants.find(variable->getDeclName()); named != constants.end())
      noteHiding(tables, *variable, named->second);
  }
  for (const FunctionDecl *function : collector.functions)
    tables.declarations.function(*function);
  addUnparsedFunctions(tables);
  tables.declarations.lowerPending();
  if (!constants.empty())
    addStrayMentions(tables, collector.definitions);
  return std::move(tables.module);
}
