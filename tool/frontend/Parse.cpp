#include "tool/frontend/Parse.h"

#include "analysis/ir/SortUnique.h"
#include "analysis/ir/Verifier.h"
#include "analysis/link/Assembly.h"
#include "analysis/models/Registry.h"
#include "tool/frontend/Architecture.h"
#include "tool/frontend/Compiler.h"
#include "tool/frontend/Functors.h"
#include "tool/frontend/GpuLibraries.h"
#include "tool/frontend/HeaderAudit.h"
#include "tool/frontend/MergedSides.h"
#include "tool/frontend/UserMacros.h"

#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/HeaderSearch.h"

using namespace clang;

namespace cuconst {
namespace {

constexpr size_t MaxCauses = 10;
constexpr llvm::StringLiteral StartName = "cuconst-start.h";

/// The prelude reads headers that nvcc does not, such as cuda.h with its parameter `N`. So a macro
/// like -DN=4 is set aside meanwhile, unless it is meant for the toolkit.
std::string startOfUnit(const Arguments &arguments) {
  std::string before;
  std::string after;
  for (llvm::StringRef flag : arguments.own)
    if (flag.consume_front("-D") && !flag.starts_with("CUDA")) {
      const llvm::StringRef name = flag.substr(0, flag.find_first_of("=("));
      before += text("#pragma push_macro(\"{0}\")\n#undef {0}\n", name);
      after += text("#pragma pop_macro(\"{0}\")\n", name);
    }
  return text("{0}#include <{1}>\n{2}", before, PreludeName, after);
}

struct Shortcuts {
  const SharedHeaders *headers = nullptr;
  bool skipsBodies = true;
  bool stubsBackends = true;
};

struct Pass {
  enum Kind : uint8_t { Refused, Done, NeedsOwnHeaders, NeedsBackends, NeedsBodies };
  Kind kind = Refused;
  bool isForDevice = false;
  std::string objection;
  cuconst::Module module;
  std::vector<ParseError> errors;
  Reading reading;
  std::vector<NameHash> idleCalls;
  bool testsArchitecture = false;
  bool mindsSides = false;

  /// Of a unit's two passes, each supplies the code of its own side.
  bool answersFor(Side side) const {
    return side == Side::Both ||
           (isForDevice ? side != Side::Host : side == Side::Host || !testsArchitecture);
  }
};

class Consumer : public ASTConsumer {
public:
  Consumer(Compiler &compiler, const Input &input, Shortcuts shortcuts, HeaderAudit *audit,
           Pass &pass)
      : compiler(compiler), input(input), shortcuts(shortcuts), audit(audit), pass(pass) {}

  bool shouldSkipFunctionBody(Decl *function) override {
    if (compiler.instance->getSourceManager().isInSystemHeader(function->getLocation()))
      return true;
    // The host starts a functor's body through a library.
    const FunctionDecl &declared = *function->getAsFunction();
    return !pass.isForDevice && !pass.answersFor(sideOf(declared)) &&
           declared.getOverloadedOperator() != OO_Call;
  }

  void HandleTranslationUnit(ASTContext &context) override {
    // Clang has let go of this scope, but needs it to declare a built-in for the code that we have
    // it make, such as the assignment of a class with an array.
    Sema &sema = compiler.instance->getSema();
    sema.TUScope = sema.getCurScope();
    std::vector<Decl *> declarations;
    for (Decl *declaration : context.getTranslationUnitDecl()->noload_decls())
      if (!declaration->isFromASTFile() && declaration->getLocation().isValid() &&
          !context.getSourceManager().isInSystemHeader(declaration->getLocation()))
        declarations.push_back(declaration);
    if (const ParseError *error = firstCurable()) {
      pass.kind = Pass::NeedsBackends;
      pass.objection = "error: " + error->message;
      return;
    }
    const IdleTemplates idle = instantiateFunctors(sema, declarations);
    pass.idleCalls = idle.calls;
    if (!idle.important.empty() && shortcuts.skipsBodies) {
      pass.kind = Pass::NeedsBodies;
      pass.objection = "only a library instantiates " + idle.important;
      return;
    }
    if (audit)
      pass.objection = audit->objection(declarations);
    if (!pass.objection.empty()) {
      pass.kind = Pass::NeedsOwnHeaders;
      return;
    }
    std::vector<ParseFault> errors;
    for (const ParseError &error : compiler.errors)
      errors.push_back({error.location, error.message});
    GpuLibraries libraries(context.getSourceManager());
    pass.module =
        lower({sema, std::move(declarations), errors, pass.reading.names,
               !input.command.build.mayBeCuda, std::bind_front(&GpuLibraries::mayWait, &libraries),
               std::bind_front(&Reading::skips, &pass.reading)});
    pass.reading.names = {};
    pass.kind = Pass::Done;
  }

private:
  /// An error that may come from the lack of Thrust's back ends.
  const ParseError *firstCurable() const {
    if (compiler.disk->hasStubbedBackends ||
        (shortcuts.headers && shortcuts.headers->index.hasStubbedBackends))
      for (const ParseError &error : compiler.errors)
        if (pass.answersFor(error.side) && !error.isMissingHeader &&
            (error.involvesLibrary || (error.isUnknownName && pass.reading.unfound.empty())))
          return &error;
    return nullptr;
  }

  Compiler &compiler;
  const Input &input;
  Shortcuts shortcuts;
  HeaderAudit *audit;
  Pass &pass;
};

class UnitParser : public ASTFrontendAction {
public:
  UnitParser(const Input &input, const Arguments &arguments, Shortcuts shortcuts,
             const Drafts &drafts)
      : disk(llvm::makeIntrusiveRefCnt<Disk>(drafts)), input(input), arguments(arguments),
        shortcuts(shortcuts) {
    disk->add(joinPath(StandInFolder, HipTwinsName), arguments.hipTwins);
    disk->add(joinPath(StandInFolder, StartName), startOfUnit(arguments));
    disk->forcedIncludes = input.command.preIncludes;
    if (input.command.window)
      disk->window.emplace(input.file(), *input.command.window);
  }

  /// Tries again with nvcc's looser rule for functions, if that may fix the errors.
  Pass parse(bool isForDevice) {
    Pass strict = parseWithShortcuts(isForDevice);
    if (mergesSides || !strict.mindsSides || strict.errors.empty())
      return strict;
    mergesSides = true;
    Pass loose = parseWithShortcuts(isForDevice);
    mergesSides = loose.kind == Pass::Done && loose.errors.size() < strict.errors.size();
    return std::move(mergesSides ? loose : strict);
  }

  llvm::IntrusiveRefCntPtr<Disk> disk;
  std::vector<std::string> retries;

private:
  /// Gives up one shortcut after another until the result can be trusted.
  Pass parseWithShortcuts(bool isForDevice) {
    macros = arguments.nvccMacros;
    if (isForDevice)
      llvm::append_range(macros, arguments.deviceMacros);
    while (shortcuts.headers && !suitsArguments(shortcuts.headers->index, arguments.own, *disk))
      shortcuts.headers = shortcuts.headers->base;
    for (;; retries.push_back(pass.objection)) {
      while (shortcuts.headers && shortcuts.headers->index.hasStubbedBackends &&
             !shortcuts.stubsBackends)
        shortcuts.headers = shortcuts.headers->base;
      pass = {.isForDevice = isForDevice};
      attempt();
      if (pass.kind == Pass::NeedsBodies)
        shortcuts = {nullptr, false, false};
      else if (pass.kind == Pass::NeedsBackends)
        shortcuts.stubsBackends = false;
      else if (pass.kind != Pass::Done && shortcuts.headers)
        shortcuts.headers = shortcuts.headers->base;
      else
        return std::move(pass);
    }
  }

  void attempt() {
    std::vector<std::string> words = arguments.shared;
    if (input.command.build.isCuda && !shortcuts.headers)
      llvm::append_values(words, "-include", StartName.str());
    llvm::append_range(words, arguments.own);
    disk->stubsTables = shortcuts.skipsBodies;
    disk->stubsBackends = shortcuts.stubsBackends;
    disk->hasStubbedBackends = false;
    Compiler made(disk, words, input.file());
    compiler = &made;
    if (made.isReady()) {
      made.instance->getFrontendOpts().SkipFunctionBodies = shortcuts.skipsBodies;
      // Memory is given back, since another attempt or the analysis follows.
      made.instance->getFrontendOpts().DisableFree = false;
      if (shortcuts.headers)
        useHeaders(*made.instance, *disk, *shortcuts.headers);
      made.instance->ExecuteAction(*this);
    }
    llvm::copy_if(made.errors, std::back_inserter(pass.errors),
                  [&](const ParseError &error) { return pass.answersFor(error.side); });
    pass.mindsSides = made.mindsSides && input.command.build.isCuda;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &instance, StringRef) override {
    Preprocessor &preprocessor = instance.getPreprocessor();
    defineForUserCode(preprocessor, macros);
    for (const Arguments::Alias &alias : arguments.aliases)
      preprocessor.getHeaderSearchInfo().AddIncludeAlias(alias.spelling, alias.file);
    watchReading(preprocessor, pass.reading);
    compiler->watchTokens(std::bind_front(&Reading::log, &pass.reading));
    if (mergesSides)
      mergeSides(instance);
    if (input.command.build.isCuda && !pass.isForDevice)
      watchForArchitecture(preprocessor, pass.testsArchitecture);
    auto audit = shortcuts.headers ? std::make_unique<HeaderAudit>(shortcuts.headers->index,
                                                                   instance.getSourceManager())
                                   : nullptr;
    auto consumer = std::make_unique<Consumer>(*compiler, input, shortcuts, audit.get(), pass);
    if (audit) {
      compiler->onBlame = std::bind_front(&HeaderAudit::blame, audit.get());
      preprocessor.addPPCallbacks(std::move(audit));
    }
    return consumer;
  }

  const Input &input;
  const Arguments &arguments;
  Shortcuts shortcuts;
  std::vector<std::string> macros;
  bool mergesSides = false;
  Compiler *compiler = nullptr;
  Pass pass;
};

bool touchesSymbols(const cuconst::Module &module) {
  return llvm::any_of(module.variables,
                      [](const Variable &variable) { return variable.space == Space::Constant; }) ||
         llvm::any_of(module.functions, [](const Function &function) {
           return function.isSystem && namesSymbols(function.name);
         });
}

/// A header that comes before all symbols can reach one only if the code uses something of it, and
/// that would be a parse error.
void sortMissingHeaders(const Pass &pass, BlindSpots &spots) {
  const bool isAllDeclared = llvm::all_of(pass.errors, std::mem_fn(&ParseError::isMissingHeader));
  for (const UnfoundHeader &header : pass.reading.unfound) {
    const bool isHarmless =
        isLibraryHeader(header.name, header.isAngled) || (isAllDeclared && !header.followsSymbol);
    (isHarmless ? spots.missingLibraryHeaders : spots.missingOwnHeaders)
        .push_back({header.where, header.name});
    if (!isHarmless && header.followsSymbol)
      spots.missingAfterSymbols.push_back({header.where, header.name});
  }
  sortUnique(spots.missingAfterSymbols);
  sortUnique(spots.missingLibraryHeaders);
  sortUnique(spots.missingOwnHeaders);
}

void addPass(const Pass &pass, UnitResult &result) {
  for (const ParseError &error : pass.errors) {
    if (const Note cause{error.where, error.message};
        result.causes.size() < MaxCauses && !llvm::is_contained(result.causes, cause))
      result.causes.push_back(cause);
    result.isRefused |= error.isRefusal;
  }
  result.errors += pass.errors.size();
  sortMissingHeaders(pass, result.blindSpots);
  llvm::append_range(result.blindSpots.idleCalls, pass.idleCalls);
  sortUnique(result.blindSpots.idleCalls);
  llvm::append_range(result.read, pass.reading.files);
  sortUnique(result.read);
}

} // namespace

ParseOutcome analyseUnit(const Input &input, const Arguments &arguments,
                         const SharedHeaders *headers, const ParseOptions &options) {
  UnitParser parser(input, arguments,
                    {headers, options.takesShortcuts,
                     options.takesShortcuts && input.includeClosure.sparesBackends()},
                    options.drafts);
  const Pass host = parser.parse(false);
  const Pass device = host.testsArchitecture ? parser.parse(true) : Pass{Pass::Done};
  ParseOutcome outcome{{}, parser.disk->dependencies(), parser.retries};
  UnitResult &result = outcome.result;
  addPass(host, result);
  addPass(device, result);
  if (host.kind != Pass::Done || device.kind != Pass::Done) {
    result.status = Status::Failed;
    return outcome;
  }

  const cuconst::Module code =
      assemble(host.module, host.testsArchitecture ? &device.module : nullptr,
               input.command.build.file, options.withParameters);
#ifndef NDEBUG
  llvm::cantFail(verify(code));
#endif
  result.interface = interfaceOf(code);
  const std::string bytes = pack(options.root, code);
  result.code = Packed(bytes);
  result.digest = digestOf(bytes);

  // The header that was not found may be the one that declares a symbol.
  const bool lacksHeader = input.mayLackOwnHeader() && !host.reading.unfound.empty();
  if (input.isRelevant(options.withParameters) || lacksHeader || touchesSymbols(code))
    result.status = result.causes.empty() ? Status::Analysed : Status::Partial;
  else
    result.causes = {};
  return outcome;
}

} // namespace cuconst
