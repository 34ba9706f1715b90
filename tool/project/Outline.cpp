#include "tool/project/Outline.h"

#include "analysis/models/Apis.h"
#include "tool/files/Files.h"
#include "tool/project/Tokens.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace cuconst {

Word wordOf(llvm::StringRef identifier) { return llvm::xxh3_64bits(identifier) >> 1; }

bool Outline::uses(Word word) const { return llvm::binary_search(words, word); }

/// Portability layers paste the prefix on, as in `GPU(MemcpyToSymbol)`.
static bool isTrigger(llvm::StringRef identifier) {
  if (identifier.size() < 12)
    return false;
  return identifier == "__constant__" || namesSymbols(identifier) ||
         (llvm::isUpper(identifier.front()) && identifier.contains("Symbol") &&
          namesSymbols("cuda" + identifier.str()));
}

static bool isTextureReference(const Tokens &tokens) {
  const llvm::StringRef text = tokens.text();
  return text == "textureReference" ||
         ((text == "texture" || text == "surface") &&
          tokens.rest().drop_front(text.size()).ltrim().starts_with("<"));
}

static void readThrust(const Tokens &tokens, Outline &outline) {
  llvm::StringRef rest = tokens.rest().drop_front(tokens.text().size()).ltrim();
  outline.extendsThrust |= rest.starts_with("{");
  outline.usesOldThrust |= rest.consume_front("::") &&
                           llvm::is_contained({"unary_function", "binary_function", "identity"},
                                              rest.ltrim().take_while([](char c) {
                                                return llvm::isAlnum(c) || c == '_';
                                              }));
}

static Include headerAt(llvm::StringRef rest) {
  const bool isAngled = rest.starts_with("<");
  if (!isAngled && !rest.starts_with("\""))
    return {};
  return {
      rest.slice(1, rest.find_first_of(isAngled ? ">\n" : "\"\n", 1)).take_front(PATH_MAX).str(),
      isAngled};
}

/// `depth` counts the open conditions. An #ifndef that opens the file is taken for its guard.
static void readDirective(Tokens &tokens, Outline &outline, int &depth) {
  const auto advance = [&] { return tokens.next() && !tokens.token.isAtStartOfLine(); };
  if (!advance())
    return;
  const llvm::StringRef directive = tokens.text();
  const bool isGuard =
      directive == "ifndef" && outline.includes.empty() && outline.definitions.empty();
  depth = std::max(0, depth + (directive.starts_with("if") && !isGuard) - (directive == "endif"));
  if (!advance())
    return;
  if (directive.starts_with("include")) {
    if (tokens.token.is(tok::raw_identifier)) {
      outline.computedIncludes.push_back(wordOf(tokens.text()));
    } else {
      Include &include = outline.includes.emplace_back(headerAt(tokens.rest()));
      include.isConditional = depth > 0;
      include.isNext = directive == "include_next";
      include.offset = tokens.offset();
    }
  }
  Definition *definition =
      directive == "define" ? &outline.definitions.emplace_back(wordOf(tokens.text())) : nullptr;
  for (bool isFirst = true; advance(); isFirst = false) {
    if (definition && isFirst)
      definition->header = headerAt(tokens.rest());
    if (definition && tokens.token.is(tok::raw_identifier)) {
      definition->body.push_back(wordOf(tokens.text()));
      outline.hasTextureReferences |= isTextureReference(tokens);
      definition->namesSymbols |= isTrigger(tokens.text()) || tokens.isConstantAttribute();
    }
  }
}

Outline outlineOf(const std::string &source) {
  Outline outline{digestOf(source), source.size()};
  if (source.starts_with("\xFF\xFE") || source.starts_with("\xFE\xFF"))
    outline.problem = "it is UTF-16, which CUDA compilers on Linux do not read";
  outline.testsArchitecture = llvm::StringRef(source).contains("__CUDA_ARCH__");
  llvm::DenseSet<Word> words;
  Tokens tokens(source);
  llvm::StringRef previous;
  int depth = 0;
  for (tokens.next(); tokens.token.isNot(tok::eof);) {
    if (tokens.token.is(tok::hash) && tokens.token.isAtStartOfLine()) {
      readDirective(tokens, outline, depth);
      continue;
    }
    const llvm::StringRef text = tokens.text();
    if (tokens.token.is(tok::raw_identifier)) {
      if (words.insert(wordOf(text)).second)
        outline.namesSymbols |= isTrigger(text);
      outline.namesSymbols |= tokens.isConstantAttribute();
      outline.hasTextureReferences |= isTextureReference(tokens);
      if (text == "thrust")
        readThrust(tokens, outline);
      outline.definesMain |=
          text == "main" && (previous == "int" || previous == "void" || previous == "auto");
    }
    outline.launches |= text == "<<<";
    previous = text;
    tokens.next();
  }
  outline.words.assign(words.begin(), words.end());
  llvm::sort(outline.words);
  return outline;
}

} // namespace cuconst
