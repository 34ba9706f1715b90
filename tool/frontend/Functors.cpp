#include "tool/frontend/Functors.h"
#include "tool/frontend/SymbolReach.h"

#include "analysis/lowering/Traits.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cuconst {
namespace {

using lowering::isSystem;

/// Lowering has a model of it, and instantiates all that it calls.
bool isModelled(const FunctionDecl &callee) {
  using enum Standard;
  const auto *method = dyn_cast<CXXMethodDecl>(&callee);
  const NamedDecl &named = method ? static_cast<const NamedDecl &>(*method->getParent()) : callee;
  return llvm::is_contained({Same, Reference, Invoke, CallOnce, MakeOwner, UniquePointer, Function,
                             Thread, JoiningThread},
                            lowering::standardOf(named));
}

bool mayBeCalledByLibrary(const FunctionDecl &method) {
  const bool hasNameOfRequirement =
      method.getIdentifier() &&
      llvm::is_contained({"allocate", "deallocate", "lock", "unlock", "try_lock"},
                         method.getName());
  const auto *member = dyn_cast<CXXMethodDecl>(&method);
  const bool isVirtual = member && (member->isVirtual() || member->hasAttr<OverrideAttr>() ||
                                    member->getParent()->hasAnyDependentBases());
  return hasNameOfRequirement || isVirtual || method.isOverloadedOperator() ||
         isa<CXXConstructorDecl, CXXDestructorDecl, CXXConversionDecl>(method);
}

/// Finds the user's classes among the template arguments of the library functions that are used.
class Finder : public DynamicRecursiveASTVisitor {
public:
  Finder() { ShouldVisitTemplateInstantiations = true; }

  bool VisitCallExpr(CallExpr *call) override { return visit(call->getDirectCallee()); }
  bool VisitCXXConstructExpr(CXXConstructExpr *call) override {
    return visit(call->getConstructor());
  }

  llvm::SetVector<CXXRecordDecl *> records;

private:
  bool visit(const FunctionDecl *callee) {
    if (!callee || !isSystem(*callee) || !seen.insert(callee).second || isModelled(*callee))
      return true;
    if (const TemplateArgumentList *arguments = callee->getTemplateSpecializationArgs())
      add(arguments->asArray());
    if (const auto *owner = dyn_cast<ClassTemplateSpecializationDecl>(callee->getDeclContext()))
      add(owner->getTemplateArgs().asArray());
    return true;
  }

  void add(llvm::ArrayRef<TemplateArgument> arguments) {
    for (const TemplateArgument &argument : arguments) {
      if (argument.getKind() == TemplateArgument::Pack)
        add(argument.pack_elements());
      CXXRecordDecl *record = argument.getKind() == TemplateArgument::Type
                                  ? argument.getAsType().getNonReferenceType()->getAsCXXRecordDecl()
                                  : nullptr;
      if (!record || !seen.insert(record).second)
        continue;
      const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(record);
      if (instance)
        add(instance->getTemplateArgs().asArray());
      // Even the class may be instantiated only by the library.
      if (instance && !record->hasDefinition())
        record = instance->getSpecializedTemplate()->getTemplatedDecl();
      if (!isSystem(*record) && record->hasDefinition() &&
          (instance || !record->isDependentContext()))
        addWithParts(*record->getDefinition());
    }
  }

  /// Whoever makes or destroys an object does the same to its bases and members.
  void addWithParts(CXXRecordDecl &record) {
    if (!records.insert(&record))
      return;
    const auto addPart = [&](QualType type) {
      type = record.getASTContext().getBaseElementType(type);
      const auto *open = type->getAs<TemplateSpecializationType>();
      const auto *pattern =
          open && type->isDependentType()
              ? dyn_cast_or_null<ClassTemplateDecl>(open->getTemplateName().getAsTemplateDecl())
              : nullptr;
      if (!pattern)
        add(TemplateArgument(type));
      else if (CXXRecordDecl *part = pattern->getTemplatedDecl()->getDefinition();
               part && !isSystem(*part))
        addWithParts(*part);
    };
    for (const CXXBaseSpecifier &base : record.bases())
      addPart(base.getType());
    for (const FieldDecl *member : record.fields())
      addPart(member->getType());
  }

  llvm::DenseSet<const Decl *> seen;
};

} // namespace

IdleTemplates instantiateFunctors(Sema &sema, llvm::ArrayRef<Decl *> declarations) {
  Finder finder;
  for (Decl *declaration : declarations)
    finder.TraverseDecl(declaration);
  SymbolReach reach(declarations);
  std::string remaining;
  for (CXXRecordDecl *record : finder.records)
    for (Decl *member : record->decls()) {
      FunctionDecl *method = member->getAsFunction();
      if (!method || !mayBeCalledByLibrary(*method))
        continue;
      const FunctionTemplateDecl *generic = method->getDescribedFunctionTemplate();
      while (generic && generic->getInstantiatedFromMemberTemplate() &&
             !generic->getTemplatedDecl()->hasBody())
        generic = generic->getInstantiatedFromMemberTemplate();
      const bool isOpen = method->isDependentContext();
      const FunctionDecl *pattern = generic  ? generic->getTemplatedDecl()
                                    : isOpen ? method
                                             : method->getTemplateInstantiationPattern();
      if (!pattern || (!isOpen && method->hasBody()) || !reach.reachesSymbol(*pattern))
        continue;
      if (!isOpen && method->getOverloadedOperator() == OO_Call)
        sema.InstantiateFunctionDefinition(method->getLocation(), method, true);
      else
        remaining = method->getQualifiedNameAsString();
    }
  sema.PerformPendingInstantiations();
  return {remaining, reach.calledElsewhere};
}

} // namespace cuconst
