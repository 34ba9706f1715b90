#include "analysis/lowering/Inventory.h"

#include "clang/AST/ASTLambda.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"

using namespace clang;
using namespace clang::ast_matchers;

namespace cuconst::lowering {

void addStrayMentions(Tables &tables, ArrayRef<const FunctionDecl *> definitions) {
  llvm::DenseSet<SourceLocation> instantiated;
  for (const FunctionDecl *function : definitions)
    if (!function->isTemplated())
      instantiated.insert(function->getBody()->getBeginLoc());
  const auto mentions = findAll(
      declRefExpr(to(anyOf(varDecl(hasGlobalStorage()), functionDecl(isTemplateInstantiation()))))
          .bind("name"));
  for (const FunctionDecl *function : definitions) {
    const Stmt &body = *function->getBody();
    // A template stands for itself only until it has an instance. So does a lambda within one.
    if (function->isTemplated() &&
        (instantiated.contains(body.getBeginLoc()) || isLambdaCallOperator(function)))
      continue;
    SourceRange arguments;
    for (const BoundNodes &found : match(mentions, body, tables.context)) {
      const auto &name = *found.getNodeAs<DeclRefExpr>("name");
      // What a template's argument names is used where the instance uses it.
      if (name.hasExplicitTemplateArgs()) {
        arguments = {name.getLAngleLoc(), name.getRAngleLoc()};
      } else if (arguments.fullyContains(name.getSourceRange())) {
        continue;
      }
      if (!isa<VarDecl>(name.getDecl()))
        continue;
      const auto &variable = *cast<VarDecl>(name.getDecl());
      // An operand of `sizeof` is no use, nor is a constant that the compiler puts in.
      if (name.isNonOdrUse() || variable.isTemplated() || !isDeclaredConstant(variable) ||
          tables.mentions.contains(name.getLocation()) ||
          !tables.mentions.insert(name.getBeginLoc()).second)
        continue;
      StrayMention stray{tables.declarations.variable(variable),
                         tables.places.at(name.getBeginLoc()), function->isTemplated()};
      if (tables.faults.any() && !stray.isInTemplate)
        stray.parseError = tables.places.string(
            tables.faults.cause(tables.faults.positionOf(name.getLocation())).message);
      tables.module.strayMentions.push_back(stray);
    }
  }
}

} // namespace cuconst::lowering
