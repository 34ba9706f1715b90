// Lowers the calls and launches that Clang did not resolve, by the callee's name and the number of
// arguments.
#include "analysis/lowering/Spellings.h"
#include "analysis/models/Registry.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cuconst::lowering {
namespace {

/// Null for an argument that did not parse.
using Arguments = llvm::SmallVector<const Expr *>;

/// Clang drops the arguments that it cannot read, so the commas in the text tell where the others
/// stand. In `f(a, ???, g(b, c))` it keeps `a` and `g(b, c)`, which are at 0 and 2. Gives nothing
/// if the text does not tell.
std::optional<Arguments> placeArguments(const ASTContext &context, const Expr &callee,
                                        ArrayRef<const Expr *> kept) {
  const SourceManager &sources = context.getSourceManager();
  const SourceLocation name = sources.getSpellingLoc(callee.getEndLoc());
  const auto [file, nameOffset] = sources.getDecomposedLoc(name);
  // Where the text of the call has the token, or the macro or parameter that it comes from.
  const auto offsetOf = [&](SourceLocation at) {
    while (at.isMacroID() && (sources.getFileID(sources.getSpellingLoc(at)) != file ||
                              sources.getFileOffset(sources.getSpellingLoc(at)) < nameOffset))
      at = sources.getImmediateExpansionRange(at).getBegin();
    const SourceLocation spelled = sources.getSpellingLoc(at);
    return sources.getFileID(spelled) == file ? sources.getFileOffset(spelled) : 0;
  };
  const StringRef text = sources.getBufferData(file);
  Lexer lexer(sources.getLocForStartOfFile(file), context.getLangOpts(), text.begin(),
              text.begin() + nameOffset, text.end());
  Token token;
  lexer.LexFromRawLexer(token);
  lexer.LexFromRawLexer(token);
  if (token.isNot(tok::l_paren))
    return std::nullopt;
  Arguments placed(1);
  bool mayBeInTemplate = false;
  for (int depth = 1; depth > 0;) {
    lexer.LexFromRawLexer(token);
    if (token.isOneOf(tok::eof, tok::hash))
      return std::nullopt;
    const unsigned offset = sources.getFileOffset(token.getLocation());
    if (!kept.empty() && offset == offsetOf(kept.front()->getBeginLoc()) && !placed.back())
      placed.back() = kept.consume_front();
    const bool isInsideKept = placed.back() && offset <= offsetOf(placed.back()->getEndLoc());
    depth += token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace) -
             token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
    if (depth != 1 || isInsideKept)
      continue;
    mayBeInTemplate = token.is(tok::less) ||
                      (mayBeInTemplate && !token.isOneOf(tok::greater, tok::greatergreater));
    if (token.is(tok::comma) && !mayBeInTemplate)
      placed.push_back(nullptr);
  }
  return kept.empty() ? std::optional(placed) : std::nullopt;
}

class OpenCall : Part {
public:
  OpenCall(Body &body, const Expr &whole, const Expr &callee, Arguments arguments)
      : Part(body), whole(whole), callee(*callee.IgnoreParenImpCasts()),
        arguments(std::move(arguments)) {
    findCandidates();
  }

  NodeId launch(const CallExpr *configuration) {
    enum { Grid, Block, SharedBytes, Stream };
    const FunctionDecl *kernel = choose();
    const auto targets =
        kernel ? functionsMeant(body.tables, *kernel) : llvm::SmallVector<FunctionId>();
    const NodeId target = targets.size() == 1 ? emit.callee(targets[0]) : lowerOpen(body, callee);
    const auto given = [&](unsigned position) {
      return configuration && position < configuration->getNumArgs()
                 ? configuration->getArg(position)
                 : nullptr;
    };
    const bool hasNoStream = configuration && !given(Stream);
    std::vector<NodeId> operands{target, dimensions(given(Grid)), dimensions(given(Block)),
                                 hasNoStream
                                     ? emit.argument(emit.constant(0), {}, Passing::Writable)
                                     : argument(given(Stream), nullptr)};
    for (const auto &[position, each] : llvm::enumerate(arguments))
      operands.push_back(argument(each, parameter(kernel, position)));
    return emit.add({.op = Op::Launch, .place = places.at(whole.getBeginLoc())}, operands);
  }

  NodeId call() {
    const FunctionDecl *chosen = choose();
    const bool isOfLibrary = !candidates.empty() && isLibraryFunction(*candidates[0]);
    if (chosen && sideOf(*chosen) == Side::Kernel)
      return launch(nullptr);
    if (!chosen && !(candidates.empty() && name))
      return reason();
    const auto targets = chosen ? functionsMeant(body.tables, *chosen)
                                : llvm::SmallVector<FunctionId>{declarations.undeclared(
                                      name->getName(), callee.getBeginLoc())};
    if (targets.size() != 1)
      return reason();
    std::vector<NodeId> operands{emit.callee(targets[0])};
    const bool hasResultAddress = body.tables.module.functions[targets[0]].hasResultAddress;
    if (hasResultAddress)
      operands.push_back(emit.argument(emit.temporary(chosen->getReturnType()),
                                       chosen->getReturnType(), Passing::Writable));
    if (body.tables.module.functions[targets[0]].hasThis)
      operands.push_back(emit.argument(object(), {}, Passing::Writable));
    const Api *api = isOfLibrary ? findApi(scopeOf(*chosen), chosen->getNameAsString())
                     : chosen    ? nullptr
                                 : findApi("", name->getName());
    CallSpelling spelling(body, whole);
    for (const auto &[position, each] : llvm::enumerate(arguments)) {
      const bool isSymbol = api && api->symbol() == static_cast<int>(position);
      const PlaceId place = api && each ? spelling.argument(*each, isSymbol) : None;
      operands.push_back(isSymbol && each && !isOpen(*each)
                             ? lowerArgument(body, *each, place)
                             : argument(each, parameter(chosen, position), place, api));
    }
    addDefaults(chosen, operands);
    if (!chosen || isOfLibrary)
      for (const Expr *each : arguments)
        mentionFunctors(body, each ? each->getType() : QualType(), operands);
    const Scalar result =
        chosen && !isOpen(chosen->getReturnType()) ? types.scalar(chosen->getReturnType()) : Int64;
    const NodeId made =
        emit.add({.op = Op::Call,
                  .detail = asDetail(body.position.dropped == &whole ? ResultIsDropped : 0),
                  .type = result,
                  .place = places.at(whole.getBeginLoc())},
                 operands);
    return result.kind ? made : emit.sequence({made, emit.unknown(Int64)});
  }

  /// The arguments cannot be matched with parameters, or the callee is one of several.
  NodeId reason() {
    const bool isOnDevice = body.function.side != Side::Host;
    std::vector<NodeId> operands;
    if (isa<MemberExpr, UnresolvedMemberExpr>(callee))
      operands.push_back(object());
    else if (candidates.empty())
      operands.push_back(lowerOpen(body, callee));
    for (const Expr *each : arguments)
      if (each)
        operands.push_back(isOnDevice || isOpen(*each) ? lowerOpen(body, *each) : expression(each));
    const size_t values = operands.size();
    for (const FunctionDecl *candidate : candidates)
      if (!isLibraryFunction(*candidate) ||
          findApi(scopeOf(*candidate), candidate->getNameAsString()))
        for (const FunctionId function : functionsMeant(body.tables, *candidate))
          operands.push_back(isLibraryFunction(*candidate)
                                 ? emit.callee(function)
                                 : emit.addressOf(function, callee.getBeginLoc()));
    const bool namesFunctions = operands.size() > values;
    for (const Expr *each : arguments)
      mentionFunctors(body, each ? each->getType() : QualType(), operands);
    if (!namesFunctions || !whole.containsErrors())
      return emit.unknown(Int64, operands);
    const ParseFault &cause =
        body.tables.faults.cause(body.tables.faults.positionOf(whole.getBeginLoc()));
    return emit.sequence({emit.add({.op = Op::Recovery,
                                    .place = places.at(cause.location),
                                    .ref = places.string(cause.message)},
                                   operands),
                          emit.unknown(Int64)});
  }

private:
  void findCandidates() {
    const auto add = [&](const NamedDecl *found) {
      if (const FunctionDecl *function = found->getUnderlyingDecl()->getAsFunction())
        candidates.push_back(function);
    };
    if (const auto *lookup = dyn_cast<OverloadExpr>(&callee)) {
      llvm::for_each(lookup->decls(), add);
      name = lookup->getName().getAsIdentifierInfo();
    } else if (const auto *named = dyn_cast<DeclRefExpr>(&callee)) {
      add(named->getDecl());
    } else if (const auto *access = dyn_cast<MemberExpr>(&callee)) {
      add(access->getMemberDecl());
    }
  }

  /// The one candidate that takes so many arguments. A library's overloads do the same, so any will
  /// do.
  const FunctionDecl *choose() const {
    const FunctionDecl *chosen = nullptr;
    for (const FunctionDecl *each : candidates) {
      const bool takesMore =
          each->isVariadic() ||
          llvm::any_of(each->parameters(), std::mem_fn(&ParmVarDecl::isParameterPack));
      if (arguments.size() < each->getMinRequiredArguments() ||
          (arguments.size() > each->getNumParams() && !takesMore))
        continue;
      const bool isOtherOverload =
          chosen && !isLibraryFunction(*each) && keyOf(*each) != keyOf(*chosen);
      if (isOtherOverload || (isa<CXXMethodDecl>(each) && cast<CXXMethodDecl>(each)->isVirtual()))
        return nullptr;
      if (!chosen || chosen->isTemplated() || each->hasBody())
        chosen = each;
    }
    return chosen;
  }

  static const ParmVarDecl *parameter(const FunctionDecl *function, size_t position) {
    return function && position < function->getNumParams() ? function->getParamDecl(position)
                                                           : nullptr;
  }

  NodeId object() {
    if (const auto *access = dyn_cast<MemberExpr>(&callee))
      return access->isArrow() ? lowerOpen(body, *access->getBase())
                               : expression(access->getBase());
    const auto *access = dyn_cast<UnresolvedMemberExpr>(&callee);
    if (access && !access->isImplicitAccess())
      return access->isArrow() ? lowerOpen(body, *access->getBase())
                               : expression(access->getBase());
    return names.self ? names.self : emit.self();
  }

  /// With the conversion that the parameter asks for, if both have a type.
  NodeId argument(const Expr *given, const ParmVarDecl *parameter, PlaceId place = None,
                  bool isByValue = false) {
    if (!given || isOpen(*given))
      return emit.argument(given ? lowerOpen(body, *given) : emit.unknown(Int64), {},
                           Passing::Writable, place);
    const QualType requested =
        parameter && !parameter->isInvalidDecl() ? parameter->getType() : QualType();
    if (const Expr *converted =
            isOpen(requested) || !context.getLangOpts().CPlusPlus
                ? nullptr
                : body.tables.synthesis.convert(const_cast<Expr *>(given), requested))
      return lowerArgument(body, *converted, place);
    // A callee that we know nothing of may take a reference.
    const bool mayBeReference = requested.isNull()
                                    ? !parameter && !isByValue && body.function.side == Side::Host
                                    : requested->isReferenceType();
    if (mayBeReference)
      return lowerArgument(body, *given, place);
    const QualType type = given->getType()->isArrayType()
                              ? context.getArrayDecayedType(given->getType())
                              : given->getType();
    return emit.argument(lowerOpen(body, *given), type,
                         types.scalar(type).kind ? Passing::Writable : Passing::Aggregate, place);
  }

  void addDefaults(const FunctionDecl *chosen, std::vector<NodeId> &operands) {
    for (size_t position = arguments.size();
         const ParmVarDecl *missing = parameter(chosen, position); ++position) {
      if (!missing->hasDefaultArg() || missing->hasUnparsedDefaultArg())
        return;
      operands.push_back(argument(missing->hasUninstantiatedDefaultArg()
                                      ? missing->getUninstantiatedDefaultArg()
                                      : missing->getDefaultArg(),
                                  nullptr, None, true));
    }
  }

  /// The address of a dim3.
  NodeId dimensions(const Expr *given) {
    if (given && !isOpen(*given) && given->getType()->isRecordType())
      return lowerArgument(body, *given);
    const NodeId sizes = emit.temporary(context.getConstantArrayType(
        context.UnsignedIntTy, llvm::APInt(64, 3), nullptr, ArraySizeModifier::Normal, 0));
    Steps steps(emit);
    const bool isNumber = given && !isOpen(*given);
    steps.add(emit.store(sizes, given ? lowerOpen(body, *given) : emit.unknown(UInt32), UInt32));
    for (const int64_t axis : {1, 2})
      steps.add(emit.store(emit.field(sizes, axis * UInt32.bytes()),
                           isNumber ? emit.constant(1) : emit.unknown(UInt32), UInt32));
    return emit.argument(steps.then(sizes), {}, Passing::Aggregate);
  }

  const Expr &whole;
  const Expr &callee;
  Arguments arguments;
  llvm::SmallVector<const FunctionDecl *> candidates;
  const IdentifierInfo *name = nullptr;
};

bool namesFunction(const Expr &expr) {
  const Expr *bare = expr.IgnoreParenImpCasts();
  return isa<OverloadExpr>(bare) ||
         isa_and_nonnull<FunctionDecl>(bare->getReferencedDeclOfCallee());
}

/// Clang wraps the name of a function whose prototype did not parse.
const Expr &nameIn(const Expr &callee) {
  const auto *recovery = dyn_cast<RecoveryExpr>(callee.IgnoreParenImpCasts());
  const bool isOnlyName = recovery && recovery->subExpressions().size() == 1 &&
                          namesFunction(*recovery->subExpressions()[0]) &&
                          recovery->getEndLoc() == recovery->subExpressions()[0]->getEndLoc();
  return isOnlyName ? *recovery->subExpressions()[0] : callee;
}

} // namespace

NodeId lowerOpenCall(Body &body, const Expr &expr) {
  if (const auto *call = dyn_cast<CallExpr>(&expr); call && !isa<CXXOperatorCallExpr>(call)) {
    OpenCall open(body, expr, nameIn(*call->getCallee()), Arguments(call->arguments()));
    const auto *launch = dyn_cast<CUDAKernelCallExpr>(call);
    return launch ? open.launch(launch->getConfig()) : open.call();
  }
  const auto *recovery = dyn_cast<RecoveryExpr>(&expr);
  if (!recovery || recovery->subExpressions().empty() ||
      !namesFunction(*recovery->subExpressions()[0]))
    return None;
  const Expr &callee = *recovery->subExpressions()[0];
  const ArrayRef<const Expr *> kept = recovery->subExpressions().drop_front();
  if (kept.empty() && recovery->getEndLoc() == callee.getEndLoc())
    return None;
  std::optional<Arguments> placed = placeArguments(body.tables.context, callee, kept);
  if (!placed)
    return OpenCall(body, expr, callee, Arguments(kept)).reason();
  if (kept.empty() &&
      body.tables.places.textOf({callee.getEndLoc(), recovery->getEndLoc()}).ends_with("()"))
    placed->clear();
  return OpenCall(body, expr, callee, std::move(*placed)).call();
}

} // namespace cuconst::lowering
