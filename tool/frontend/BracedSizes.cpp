#include "tool/frontend/BracedSizes.h"

using namespace clang;

namespace cuconst {

void BracedSizes::see(const Token &token) {
  if (token.is(tok::lesslessless))
    depth = 1;
  else if (!depth || token.isOneOf(tok::greatergreatergreater, tok::semi))
    depth = 0;
  else
    depth += token.isOneOf(tok::l_paren, tok::l_brace, tok::l_square) -
             token.isOneOf(tok::r_paren, tok::r_brace, tok::r_square);
  if (depth != 1 || !token.isOneOf(tok::lesslessless, tok::comma) ||
      !token.getLocation().isFileID())
    return;
  const std::optional<Token> next = Lexer::findNextToken(
      token.getLocation(), preprocessor.getSourceManager(), preprocessor.getLangOpts());
  if (!next || next->isNot(tok::l_brace))
    return;
  auto type = std::make_unique<Token[]>(1);
  type[0] = *next;
  type[0].setKind(tok::identifier);
  type[0].setIdentifierInfo(preprocessor.getIdentifierInfo("dim3"));
  preprocessor.EnterTokenStream(std::move(type), 1, /*DisableMacroExpansion=*/true,
                                /*IsReinject=*/true);
}

} // namespace cuconst
