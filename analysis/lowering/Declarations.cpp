#include "analysis/lowering/Body.h"

#include "clang/Basic/SourceManager.h"

#include "clang/Sema/SemaCUDA.h"

using namespace clang;

namespace cuconst::lowering {

static constexpr uint64_t MaxBlockSize = 1024;

Space Declarations::spaceOf(const VarDecl &declaration) const {
  if (tables.context.getLangOpts().CUDA && declaration.getIdentifier() &&
      declaration.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
      among(declaration.getName(), {"threadIdx", "blockIdx", "blockDim", "gridDim"}))
    return Space::Builtin;
  if (isSystem(declaration))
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
  // A macro that is not defined may stand for `__constant__`.
  const bool isDamaged =
      declaration.isInvalidDecl() ||
      tables.faults.countIn({declaration.getBeginLoc(), declaration.getLocation()});
  if (isDamaged)
    return Space::Unknown;
  return tables.unit.languageIsKnown || !declaration.hasDefinition() ? Space::Host
                                                                     : Space::LikelyHost;
}

/// A default constructor that does nothing, such as `Sphere() {}`, leaves the zeros as they are.
static bool hasInitialiser(const VarDecl &declaration, Sema &sema) {
  const Expr *first = declaration.getAnyInitializer();
  const auto *construction = dyn_cast_or_null<CXXConstructExpr>(first);
  if (!construction || construction->getNumArgs())
    return first != nullptr;
  CXXConstructorDecl *constructor = construction->getConstructor();
  return !constructor->isTrivial() &&
         !(isDeclaredConstant(declaration) &&
           sema.CUDA().isEmptyConstructor(declaration.getLocation(), constructor));
}

static cuconst::Visibility visibilityOf(const NamedDecl &declaration) {
  const LinkageInfo linkage = declaration.getLinkageAndVisibility();
  if (!linkage.isVisibilityExplicit())
    return Visibility::Unstated;
  return linkage.getVisibility() == HiddenVisibility ? Visibility::Hidden : Visibility::Default;
}

Variable Declarations::describe(const VarDecl &declaration) {
  const ASTContext &context = tables.context;
  const VarDecl *definition = declaration.getDefinition();
  if (!definition)
    definition = declaration.getActingDefinition();
  const VarDecl &best = definition ? *definition : *declaration.getMostRecentDecl();
  Variable made{.name = best.getNameAsString(), .key = keyOf(best)};
  llvm::raw_string_ostream qualified(made.qualifiedName);
  PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  best.getNameForDiagnostic(qualified, policy, true);
  made.type = best.isInvalidDecl() ? None : tables.types.of(best.getType());
  made.place = tables.places.at(best.getLocation());
  made.space = spaceOf(best);
  made.isExternal = best.isExternallyVisible();
  made.visibility = visibilityOf(best);
  made.isInline = best.isInline() ||
                  isTemplateInstantiation(best.getTemplateSpecializationKind()) ||
                  best.isStaticLocal() || best.hasAttr<WeakAttr>();
  made.isDefined = definition || made.isInline;
  const QualType element = context.getBaseElementType(best.getType());
  made.isVolatile = element.isVolatileQualified() || element->isAtomicType() ||
                    standardOf(element) == Standard::Atomic;
  made.isConst =
      best.getType().isConstant(context) && !isInitialisedInPlace(best) && !made.isVolatile;
  made.isThreadLocal = best.getTLSKind() != VarDecl::TLS_None;
  made.isUsed = best.isUsed() || (tables.faults.any() && best.isReferenced());
  made.hasInitialiser =
      hasInitialiser(best, tables.unit.sema) || hasUnparsedInitialiser(tables, best);
  for (const VarDecl *each : best.redecls())
    if (each->hasExternalStorage() && !each->hasInit())
      made.externPlace = tables.places.at(each->getLocation());
  if (const auto *keyword = written<CUDAConstantAttr>(best)) {
    const SourceLocation at = context.getSourceManager().getExpansionLoc(keyword->getLocation());
    if (tables.places.textOf(at) == "__constant__" && best.getMostRecentDecl()->isFirstDecl())
      made.keyword = tables.places.spelled(at, CharSourceRange::getTokenRange(at));
    made.hasDeviceKeyword = written<CUDADeviceAttr>(best);
  }
  if (made.isSymbol() && tables.module.types[made.type].size >= 0 && best.hasAttr<AlignedAttr>()) {
    Type aligned = tables.module.types[made.type];
    aligned.alignment = std::max<int64_t>(aligned.alignment, best.getMaxAlignment() / 8);
    made.type = tables.module.types.add(std::move(aligned));
  }
  return made;
}

VariableId Declarations::variable(const VarDecl &declaration) {
  if (const VariableId known = variables.lookup(declaration.getCanonicalDecl()))
    return known;
  Variable made = describe(declaration);
  const VarDecl *initialised = declaration.getInitializingDeclaration();
  if (!initialised)
    initialised = &declaration;
  if (made.hasInitialiser && !isSystem(*initialised) && !isInitialisedInPlace(*initialised))
    made.initialiser =
        generate({.name = made.name,
                  .key = made.key + "=",
                  .place = made.place,
                  .kind = Function::Initialiser,
                  .side = made.isSymbol() ? Side::Device : Side::Host,
                  .isImplicit = true,
                  .hasSideEffects = initialised->hasInit() &&
                                    initialised->getInit()->HasSideEffects(tables.context)},
                 [initialised](Body &body) { return lowerInitialiser(body, *initialised); });
  return variables[declaration.getCanonicalDecl()] = tables.module.variables.add(std::move(made));
}

VariableId Declarations::guardOf(const VarDecl &declaration) {
  return tables.module.variables.add(
      {.key = keyOf(declaration) + "?",
       .type = tables.types.of(tables.context.BoolTy),
       .isExternal = declaration.isExternallyVisible(),
       .isDefined = true,
       .isInline = true,
       .isThreadLocal = declaration.getTLSKind() != VarDecl::TLS_None});
}

static std::string introducerOf(const CXXMethodDecl &method) {
  if (method.size_overridden_methods())
    return method.size_overridden_methods() == 1 ? introducerOf(**method.begin_overridden_methods())
                                                 : "";
  return isSystem(method) ? "" : method.getParent()->getNameAsString();
}

static void addSlots(const CXXMethodDecl &method, std::vector<std::string> &slots) {
  std::string key = keyOf(method);
  if (llvm::is_contained(slots, key))
    return;
  slots.push_back(std::move(key));
  for (const CXXMethodDecl *overridden : method.overridden_methods())
    addSlots(*overridden, slots);
}

/// Making one of the library's exceptions can fail only for want of memory, which we rule out.
static bool makesStandardException(const FunctionDecl &function) {
  const auto *constructor = dyn_cast<CXXConstructorDecl>(&function);
  return constructor && constructor->getParent()->isInStdNamespace() &&
         !constructor->getParent()->forallBases(
             [](const CXXRecordDecl *base) { return base->getName() != "exception"; });
}

static bool mayThrow(const FunctionDecl &function) {
  const auto *prototype = function.getType()->getAs<FunctionProtoType>();
  if (!prototype || isa<CXXDestructorDecl>(function) || makesStandardException(function) ||
      (function.isExternC() && isLibraryFunction(function)))
    return false;
  return !isNoexceptExceptionSpec(prototype->getExceptionSpecType()) || !prototype->isNothrow();
}

static uint32_t maxThreadsOf(const FunctionDecl &function) {
  const auto *bounds = function.getAttr<CUDALaunchBoundsAttr>();
  if (!bounds || bounds->getMaxThreads()->isValueDependent())
    return 0;
  const auto threads = bounds->getMaxThreads()->getIntegerConstantExpr(function.getASTContext());
  return threads ? threads->getLimitedValue(MaxBlockSize) : 0;
}

/// Whether a base of the class did not parse, or of one of its bases.
static bool hasUnparsedBase(const Faults &faults, const CXXRecordDecl &record) {
  const auto lacksBase = [&](const CXXRecordDecl *each) {
    return faults.countIn({each->getLocation(), each->getBraceRange().getBegin()}) > 0;
  };
  return faults.any() && record.hasDefinition() &&
         (lacksBase(record.getDefinition()) ||
          llvm::any_of(record.bases(), [&](const CXXBaseSpecifier &base) {
            const CXXRecordDecl *inner = base.getType()->getAsCXXRecordDecl();
            return inner && !isSystem(*inner) && hasUnparsedBase(faults, *inner);
          }));
}

/// Clang cannot tell that it overrides a function, which a library or another class then calls.
static bool mayOverrideUnseen(const Faults &faults, const CXXMethodDecl *method) {
  return method && method->isInstance() &&
         (hasUnparsedBase(faults, *method->getParent()) ||
          (method->isInvalidDecl() && method->getParent()->getNumBases()));
}

Function Declarations::describe(const FunctionDecl &declaration) {
  const auto *method = dyn_cast<CXXMethodDecl>(&declaration);
  Function made{.name = declaration.getNameAsString(),
                .scope = scopeOf(declaration),
                .kind = isa<CXXConstructorDecl>(declaration)  ? Function::Constructor
                        : isa<CXXDestructorDecl>(declaration) ? Function::Destructor
                                                              : Function::Ordinary,
                .side = sideOf(declaration),
                .isSystem = isLibraryFunction(declaration),
                .mayThrow = mayThrow(declaration),
                .hasResultAddress = returnsAggregate(declaration.getReturnType()),
                .hasThis = method && method->isImplicitObjectMemberFunction()};
  if (method && method->isVirtual()) {
    addSlots(*method, made.slots);
    made.introducer = introducerOf(*method);
  }
  if (!made.isSystem || !made.slots.empty())
    made.key = keyOf(declaration);
  if (made.isSystem) {
    made.mayWait = tables.unit.mayWait(declaration);
    return made;
  }
  made.place = tables.places.at(declaration.getLocation());
  made.isExternal = declaration.isExternallyVisible();
  made.visibility = visibilityOf(declaration);
  made.hasCLinkage = declaration.isExternC();
  made.hasBrokenPrototype = declaration.isInvalidDecl();
  made.isTemplate = declaration.isTemplated();
  made.isInline =
      declaration.isInlined() || declaration.isTemplateInstantiation() || made.isTemplate;
  made.isInstantiatedForOthers =
      declaration.getTemplateSpecializationKind() == TSK_ExplicitInstantiationDefinition;
  // Clang forgets that a header's function was declared inline if its prototype does not parse.
  const SourceManager &sources = tables.context.getSourceManager();
  if (const QualType result = declaration.getReturnType(); result->isPointerType())
    if (const RecordDecl *record = result->getPointeeType()->getAsRecordDecl())
      made.resultPointee = record->getQualifiedNameAsString();
  if (const TemplateArgumentList *arguments = declaration.getTemplateSpecializationArgs();
      arguments && made.side == Side::Kernel) {
    llvm::raw_string_ostream out(made.templateArguments);
    printTemplateArgumentList(out, arguments->asArray(), tables.context.getPrintingPolicy());
  }
  made.isPrivate = declaration.getAccess() == AS_private;
  made.isDeclaredInHeader = llvm::any_of(declaration.redecls(), [&](const FunctionDecl *each) {
    return !sources.isInMainFile(each->getLocation());
  });
  made.isWeak = declaration.hasAttr<WeakAttr>() ||
                (made.hasBrokenPrototype && !sources.isInMainFile(declaration.getLocation()));
  made.isPure = declaration.isPureVirtual() && made.kind != Function::Destructor;
  made.runsBeforeMain = declaration.hasAttr<ConstructorAttr>();
  made.isImplicit = !made.slots.empty() || made.kind != Function::Ordinary ||
                    isa<CXXConversionDecl>(declaration) || declaration.isOverloadedOperator() ||
                    made.runsBeforeMain || declaration.hasAttr<DestructorAttr>() ||
                    made.isInstantiatedForOthers || mayOverrideUnseen(tables.faults, method);
  made.maxThreads = maxThreadsOf(declaration);
  return made;
}

/// Where an instance did not compile, its template stands for it.
static const FunctionDecl *definitionOf(const FunctionDecl &declaration) {
  const FunctionDecl *definition = nullptr;
  if (declaration.hasBody(definition))
    return definition;
  const FunctionDecl *pattern =
      declaration.isInvalidDecl() ? declaration.getTemplateInstantiationPattern() : nullptr;
  const bool isAlike = pattern && pattern->getNumParams() == declaration.getNumParams();
  return isAlike && pattern->hasBody(definition) ? definition : nullptr;
}

FunctionId Declarations::function(const FunctionDecl &declaration) {
  if (const FunctionId known = functions.lookup(declaration.getCanonicalDecl()))
    return known;
  const FunctionDecl *definition = nullptr;
  if (!isLibraryFunction(declaration)) {
    tables.synthesis.define(declaration);
    definition = definitionOf(declaration);
  }
  Function made = describe(declaration.hasBody() && definition ? *definition : declaration);
  if (!definition) {
    Body head(tables, made);
    declareParameters(head, declaration);
  }
  return functions[declaration.getCanonicalDecl()] =
             definition
                 ? generate(std::move(made),
                            [definition](Body &body) { return lowerFunction(body, *definition); })
                 : tables.module.functions.add(std::move(made));
}

FunctionId Declarations::undeclared(StringRef name, SourceLocation use) {
  FunctionId &known = undeclaredFunctions[name];
  if (!known)
    known = tables.module.functions.add({.name = name.str(),
                                         .key = "?" + name.str(),
                                         .place = tables.places.at(use),
                                         .isExternal = true,
                                         .isUndeclared = true});
  return known;
}

FunctionId Declarations::library(StringRef name) {
  FunctionId &known = libraryFunctions[name];
  if (!known)
    known = tables.module.functions.add({.name = name.str(), .isSystem = true, .mayThrow = false});
  return known;
}

FunctionId Declarations::generate(Function head, Generator body) {
  head.isDefined = true;
  const FunctionId id = tables.module.functions.add(std::move(head));
  pending.emplace_back(id, std::move(body));
  return id;
}

ClassId Declarations::dynamicClass(const CXXRecordDecl &record) {
  if (const ClassId known = classes.lookup(record.getCanonicalDecl()))
    return known;
  return classes[record.getCanonicalDecl()] =
             tables.module.classes.add(describeClass(tables, record));
}

void Declarations::lowerPending() {
  for (; !pending.empty(); pending.pop_front()) {
    const auto &[id, generator] = pending.front();
    // The table grows meanwhile, and a copy has no spare capacity.
    Function made = tables.module.functions[id];
    Body body(tables, made);
    body.emit.finish(generator(body));
    tables.module.functions[id] = made;
  }
}

} // namespace cuconst::lowering
