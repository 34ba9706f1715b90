#include "tool/frontend/Compiler.h"
#include "analysis/lowering/Lower.h"
#include "tool/frontend/BracedSizes.h"
#include "tool/frontend/HeaderStubs.h"
#include "tool/project/Installation.h"

#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace cuconst {

/// A flood of errors says nothing more.
static constexpr size_t MaxDescribedErrors = 200;

Compiler::Compiler(llvm::IntrusiveRefCntPtr<Disk> disk, llvm::ArrayRef<std::string> arguments,
                   const std::string &file)
    : disk(disk) {
  std::vector<const char *> words{"/cuconst-lint/bin/clang", "--no-default-config",
                                  "-fsyntax-only",           "-fno-spell-checking",
                                  "-resource-dir",           ClangResources.data()};
  for (const std::string &argument : arguments)
    words.push_back(argument.c_str());
  words.push_back(file.c_str());
  DiagnosticOptions options;
  std::shared_ptr<CompilerInvocation> invocation = createInvocation(
      words,
      {.Diags = CompilerInstance::createDiagnostics(*disk, options, this, false), .VFS = disk});
  if (!invocation)
    return;
  // We check for ourselves that a precompiled header suits the unit.
  invocation->getPreprocessorOpts().DisablePCHOrModuleValidation =
      DisableValidationForModuleKind::PCH;
  invocation->getFrontendOpts().DisableFree = true;
  // nvcc asks only that a symbol's constructor be empty on the device, and counts std::pair's so.
  invocation->getLangOpts().GPUAllowDeviceInit = true;
  invocation->getDiagnosticOpts().ShowCarets = false;
  instance = std::make_unique<CompilerInstance>(std::move(invocation));
  instance->setVirtualFileSystem(disk);
  instance->createDiagnostics(this, false);
  // After a fatal error Clang stops instantiating templates, and cudaMemcpyToSymbol is one.
  instance->getDiagnostics().setFatalsAsError(true);
}

void Compiler::watchTokens(std::function<void(const Token &)> onToken) {
  instance->getPreprocessor().setTokenWatcher(
      [this, sizes = BracedSizes(instance->getPreprocessor()),
       onToken = std::move(onToken)](const Token &token) mutable {
        sizes.see(token);
        if (forgiven)
          std::exchange(forgiven, nullptr)->setInvalidDecl(false);
        onToken(token);
      });
}

Location locationOf(const SourceManager &sources, SourceLocation location) {
  if (location.isInvalid())
    return {};
  const auto [file, offset] = sources.getDecomposedExpansionLoc(location);
  const OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (!entry)
    return {};
  return {{sources.getFileManager().getCanonicalName(*entry).str()},
          sources.getLineNumber(file, offset),
          sources.getColumnNumber(file, offset)};
}

/// nvcc accepts these, and Clang's AST is whole in spite of them.
static bool isHarmless(unsigned id) {
  return llvm::is_contained<unsigned>(
      {diag::err_ref_bad_target, diag::err_ref_bad_target_global_initializer,
       diag::err_cuda_device_exceptions, diag::err_cuda_host_shared, diag::err_cuda_vla,
       diag::err_capture_bad_target, diag::err_deduction_guide_target_attr,
       diag::err_attributes_are_not_compatible, diag::err_asm_invalid_escape,
       diag::err_asm_invalid_input_constraint, diag::err_asm_invalid_output_constraint,
       diag::err_asm_unknown_register_name, diag::err_asm_invalid_input_size,
       diag::err_asm_invalid_output_size, diag::err_typecheck_invalid_restrict_not_pointer},
      id);
}

static const FunctionDecl *currentFunction(CompilerInstance *instance) {
  return instance && instance->hasSema() ? instance->getSema().getCurFunctionDecl(true) : nullptr;
}

static bool isInHostInitialiser(CompilerInstance *instance) {
  return instance && instance->hasSema() &&
         llvm::any_of(instance->getSema().ExprEvalContexts, [](const auto &context) {
           const auto *variable = dyn_cast_or_null<VarDecl>(context.ManglingContextDecl);
           return variable && !variable->template hasAttr<CUDAConstantAttr>() &&
                  !variable->template hasAttr<CUDADeviceAttr>();
         });
}

void Compiler::addError(SourceLocation location, std::string message) {
  ParseError &error = errors.emplace_back(location);
  if (const FunctionDecl *function = currentFunction(instance.get()))
    error.side = sideOf(*function);
  else if (isInHostInitialiser(instance.get()))
    error.side = Side::Host;
  if (errors.size() > MaxDescribedErrors) {
    error.message = "one of many errors";
    return;
  }
  error.message = std::move(message);
  if (location.isValid())
    error.where = locationOf(instance->getSourceManager(), location);
}

/// The variable whose name or bounds stand there.
static Decl *declarationAt(const Sema &sema, SourceLocation location) {
  Decl *last = nullptr;
  for (Decl *declared : sema.CurContext->noload_decls())
    if (isa<VarDecl>(declared) && declared->getLocation().isValid() &&
        !sema.getSourceManager().isBeforeInTranslationUnit(location, declared->getLocation()))
      last = declared;
  return last;
}

/// In one of Thrust's back ends, or in a header that one includes.
static bool isInBackend(const SourceManager &sources, SourceLocation location) {
  for (location = sources.getExpansionLoc(location);
       location.isValid() && sources.isInSystemHeader(location);
       location = sources.getIncludeLoc(sources.getFileID(location)))
    if (isBackend(sources.getFilename(location)))
      return true;
  return false;
}

/// In a header of Thrust, CUB, libcu++ or the half-precision types.
static bool isInCccl(const SourceManager &sources, SourceLocation location) {
  const StringRef file = sources.getFilename(sources.getSpellingLoc(location));
  return llvm::any_of(std::array{"/thrust/", "/cub/", "/cuda/std/", "/cuda/__", "p16.h", "f16.h"},
                      [&](const char *part) { return file.contains(part); });
}

/// Those libraries also bring in many of the standard headers.
static bool namesLibrary(StringRef message) {
  return llvm::any_of(
      std::array{"thrust", "'cub", "cub::", "std'", "'std::", "cuda::", "'cuda'", "half", "bfloat"},
      [&](const char *name) { return message.contains(name); });
}

bool Compiler::counts(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) const {
  if (level < DiagnosticsEngine::Error || isHarmless(diagnostic.getID()))
    return false;
  if (diagnostic.getLocation().isValid() &&
      isInBackend(diagnostic.getSourceManager(), diagnostic.getLocation()))
    return false;
  // We do not read the bodies of library functions.
  const FunctionDecl *function = currentFunction(instance.get());
  return !function || !instance->getSourceManager().isInSystemHeader(function->getLocation());
}

void Compiler::HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) {
  // GCC lets an array of variable length have an initialiser.
  if (diagnostic.getID() == diag::err_variable_object_no_init &&
      !instance->getSema().inTemplateInstantiation()) {
    isInError = false;
    forgiven = declarationAt(instance->getSema(), diagnostic.getLocation());
    return;
  }
  mindsSides |= llvm::is_contained<unsigned>(
      {diag::err_cuda_ovl_target, diag::err_member_decl_does_not_match,
       diag::note_ovl_candidate_bad_target, diag::note_cuda_ovl_candidate_target_mismatch},
      diagnostic.getID());
  if (level != DiagnosticsEngine::Note)
    isInError = counts(level, diagnostic);
  if (!isInError)
    return;
  const SourceLocation location = diagnostic.getLocation();
  if (level != DiagnosticsEngine::Note) {
    llvm::SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    addError(location, message.str().str());
    errors.back().isMissingHeader = diagnostic.getID() == diag::err_pp_file_not_found;
    errors.back().isRefusal = diagnostic.getID() == diag::err_pp_hash_error;
    errors.back().isUnknownName =
        llvm::is_contained<unsigned>({diag::err_undeclared_var_use, diag::err_unknown_typename,
                                      diag::err_no_template, diag::err_no_member},
                                     diagnostic.getID());
    errors.back().involvesLibrary = namesLibrary(message);
  }
  if (location.isValid() && isInCccl(diagnostic.getSourceManager(), location))
    errors.back().involvesLibrary = true;
  if (onBlame)
    onBlame(location);
}

} // namespace cuconst
