// The module's variables and functions.
#include "analysis/lowering/BodyBuilder.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Index/USRGeneration.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cuconst {

template <class Attribute> static const Attribute *written(const Decl &declaration) {
  for (const Decl *each : declaration.redecls())
    for (const Attribute *attribute : each->specific_attrs<Attribute>())
      if (!attribute->isImplicit())
        return attribute;
  return nullptr;
}

bool isDeclaredConstant(const VarDecl &variable) { return written<CUDAConstantAttr>(variable); }

// Clang adds attributes of its own, so this goes by what is written.
Side sideOf(const FunctionDecl &function) {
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
  const bool isInferred = function.isConstexpr() || function.isImplicit() || function.isDefaulted();
  if (!isInferred || !function.hasAttr<CUDADeviceAttr>())
    return Side::Host;
  return function.hasAttr<CUDAHostAttr>() ? Side::Both : Side::Device;
}

std::string scopeOf(const Decl &declaration) {
  std::string scope;
  for (const DeclContext *outer = declaration.getDeclContext(); outer; outer = outer->getParent())
    if (const auto *named = dyn_cast<NamedDecl>(outer);
        named && named->getIdentifier() && !outer->isInlineNamespace())
      scope.insert(0, named->getName().str() + (scope.empty() ? "" : "::"));
  return scope;
}

static std::string keyOf(const NamedDecl &declaration) {
  llvm::SmallString<128> key;
  if (index::generateUSRForDecl(&declaration, key))
    return declaration.getQualifiedNameAsString();
  // A template's instance can have a key of many kilobytes.
  return llvm::utohexstr(llvm::xxh3_64bits(key));
}

ModuleBuilder::ModuleBuilder(const ParsedUnit &unit)
    : context(unit.context), sources(unit.context.getSourceManager()), unit(unit) {}

Space ModuleBuilder::spaceOf(const VarDecl &declaration) const {
  if (declaration.getIdentifier() &&
      declaration.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
      llvm::is_contained<llvm::StringRef>({"threadIdx", "blockIdx", "blockDim", "gridDim"},
                                          declaration.getName()) &&
      context.getLangOpts().CUDA)
    return Space::Builtin;
  if (isSystem(declaration) || declaration.isInvalidDecl() ||
      hasErrorIn({declaration.getBeginLoc(), declaration.getLocation()}))
    return Space::Unknown;
  for (const auto *mark : declaration.getMostRecentDecl()->specific_attrs<AnnotateAttr>())
    if (mark->getAnnotation() == "cuconst-managed")
      return Space::Managed;
  if (isDeclaredConstant(declaration))
    return Space::Constant;
  if (written<CUDASharedAttr>(declaration))
    return Space::Shared;
  if (written<CUDADeviceAttr>(declaration))
    return Space::Device;
  return unit.languageIsKnown || !declaration.hasDefinition() ? Space::Host : Space::Unknown;
}

Id ModuleBuilder::variable(const VarDecl &declaration) {
  if (const Id known = declarations.lookup(declaration.getCanonicalDecl()))
    return known;
  const VarDecl *definition = declaration.getDefinition();
  if (!definition)
    definition = declaration.getActingDefinition();
  const VarDecl &best = definition ? *definition : *declaration.getMostRecentDecl();
  Variable made;
  made.name = best.getNameAsString();
  llvm::raw_string_ostream qualified(made.qualifiedName);
  PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  best.getNameForDiagnostic(qualified, policy, true);
  made.key = keyOf(best);
  made.type = type(best.getType());
  made.place = place(best.getLocation());
  made.space = spaceOf(best);
  made.isExternal = best.isExternallyVisible();
  made.isInline = best.isInline() ||
                  isTemplateInstantiation(best.getTemplateSpecializationKind()) ||
                  best.isStaticLocal() || best.hasAttr<WeakAttr>();
  made.isDefined = definition || made.isInline;
  made.isConst = best.getType().isConstant(context) &&
                 !context.getBaseElementType(best.getType()).isVolatileQualified();
  made.isUsed = best.isUsed();
  for (const VarDecl *each : best.redecls())
    if (each->hasExternalStorage() && !each->hasInit())
      made.externPlace = place(each->getLocation());
  if (const auto *keyword = written<CUDAConstantAttr>(best)) {
    const SourceLocation at = sources.getExpansionLoc(keyword->getLocation());
    if (textOf(at) == "__constant__" && best.getMostRecentDecl()->isFirstDecl())
      made.keyword = editablePlace(CharSourceRange::getTokenRange(at));
    made.hasDeviceKeyword = written<CUDADeviceAttr>(best);
  }
  if (made.isSymbol() && module.types[made.type].size >= 0 && best.hasAttr<AlignedAttr>()) {
    Type aligned = module.types[made.type];
    aligned.alignment = std::max<int64_t>(aligned.alignment, best.getMaxAlignment() / 8);
    made.type = module.types.size();
    module.types.push_back(std::move(aligned));
  }
  const VarDecl *initialised = nullptr;
  const Expr *first = best.getAnyInitializer(initialised);
  const auto *construction = dyn_cast_or_null<CXXConstructExpr>(first);
  made.hasInitialiser = first && !(construction && construction->getConstructor()->isTrivial() &&
                                   !construction->getNumArgs());
  const Id id = declarations[declaration.getCanonicalDecl()] = module.variables.size();
  if (made.hasInitialiser && !isSystem(best) && !isInitialisedInPlace(*initialised)) {
    made.initialiser = module.functions.size();
    pending.emplace_back(initialised, made.initialiser);
    module.functions.push_back({.name = made.name,
                                .key = made.key + "=",
                                .place = made.place,
                                .side = made.isSymbol() ? Side::Device : Side::Host,
                                .isImplicit = true});
  }
  module.variables.push_back(std::move(made));
  return id;
}

Id ModuleBuilder::function(const FunctionDecl &declaration) {
  if (const Id known = declarations.lookup(declaration.getCanonicalDecl()))
    return known;
  const FunctionDecl *definition = nullptr;
  const FunctionDecl &best = declaration.hasBody(definition) ? *definition : declaration;
  const auto *method = dyn_cast<CXXMethodDecl>(&best);
  Function made;
  made.name = best.getNameAsString();
  made.scope = scopeOf(best);
  made.side = sideOf(best);
  made.isSystem =
      isSystem(best) || (!definition && (isSystem(*best.getFirstDecl()) || best.getBuiltinID()));
  made.isConstructor = isa<CXXConstructorDecl>(best);
  made.hasThis = method && method->isImplicitObjectMemberFunction();
  made.hasResultAddress = returnsAggregate(best.getReturnType());
  if (made.isSystem) {
    made.locals.resize(1 + made.hasResultAddress + made.hasThis);
    for (const ParmVarDecl *parameter : best.parameters())
      made.locals.push_back({.name = string(parameter->getName())});
  } else {
    made.key = keyOf(best);
    made.place = place(best.getLocation());
    made.isExternal = best.isExternallyVisible();
    made.isInline = best.isInlined() || best.isTemplateInstantiation();
    made.isImplicit = (method && (method->isVirtual() || made.isConstructor ||
                                  isa<CXXDestructorDecl>(best) || isa<CXXConversionDecl>(best))) ||
                      best.isOverloadedOperator() || best.hasAttr<ConstructorAttr>() ||
                      best.getTemplateSpecializationKind() == TSK_ExplicitInstantiationDefinition;
    if (const auto *bounds = best.getAttr<CUDALaunchBoundsAttr>();
        bounds && !bounds->getMaxThreads()->isValueDependent())
      if (const auto threads = bounds->getMaxThreads()->getIntegerConstantExpr(context))
        made.maxThreads = threads->getLimitedValue(1024);
  }
  const Id id = declarations[declaration.getCanonicalDecl()] = module.functions.size();
  if (!made.isSystem && definition && !definition->isDependentContext())
    pending.emplace_back(definition, id);
  module.functions.push_back(std::move(made));
  return id;
}

void ModuleBuilder::lowerPending() {
  for (; !pending.empty(); pending.pop_front()) {
    const auto [declaration, id] = pending.front();
    Function made = module.functions[id];
    made.isDefined = true;
    made.isBroken = declaration->isInvalidDecl() || hasErrorIn(declaration->getSourceRange());
    BodyBuilder builder(*this, made);
    if (const auto *definition = dyn_cast<FunctionDecl>(declaration))
      builder.lowerFunction(*definition);
    else
      builder.lowerInitialiser(*cast<VarDecl>(declaration));
    // A copy has no spare capacity, and shrink_to_fit does nothing without exceptions.
    module.functions[id] = made;
  }
}

} // namespace cuconst
