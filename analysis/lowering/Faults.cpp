#include "analysis/lowering/Faults.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

/// Finds the identifiers that the tree accounts for.
class Census : public DynamicRecursiveASTVisitor {
public:
  bool VisitNamedDecl(NamedDecl *declared) override {
    used.insert(declared->getLocation());
    if (!declared->getParentFunctionOrMethod() && !isa<ParmVarDecl>(declared) &&
        !declared->isTemplateParameter())
      heads.try_emplace(declared->getLocation(), false);
    return true;
  }
  bool VisitFunctionDecl(FunctionDecl *function) override {
    if (function->hasSkippedBody())
      heads[function->getLocation()] = true;
    if (function->doesThisDeclarationHaveABody())
      bodies.push_back(function->getSourceRange());
    const auto *constructor = dyn_cast<CXXConstructorDecl>(function);
    if (const IdentifierInfo *name =
            constructor ? constructor->getParent()->getIdentifier() : function->getIdentifier())
      declarations.emplace_back(name, function);
    return true;
  }
  bool VisitVarDecl(VarDecl *variable) override {
    if (variable->isFileVarDecl() && variable->getIdentifier() && !variable->isTemplated())
      declarations.emplace_back(variable->getIdentifier(), variable);
    return true;
  }
  bool VisitDeclRefExpr(DeclRefExpr *name) override { return use(name->getLocation()); }
  bool VisitMemberExpr(MemberExpr *access) override { return use(access->getMemberLoc()); }
  bool VisitOverloadExpr(OverloadExpr *name) override { return use(name->getNameLoc()); }
  bool VisitCXXDependentScopeMemberExpr(CXXDependentScopeMemberExpr *access) override {
    return access->containsErrors() || use(access->getMemberLoc());
  }
  bool VisitDependentScopeDeclRefExpr(DependentScopeDeclRefExpr *name) override {
    return use(name->getLocation());
  }
  bool VisitTagTypeLoc(TagTypeLoc type) override { return use(type.getNameLoc()); }
  bool VisitTypedefTypeLoc(TypedefTypeLoc type) override { return use(type.getNameLoc()); }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc type) override {
    return use(type.getTemplateNameLoc());
  }
  bool VisitCXXDestructorDecl(CXXDestructorDecl *destructor) override {
    return use(destructor->getNameInfo().getEndLoc());
  }
  bool VisitDesignatedInitExpr(DesignatedInitExpr *item) override {
    for (const DesignatedInitExpr::Designator &designator : item->designators())
      if (designator.isFieldDesignator())
        use(designator.getFieldLoc());
    return true;
  }
  bool VisitLambdaExpr(LambdaExpr *lambda) override {
    for (const LambdaCapture &capture : lambda->explicit_captures())
      use(capture.getLocation());
    return true;
  }
  bool TraverseConstructorInitializer(CXXCtorInitializer *initialiser) override {
    use(initialiser->getSourceLocation());
    return DynamicRecursiveASTVisitor::TraverseConstructorInitializer(initialiser);
  }

  llvm::DenseSet<SourceLocation> used;
  /// The names of the declarations outside functions, and whether a skipped body follows.
  llvm::DenseMap<SourceLocation, bool> heads;
  std::vector<SourceRange> bodies;
  std::vector<std::pair<const IdentifierInfo *, const NamedDecl *>> declarations;

private:
  bool use(SourceLocation location) {
    if (location.isValid())
      used.insert(location);
    return true;
  }
};

constexpr auto ByPosition = [](const auto &a, const auto &b) { return a.position < b.position; };

} // namespace

Faults::Faults(const ParsedUnit &unit) : unit(unit), sources(unit.sema.getSourceManager()) {
  for (const ParseFault &fault : unit.errors)
    if (fault.location.isValid())
      for (FileIDAndOffset at = positionOf(fault.location); at.first.isValid();
           at = sources.getDecomposedIncludedLoc(at.first))
        errors.push_back({at, &fault});
  llvm::stable_sort(errors, ByPosition);
  if (any())
    findUnparsedNames();
}

void Faults::findUnparsedNames() {
  Census census;
  for (Decl *declaration : unit.declarations)
    census.TraverseDecl(declaration);
  for (const auto &[name, declared] : census.declarations)
    byName[name].push_back(declared);

  std::vector<std::vector<UnparsedName>> runs(1);
  bool isSkipped = false;
  for (const LoggedName &name : unit.names)
    if (const auto head = census.heads.find(name.location); head != census.heads.end()) {
      isSkipped = head->second;
      if (!runs.back().empty())
        runs.emplace_back();
    } else if (!isSkipped && !census.used.contains(name.location)) {
      lost.push_back({positionOf(name.location), name.identifier});
      runs.back().push_back(lost.back());
    }
  llvm::stable_sort(lost, ByPosition);

  llvm::DenseSet<FileIDAndOffset> inside;
  for (const SourceRange body : census.bodies)
    for (const UnparsedName &name : recoveryFor(body))
      inside.insert(name.position);
  for (std::vector<UnparsedName> &run : runs) {
    llvm::erase_if(run, [&](const UnparsedName &name) { return inside.contains(name.position); });
    if (!run.empty())
      outside.push_back(std::move(run));
  }
}

FileIDAndOffset Faults::positionOf(SourceLocation location) const {
  return sources.getDecomposedExpansionLoc(location);
}

template <class Entry>
ArrayRef<Entry> Faults::within(const std::vector<Entry> &sorted, SourceRange range) const {
  if (sorted.empty() || range.isInvalid())
    return {};
  const CharSourceRange whole = sources.getExpansionRange(range);
  const FileIDAndOffset begin = positionOf(whole.getBegin());
  FileIDAndOffset end = positionOf(whole.getEnd());
  if (end.first != begin.first)
    end = {begin.first, UINT_MAX};
  const auto first =
      llvm::partition_point(sorted, [&](const Entry &each) { return each.position < begin; });
  const auto last = std::partition_point(first, sorted.end(),
                                         [&](const Entry &each) { return each.position <= end; });
  return ArrayRef(sorted).slice(first - sorted.begin(), last - first);
}

size_t Faults::countIn(SourceRange range) const { return within(errors, range).size(); }

ArrayRef<UnparsedName> Faults::recoveryFor(SourceRange range) const { return within(lost, range); }

const ParseFault &Faults::cause(FileIDAndOffset position) const {
  const auto [file, offset] = position;
  const FileIDAndOffset lineEnd(
      file, std::min<size_t>(sources.getBufferData(file).find('\n', offset), UINT_MAX));
  const auto after =
      llvm::partition_point(errors, [&](const Error &each) { return each.position <= lineEnd; });
  if (after != errors.begin() && std::prev(after)->position.first == file)
    return *std::prev(after)->fault;
  return after != errors.end() && after->position.first == file ? *after->fault
                                                                : unit.errors.front();
}

ArrayRef<const NamedDecl *> Faults::named(const IdentifierInfo *identifier) const {
  const auto found = byName.find(identifier);
  return found == byName.end() ? ArrayRef<const NamedDecl *>() : ArrayRef(found->second);
}

} // namespace cuconst::lowering
