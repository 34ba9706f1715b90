// Clang's raw lexer over a string.
#pragma once

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

namespace cuconst {

class Tokens {
public:
  explicit Tokens(const std::string &source, size_t start = 0)
      : source(source),
        lexer({}, options(), source.data(), source.data() + start, source.data() + source.size()) {}

  /// Returns false at the end.
  bool next() {
    lexer.LexFromRawLexer(token);
    return token.isNot(clang::tok::eof);
  }
  size_t offset() const { return lexer.getBufferLocation() - source.data() - token.getLength(); }
  llvm::StringRef text() const { return source.substr(offset(), token.getLength()); }
  bool isIdentifier() const { return token.is(clang::tok::raw_identifier); }
  /// From this token to the end of the file.
  llvm::StringRef rest() const { return source.substr(offset()); }
  /// `__attribute__((constant))`, which is what `__constant__` stands for.
  bool isConstantAttribute() const {
    return text() == "constant" && source.take_front(offset()).rtrim().ends_with("((");
  }

  clang::Token token;

private:
  static const clang::LangOptions &options() {
    static const clang::LangOptions cuda = [] {
      clang::LangOptions made;
      made.CPlusPlus = made.CPlusPlus11 = made.CPlusPlus14 = made.CPlusPlus17 = 1;
      made.CUDA = made.LineComment = made.RawStringLiterals = 1;
      return made;
    }();
    return cuda;
  }

  llvm::StringRef source;
  clang::Lexer lexer;
};

} // namespace cuconst
