#include "tool/frontend/HeaderAudit.h"

#include "tool/index/LexicalIndex.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/Expr.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/Builtins.h"
#include "clang/Lex/MacroInfo.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace cuconst {

uint64_t identityOf(FileEntryRef file) {
  return (file.getUniqueID().getFile() ^ (file.getUniqueID().getDevice() << 40)) & INT64_MAX;
}

void useHeaders(CompilerInstance &instance, Disk &disk, const SharedHeaders &headers) {
  for (const SharedHeaders *link = &headers; link; link = link->base) {
    disk.add(link->sourcePath(), link->source());
    disk.addLink(link->path(), link->memoryFile());
  }
  instance.getPreprocessorOpts().ImplicitPCHInclude = headers.path();
  instance.getPreprocessorOpts().AllowPCHWithCompilerErrors = true;
}

bool suitsArguments(const HeaderIndex &index, llvm::ArrayRef<std::string> own,
                    llvm::vfs::FileSystem &disk) {
  for (const auto &[position, argument] : llvm::enumerate(own)) {
    if (argument.starts_with("-D") || argument.starts_with("-U")) {
      const NameHash name = nameHash(StringRef(argument).slice(2, argument.find_first_of("=(")));
      if (llvm::binary_search(index.testedFirst, name) ||
          llvm::binary_search(index.testedLater, name))
        return false;
    }
    if (argument != "-I" && argument != "-iquote")
      continue;
    // Most names begin with one of a few folders.
    llvm::StringMap<bool> exists;
    for (const StringRef name : index.searched) {
      const auto [first, isNew] = exists.try_emplace(name.split('/').first);
      if (isNew)
        first->second = disk.exists(own[position + 1] + "/" + first->first());
      if (first->second && disk.exists(own[position + 1] + "/" + name))
        return false;
    }
  }
  return true;
}

HeaderAudit::HeaderAudit(const HeaderIndex &index, const SourceManager &sources)
    : index(index), sources(sources) {
  for (const HeaderIndex::Inclusion &inclusion : index.inclusions)
    hidden.insert(inclusion.to);
  reveal(0);
}

void HeaderAudit::reveal(uint64_t file) {
  const auto *next = llvm::partition_point(llvm::ArrayRef(index.inclusions),
                                           [&](const auto &each) { return each.from < file; });
  for (; next != llvm::ArrayRef(index.inclusions).end() && next->from == file; ++next)
    if (hidden.erase(next->to))
      reveal(next->to);
}

void HeaderAudit::InclusionDirective(SourceLocation, const Token &, StringRef, bool,
                                     CharSourceRange, OptionalFileEntryRef file, StringRef,
                                     StringRef, const clang::Module *, bool,
                                     SrcMgr::CharacteristicKind) {
  if (!file || !hidden.erase(identityOf(*file)))
    return;
  if (!configuringMacro.empty())
    problem = "it sets " + configuringMacro.str() + " before a system header";
  reveal(identityOf(*file));
}

bool HeaderAudit::isVisible(SourceLocation location) const {
  if (hidden.empty() || !sources.isLoadedSourceLocation(location))
    return true;
  const OptionalFileEntryRef file =
      sources.getFileEntryRefForID(sources.getFileID(sources.getExpansionLoc(location)));
  return !file || !hidden.contains(identityOf(*file));
}

bool HeaderAudit::isRepeated(SourceLocation location) const {
  location = sources.getExpansionLoc(location);
  const OptionalFileEntryRef file = sources.getFileEntryRefForID(sources.getFileID(location));
  return file && !sources.isLoadedSourceLocation(location) &&
         llvm::any_of(index.inclusions,
                      [&](const auto &each) { return each.to == identityOf(*file); });
}

void HeaderAudit::blame(SourceLocation location) {
  if (location.isValid() && (!isVisible(location) || !isVisible(sources.getSpellingLoc(location)) ||
                             isRepeated(location)))
    problem = "an error involves " + sources.getFilename(sources.getSpellingLoc(location)).str();
}

void HeaderAudit::change(const Token &name) {
  if (sources.getFileEntryRefForID(sources.getFileID(name.getLocation())) &&
      !sources.isInSystemHeader(name.getLocation()))
    if (const StringRef spelled = name.getIdentifierInfo()->getName();
        llvm::binary_search(index.testedLater, nameHash(spelled)))
      configuringMacro = spelled;
}

void HeaderAudit::use(const Token &name, const MacroDefinition &macro) {
  // The C library defines NULL and its like afresh in many headers.
  if (const MacroDirective *directive = macro.getLocalDirective();
      directive && !isVisible(directive->getLocation()) &&
      !sources.isInSystemHeader(sources.getSpellingLoc(name.getLocation()))) {
    while (directive && !isVisible(directive->getLocation()))
      directive = directive->getPrevious();
    if (!directive)
      problem = "it does not include the header of " + name.getIdentifierInfo()->getName().str();
  }
}

namespace {

/// Clang declares one such as `__builtin_bswap32` where it is first used, and it needs no header.
bool isBuiltIn(const NamedDecl &declared) {
  const auto *function = dyn_cast<FunctionDecl>(&declared);
  const unsigned id = function && function->isImplicit() ? function->getBuiltinID() : 0;
  return id && !declared.getASTContext().BuiltinInfo.isPredefinedLibFunction(id);
}

class Uses : public DynamicRecursiveASTVisitor {
public:
  explicit Uses(const HeaderAudit &audit) : audit(audit) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *use) override { return isDeclared(use->getDecl()); }
  bool VisitTagTypeLoc(TagTypeLoc use) override { return isDeclared(use.getDecl()); }
  bool VisitTypedefTypeLoc(TypedefTypeLoc use) override { return isDeclared(use.getDecl()); }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc use) override {
    return isDeclared(use.getTypePtr()->getTemplateName().getAsTemplateDecl());
  }

  const NamedDecl *last = nullptr;

private:
  bool isDeclared(const NamedDecl *declared) {
    last = declared;
    return !declared || isBuiltIn(*declared) ||
           llvm::any_of(declared->redecls(),
                        [&](const Decl *each) { return audit.isVisible(each->getLocation()); });
  }
  const HeaderAudit &audit;
};

} // namespace

std::string HeaderAudit::objection(llvm::ArrayRef<Decl *> declarations) {
  Uses uses(*this);
  if (hidden.empty() ||
      llvm::all_of(declarations, [&](Decl *each) { return uses.TraverseDecl(each); }))
    return problem;
  return "it does not include the header of " + uses.last->getNameAsString();
}

} // namespace cuconst
