#include "analysis/lowering/Spellings.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cuconst::lowering {

/// In the file itself or in a macro's argument, and not in a macro's body.
static bool isWrittenOut(SourceLocation at, const SourceManager &sources) {
  return sources.getFileLoc(at) == sources.getSpellingLoc(at);
}

CallSpelling::CallSpelling(Body &body, const Expr &call) : Part(body), call(call) {
  const SourceLocation end = call.getEndLoc();
  isEditable = end.isValid() && isWrittenOut(end, sources) &&
               !holdsDirective(places.textOf(call.getSourceRange()));
}

CharSourceRange CallSpelling::editable(SourceRange range) const {
  return isEditable ? CharSourceRange::getTokenRange(range) : CharSourceRange();
}

PlaceId CallSpelling::callee(const Expr &name) {
  const SourceRange range = name.IgnoreImplicit()->getSourceRange();
  return places.spelled(range.getBegin(), editable(range));
}

static const Expr &withoutCasts(const Expr &expr) {
  const Expr *bare = expr.IgnoreImplicit()->IgnoreParenCasts();
  const auto *operation = dyn_cast<UnaryOperator>(bare);
  return operation && operation->getOpcode() == UO_AddrOf ? *operation->getSubExpr()->IgnoreParens()
                                                          : *bare;
}

/// A macro's own tokens may be any others in another build.
static bool isTight(const Expr &expr, const SourceManager &sources) {
  if (!isWrittenOut(expr.getBeginLoc(), sources) || !isWrittenOut(expr.getEndLoc(), sources))
    return false;
  if (const auto *operation = dyn_cast<CXXOperatorCallExpr>(&expr))
    return operation->getOperator() == OO_Subscript || operation->getOperator() == OO_Call;
  return isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, CallExpr, IntegerLiteral, ParenExpr,
             SubstNonTypeTemplateParmExpr>(expr);
}

/// A container's `size()` counts elements, whoever has passed the container.
static bool namesParameter(const Stmt *stmt) {
  if (const auto *call = dyn_cast_or_null<CXXMemberCallExpr>(stmt);
      call && call->getMethodDecl() && isSystem(*call->getMethodDecl()) &&
      call->getMethodDecl()->getNameAsString() == "size")
    return false;
  const auto *name = dyn_cast_or_null<DeclRefExpr>(stmt);
  if (name)
    return isa<ParmVarDecl>(name->getDecl());
  return stmt && llvm::any_of(stmt->children(), namesParameter);
}

/// `name`, or `::name` if something hides it, or nothing if neither means a global here.
std::string CallSpelling::nameForGlobal(StringRef name, SourceLocation use) const {
  const DeclarationName requested = &context.Idents.get(name);
  const auto isGlobal = [&](const NamedDecl *found) {
    const auto *variable = dyn_cast<VarDecl>(found->getUnderlyingDecl());
    return variable && variable->isFileVarDecl() && !variable->isStaticDataMember() &&
           sources.isBeforeInTranslationUnit(variable->getFirstDecl()->getLocation(), use);
  };
  const DeclContext *top = context.getTranslationUnitDecl();
  bool isHidden = names.locals.contains(requested);
  for (const DeclContext *scope = body.definition ? body.definition : top; scope && !isHidden;
       scope = scope->getParent()) {
    if (const auto *record = dyn_cast<CXXRecordDecl>(scope))
      isHidden = record->isLambda() || record->hasMemberName(requested);
    if (!scope->isFileContext())
      continue;
    auto found = llvm::to_vector(scope->lookup(requested));
    for (const UsingDirectiveDecl *directive : scope->using_directives())
      llvm::append_range(found, directive->getNominatedNamespace()->lookup(requested));
    if (found.size() == 1 && isGlobal(found[0]))
      return name.str();
    isHidden = !found.empty();
  }
  return llvm::any_of(top->lookup(requested), isGlobal) ? "::" + name.str() : "";
}

static bool isElement(const Expr &expr) {
  const auto *call = dyn_cast<CXXOperatorCallExpr>(&expr);
  return isa<ArraySubscriptExpr>(expr) || (call && call->getOperator() == OO_Subscript);
}

PlaceId CallSpelling::argument(const Expr &expr, bool isSymbol) {
  if (isa<CXXDefaultArgExpr>(expr))
    return None;
  const Expr &bare = withoutCasts(expr);
  Spelling spelling{.text = places.textOf(expr.getSourceRange()).str(),
                    .bare = places.textOf(bare.getSourceRange()).str(),
                    .bareType = types.of(bare.getType()),
                    .isTight = isTight(bare, sources),
                    .comesFromCaller = namesParameter(&expr),
                    .isElement = isElement(bare)};
  if (const auto *literal = dyn_cast<StringLiteral>(&bare); literal && isSymbol) {
    const SourceLocation at = literal->getBeginLoc();
    spelling.bare = isWrittenOut(at, sources) && isValidAsciiIdentifier(literal->getBytes())
                        ? nameForGlobal(literal->getBytes(), sources.getFileLoc(at))
                        : "";
  }
  return places.spelled(expr.getBeginLoc(), editable(expr.getSourceRange()), std::move(spelling));
}

static bool contains(const Stmt *outer, llvm::function_ref<bool(const Stmt &)> test) {
  return outer && (test(*outer) || llvm::any_of(outer->children(), [&](const Stmt *child) {
                     return contains(child, test);
                   }));
}

/// True if `whole` makes the call at most once, and makes no other call before it. Otherwise a new
/// statement beside `whole` may run on another device, as beside `ON_EACH_GPU(k<<<1, 1>>>(taps))`.
static bool comesFirstIn(const Stmt &whole, const Expr &call) {
  const auto *loop = dyn_cast<DoStmt>(&whole);
  const bool runsOnce =
      loop && isa<IntegerLiteral, CXXBoolLiteralExpr>(loop->getCond()->IgnoreParenImpCasts());
  if (isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(whole) && !runsOnce)
    return false;
  if (&whole == &call)
    return true;
  for (const Stmt *child : whole.children()) {
    if (contains(child, [&](const Stmt &each) { return &each == &call; }))
      return comesFirstIn(*child, call);
    if (contains(child, llvm::IsaPred<CallExpr, CXXConstructExpr>))
      return false;
  }
  return false;
}

PlaceId CallSpelling::statement() {
  const Stmt *whole = body.position.editable;
  if (!whole || !isEditable || !comesFirstIn(*whole, call))
    return None;
  const CharSourceRange range = sources.getExpansionRange(whole->getSourceRange());
  SourceLocation end = range.getEnd();
  if (!isa<DeclStmt>(whole)) {
    const std::optional<Token> next = Lexer::findNextToken(end, sources, context.getLangOpts());
    if (!next || next->isNot(tok::semi))
      return None;
    end = next->getLocation();
  }
  const auto [file, offset] = sources.getDecomposedLoc(range.getBegin());
  const StringRef before = sources.getBufferData(file).take_front(offset);
  const StringRef earlier = before.rtrim(" \t");
  const size_t lineBreak =
      earlier.ends_with("\r\n") ? 2 : earlier.ends_with("\n") || earlier.ends_with("\r");
  const StringRef gap = lineBreak ? before.drop_front(earlier.size() - lineBreak) : " ";
  return places.spelled(range.getBegin(), CharSourceRange::getTokenRange(range.getBegin(), end),
                        {.text = gap.str()});
}

} // namespace cuconst::lowering
