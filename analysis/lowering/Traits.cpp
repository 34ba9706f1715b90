#include "analysis/lowering/Traits.h"

#include "clang/AST/ASTLambda.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Index/USRGeneration.h"

using namespace clang;

namespace cuconst {

bool isDeclaredConstant(const VarDecl &variable) {
  return lowering::written<CUDAConstantAttr>(variable);
}

Side sideOf(const FunctionDecl &function) {
  using lowering::written;
  if (function.hasAttr<CUDAGlobalAttr>())
    return Side::Kernel;
  if (written<CUDADeviceAttr>(function))
    return written<CUDAHostAttr>(function) ? Side::Both : Side::Device;
  if (isLambdaCallOperator(&function)) {
    const auto *outer =
        dyn_cast_or_null<FunctionDecl>(function.getParent()->getParent()->getNonClosureAncestor());
    const Side side = outer ? sideOf(*outer) : Side::Host;
    return side == Side::Kernel ? Side::Device : side;
  }
  if (const auto *method = dyn_cast<CXXMethodDecl>(&function);
      method && method->isLambdaStaticInvoker())
    return sideOf(*method->getParent()->getLambdaCallOperator());
  const bool isInferred = function.isConstexpr() || function.isImplicit() || function.isDefaulted();
  if (!isInferred || !function.hasAttr<CUDADeviceAttr>())
    return Side::Host;
  return function.hasAttr<CUDAHostAttr>() ? Side::Both : Side::Device;
}

} // namespace cuconst

namespace cuconst::lowering {

bool isSystem(const Decl &declaration) {
  return declaration.isFromASTFile() || declaration.getLocation().isInvalid() ||
         declaration.getASTContext().getSourceManager().isInSystemHeader(declaration.getLocation());
}

bool isLibraryFunction(const FunctionDecl &function) {
  if (const FunctionDecl *definition = nullptr; function.hasBody(definition))
    return isSystem(*definition);
  return isSystem(function) || isSystem(*function.getFirstDecl()) || function.getBuiltinID();
}

std::string scopeOf(const Decl &declaration) {
  std::string scope;
  for (const DeclContext *outer = declaration.getDeclContext(); outer; outer = outer->getParent())
    if (const auto *named = dyn_cast<NamedDecl>(outer);
        named && named->getIdentifier() && !outer->isInlineNamespace())
      scope.insert(0, named->getName().str() + (scope.empty() ? "" : "::"));
  return scope;
}

std::string keyOf(const NamedDecl &declaration) {
  llvm::SmallString<128> key;
  if (index::generateUSRForDecl(&declaration, key))
    return declaration.getQualifiedNameAsString();
  // Thrust's inline namespace is named after the architectures, which only a CUDA unit knows.
  for (size_t begin = 0; (begin = key.find("@N@THRUST_", begin)) != StringRef::npos; ++begin)
    if (const size_t end = key.find("_NS@", begin); end != StringRef::npos)
      key.erase(key.begin() + begin, key.begin() + end);
  // A template's instance can have a key of many kilobytes.
  return llvm::utohexstr(llvm::xxh3_64bits(key));
}

std::string memberName(const FieldDecl &field) {
  return field.getParent()->getNameAsString() + "::" + field.getNameAsString();
}

Standard standardOf(const NamedDecl &declaration) {
  if (!declaration.getIdentifier())
    return Standard::None;
  const auto *function = dyn_cast<FunctionDecl>(&declaration);
  if (function ? !isLibraryFunction(*function) : !isSystem(declaration))
    return Standard::None;
  return findStandard(scopeOf(declaration), declaration.getName());
}

Standard standardOf(QualType type) {
  const TagDecl *tag = isOpen(type) ? nullptr : type->getAsTagDecl();
  return tag ? standardOf(*tag) : Standard::None;
}

static llvm::ArrayRef<TemplateArgument> argumentsOf(QualType type) {
  const auto *instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return instance ? instance->getTemplateArgs().asArray() : llvm::ArrayRef<TemplateArgument>();
}

llvm::SmallVector<QualType, 4> typeArguments(QualType instance) {
  llvm::SmallVector<QualType, 4> types;
  for (const TemplateArgument &outer : argumentsOf(instance))
    for (const TemplateArgument &each :
         outer.getKind() == TemplateArgument::Pack ? outer.pack_elements() : outer)
      if (each.getKind() == TemplateArgument::Type)
        types.push_back(each.getAsType());
  return types;
}

std::optional<uint64_t> numberArgument(QualType instance) {
  for (const TemplateArgument &each : argumentsOf(instance))
    if (each.getKind() == TemplateArgument::Integral)
      return each.getAsIntegral().getLimitedValue();
  return std::nullopt;
}

bool hasLayout(const RecordDecl *record) {
  record = record ? record->getDefinition() : nullptr;
  return record && record->isCompleteDefinition() && !record->isInvalidDecl() &&
         !record->isDependentType();
}

const CXXRecordDecl *classOf(QualType type) {
  const CXXRecordDecl *record = isOpen(type) ? nullptr : type->getAsCXXRecordDecl();
  return hasLayout(record) ? record->getDefinition() : nullptr;
}

QualType objectType(const Expr &object) {
  const QualType type = object.getType();
  return !type.isNull() && type->isPointerType() ? type->getPointeeType() : type;
}

bool isOpen(QualType type) {
  return type.isNull() || type->isDependentType() || type->containsErrors() ||
         type->isUndeducedType() || type->isPlaceholderType();
}

bool isInitialisedInPlace(const VarDecl &variable) {
  return variable.isStaticLocal() && variable.getASTContext().getLangOpts().CPlusPlus &&
         variable.hasInit() && !variable.getInit()->isValueDependent() &&
         !variable.hasConstantInitialization();
}

} // namespace cuconst::lowering
