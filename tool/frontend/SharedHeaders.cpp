#include "tool/frontend/SharedHeaders.h"

#include "analysis/ir/SortUnique.h"
#include "tool/files/Files.h"
#include "tool/frontend/Arguments.h"
#include "tool/frontend/Compiler.h"
#include "tool/frontend/HeaderAudit.h"

#include "clang/Frontend/FrontendAction.h"
#include "clang/Serialization/ASTWriter.h"

using namespace clang;

namespace cuconst {
namespace {

class Indexer : public PPCallbacks {
public:
  Indexer(Preprocessor &preprocessor, HeaderIndex &index)
      : preprocessor(preprocessor), sources(preprocessor.getSourceManager()), index(index) {}

  void InclusionDirective(SourceLocation at, const Token &, StringRef name, bool isAngled,
                          CharSourceRange, OptionalFileEntryRef file, StringRef searchPath,
                          StringRef, const clang::Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    const bool isListed = sources.isWrittenInMainFile(at);
    if (isListed)
      isInPrelude = name == PreludeName;
    const OptionalFileEntryRef from = sources.getFileEntryRefForID(sources.getFileID(at));
    if (isAngled || !from || from->getDir().getName() != searchPath)
      index.searched.push_back(name.str());
    if (file && from)
      index.inclusions.push_back({isInPrelude ? 0 : identityOf(*from), identityOf(*file)});
  }
  void HasInclude(SourceLocation, StringRef name, bool, OptionalFileEntryRef,
                  SrcMgr::CharacteristicKind) override {
    index.searched.push_back(name.str());
  }
  void Ifdef(SourceLocation, const Token &name, const MacroDefinition &) override { test(name); }
  void Ifndef(SourceLocation, const Token &name, const MacroDefinition &) override { test(name); }
  void Defined(const Token &name, const MacroDefinition &, SourceRange) override { test(name); }
  void If(SourceLocation, SourceRange condition, ConditionValueKind) override { test(condition); }
  void Elif(SourceLocation, SourceRange condition, ConditionValueKind, SourceLocation) override {
    test(condition);
  }
  void MacroExpands(const Token &name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    if (preprocessor.isParsingIfOrElifDirective())
      test(name);
  }

private:
  void test(StringRef name) {
    (isInPrelude ? index.testedFirst : index.testedLater).push_back(nameHash(name));
  }
  void test(const Token &name) { test(name.getIdentifierInfo()->getName()); }
  /// A name that is no macro counts as 0, and no other callback tells of it.
  void test(SourceRange condition) {
    StringRef rest = Lexer::getSourceText(sources.getExpansionRange(condition), sources,
                                          preprocessor.getLangOpts());
    const auto isInName = [](char c) { return llvm::isAlnum(c) || c == '_'; };
    for (; !(rest = rest.drop_until(isInName)).empty(); rest = rest.drop_while(isInName))
      test(rest.take_while(isInName));
  }

  Preprocessor &preprocessor;
  const SourceManager &sources;
  HeaderIndex &index;
  bool isInPrelude = false;
};

class Generator : public PCHGenerator {
public:
  Generator(CompilerInstance &instance, std::shared_ptr<PCHBuffer> buffer)
      : PCHGenerator(instance.getPreprocessor(), instance.getModuleCache(), "", "",
                     std::move(buffer), instance.getCodeGenOpts(), {}, /*AllowASTWithErrors=*/true,
                     /*IncludeTimestamps=*/false),
        instance(instance) {}

  void HandleTranslationUnit(ASTContext &context) override {
    // Each unit would load all of these, to look for errors and warnings that we ignore.
    instance.getSema().DeclsToCheckForDeferredDiags.clear();
    instance.getSema().UnusedFileScopedDecls = {};
    PCHGenerator::HandleTranslationUnit(context);
  }

private:
  CompilerInstance &instance;
};

class PrecompileAction : public ASTFrontendAction {
public:
  explicit PrecompileAction(HeaderIndex &index) : index(index) {}

  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &instance, StringRef) override {
    instance.getPreprocessor().addPPCallbacks(
        std::make_unique<Indexer>(instance.getPreprocessor(), index));
    return std::make_unique<Generator>(instance, buffer);
  }

  std::shared_ptr<PCHBuffer> buffer = std::make_shared<PCHBuffer>();

private:
  HeaderIndex &index;
};

} // namespace

std::string SharedHeaders::source() const {
  std::string lines = isCuda && !base ? "#include <" + PreludeName.str() + ">\n" : "";
  for (const std::string &name : names)
    lines += "#include <" + name + ">\n";
  return lines;
}

static std::optional<HeaderIndex> precompile(const SharedHeaders &headers, bool stubsBackends) {
  if (headers.descriptor < 0 || (headers.base && !headers.base->isBuilt))
    return std::nullopt;
  const Drafts none;
  const auto disk = llvm::makeIntrusiveRefCnt<Disk>(none);
  disk->add(headers.sourcePath(), headers.source());
  disk->stubsBackends = stubsBackends;
  Compiler compiler(disk, headers.arguments, headers.sourcePath());
  if (!compiler.isReady())
    return std::nullopt;
  HeaderIndex index = headers.base ? headers.base->index : HeaderIndex();
  CompilerInstance &instance = *compiler.instance;
  if (headers.base)
    useHeaders(instance, *disk, *headers.base);
  instance.getFrontendOpts().SkipFunctionBodies = true;
  instance.getLangOpts().CompilingPCH = true;
  instance.getLangOpts().PCHInstantiateTemplates = true;
  PrecompileAction action(index);
  instance.ExecuteAction(action);
  if (!compiler.errors.empty() || !action.buffer->IsComplete)
    return std::nullopt;
  llvm::raw_fd_ostream(headers.descriptor, false)
      .write(action.buffer->Data.data(), action.buffer->Data.size());

  llvm::append_range(index.dependencies, disk->dependencies());
  index.digest =
      llvm::xxh3_64bits(StringRef(action.buffer->Data.data(), action.buffer->Data.size()));
  index.hasStubbedBackends |= disk->hasStubbedBackends;
  sortUnique(index.inclusions);
  sortUnique(index.testedFirst);
  sortUnique(index.testedLater);
  sortUnique(index.searched);
  return index;
}

std::optional<HeaderIndex> precompile(const SharedHeaders &headers) {
  std::optional<HeaderIndex> index = precompile(headers, headers.stubsBackends);
  return index || !headers.stubsBackends ? index : precompile(headers, false);
}

} // namespace cuconst
