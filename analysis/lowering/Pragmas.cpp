#include "analysis/lowering/Pragmas.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cuconst::lowering {

/// `words` are the tokens after `#pragma`.
static Construct constructOf(ArrayRef<StringRef> words) {
  if (words.size() < 2 || words[0] != "omp")
    return Construct::Other;
  const std::string whole = llvm::join(words, " ");
  const bool hasOneThread =
      StringRef(whole).contains(" num_threads ( 1 )") || StringRef(whole).contains(" if ( 0 )");
  if (words[1] == "parallel" && !hasOneThread)
    return Construct::Parallel;
  if (among(words[1], {"single", "master", "masked", "section", "task"}))
    return Construct::Single;
  return among(words[1], {"critical", "ordered"}) ? Construct::Exclusive : Construct::Other;
}

static bool isThreadNumber(const Expr &expr) {
  const auto *call = dyn_cast<CallExpr>(expr.IgnoreParenImpCasts());
  return call && call->getDirectCallee() &&
         call->getDirectCallee()->getNameAsString() == "omp_get_thread_num";
}

/// The `x` of `x == 0`; null for any other condition.
static const Expr *comparedWithZero(const Expr &condition) {
  const auto *test = dyn_cast<BinaryOperator>(condition.IgnoreParenImpCasts());
  if (!test || test->getOpcode() != BO_EQ)
    return nullptr;
  const auto *number = dyn_cast<IntegerLiteral>(test->getRHS()->IgnoreParenImpCasts());
  return number && number->getValue().isZero() ? test->getLHS()->IgnoreParenImpCasts() : nullptr;
}

bool picksFirstThread(const Expr &condition) {
  const Expr *tested = comparedWithZero(condition);
  return tested && isThreadNumber(*tested);
}

bool picksFirstThreadByLocal(const Expr &condition) {
  const auto *name = dyn_cast_or_null<DeclRefExpr>(comparedWithZero(condition));
  const auto *local = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  return local && local->hasInit() && isThreadNumber(*local->getInit());
}

void Pragmas::scan(FileID file) {
  const SourceManager &sources = context.getSourceManager();
  const std::optional<llvm::MemoryBufferRef> buffer = sources.getBufferOrNone(file);
  if (!buffer || !buffer->getBuffer().contains("pragma"))
    return;
  Lexer lexer(file, *buffer, sources, context.getLangOpts());
  llvm::SmallVector<Construct, 2> waiting;
  Token token;
  lexer.LexFromRawLexer(token);
  while (token.isNot(tok::eof)) {
    const bool isRead = !isSkipped(file, sources.getFileOffset(token.getLocation()));
    if (token.isNot(tok::hash) || !token.isAtStartOfLine()) {
      if (isRead && !waiting.empty())
        byNextToken[token.getLocation()] = std::exchange(waiting, {});
      lexer.LexFromRawLexer(token);
      continue;
    }
    llvm::SmallVector<StringRef> words;
    for (lexer.LexFromRawLexer(token); token.isNot(tok::eof) && !token.isAtStartOfLine();
         lexer.LexFromRawLexer(token))
      words.emplace_back(sources.getCharacterData(token.getLocation()), token.getLength());
    if (isRead && !words.empty() && words[0] == "pragma")
      waiting.push_back(constructOf(ArrayRef(words).drop_front()));
  }
}

ArrayRef<Construct> Pragmas::before(const Stmt &statement) {
  const SourceManager &sources = context.getSourceManager();
  const SourceLocation begin = sources.getExpansionLoc(statement.getBeginLoc());
  if (begin.isInvalid())
    return {};
  if (const FileID file = sources.getFileID(begin); scanned.insert(file).second)
    scan(file);
  const auto found = byNextToken.find(begin);
  return found == byNextToken.end() ? ArrayRef<Construct>() : ArrayRef(found->second);
}

} // namespace cuconst::lowering
