#include "tool/frontend/AsmCommas.h"

#include "tool/index/Tokens.h"

namespace cuconst {

void addAsmCommas(std::string &source) {
  std::vector<size_t> blanks;
  for (size_t at = source.find("asm"); at != std::string::npos; at = source.find("asm", at + 1)) {
    Tokens tokens(source, at);
    const auto isQualifier = [&] { return tokens.text().contains("volatile"); };
    if (!tokens.next() || tokens.text().rtrim('_') != "asm" || !tokens.next() ||
        (isQualifier() && !tokens.next()) || tokens.text() != "(")
      continue;
    bool isAmongOperands = false;
    llvm::StringRef previous;
    for (int depth = 1; depth && tokens.next() && tokens.text() != ";"; previous = tokens.text()) {
      const bool followsOperand = isAmongOperands && depth == 1 && previous == ")";
      if (followsOperand && tokens.token.is(clang::tok::string_literal) &&
          llvm::is_contained({' ', '\t'}, source[tokens.offset() - 1]))
        blanks.push_back(tokens.offset() - 1);
      isAmongOperands |= tokens.text().starts_with(":");
      depth += (tokens.text() == "(") - (tokens.text() == ")");
    }
  }
  for (const size_t blank : blanks)
    source[blank] = ',';
}

} // namespace cuconst
