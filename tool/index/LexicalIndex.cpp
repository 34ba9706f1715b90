#include "tool/index/LexicalIndex.h"

#include "analysis/ir/SortUnique.h"
#include "analysis/models/Registry.h"
#include "tool/files/Files.h"
#include "tool/index/NameScanner.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuconst {

void EmbeddedSource::isolate(std::string &source) const {
  for (size_t at = source.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < source.size(); ++at)
    if ((at < begin || at >= end) && source[at] != '\n' && source[at] != '\r')
      source[at] = ' ';
}

bool namesArchitecture(StringRef text) {
  return text.count("__CUDA_ARCH_") > text.count("__CUDA_ARCH_LIST__");
}

bool LexicalIndex::uses(NameHash word) const { return llvm::binary_search(names.words, word); }

Id<Branch> LexicalIndex::branchAt(uint32_t offset) const {
  const auto next = llvm::partition_point(
      branches, [&](const Branch &each) { return each.begin.offset <= offset; });
  Id<Branch> id(next - branches.begin());
  while (id && branches[id].end <= offset)
    id = branches[id].outer;
  return id;
}

namespace {

/// Portability layers paste the prefix on, as in `GPU(MemcpyToSymbol)`.
bool isTrigger(const Tokens &tokens) {
  const StringRef identifier = tokens.text();
  if (identifier.size() < 11)
    return tokens.isConstantAttribute();
  return identifier == "__constant__" || namesSymbols(identifier) ||
         (llvm::isUpper(identifier.front()) && identifier.contains("Symbol") &&
          namesSymbols("cuda" + identifier.str()));
}

bool isTextureReference(const Tokens &tokens) {
  const StringRef text = tokens.text();
  return text == "textureReference" ||
         ((text == "texture" || text == "surface") &&
          tokens.rest().drop_front(text.size()).ltrim().starts_with("<"));
}

bool hasApiPrefix(StringRef identifier, StringRef prefix) {
  return identifier.consume_front(prefix) && !identifier.empty() &&
         llvm::isUpper(identifier.front());
}

Include headerAt(StringRef rest) {
  const bool isAngled = rest.starts_with("<");
  if (!isAngled && !rest.starts_with("\""))
    return {};
  return {
      rest.slice(1, rest.find_first_of(isAngled ? ">\n" : "\"\n", 1)).take_front(PATH_MAX).str(),
      isAngled};
}

class LexicalIndexer {
public:
  explicit LexicalIndexer(const std::string &source)
      : source(source), tokens(source), lines(source),
        lexicalIndex{digestOf(source), source.size()} {}

  LexicalIndex run() {
    if (source.starts_with("\xFF\xFE") || source.starts_with("\xFE\xFF"))
      lexicalIndex.problem = "it is UTF-16, which CUDA compilers on Linux do not read";
    lexicalIndex.testsArchitecture = namesArchitecture(source);
    for (tokens.next(); tokens.token.isNot(tok::eof);)
      if (tokens.token.is(tok::hash) && tokens.token.isAtStartOfLine()) {
        readDirective();
      } else {
        readCode();
        tokens.next();
      }
    for (const auto &[word, isUsed] : words) {
      lexicalIndex.names.words.push_back(word);
      if (isUsed)
        lexicalIndex.names.used.push_back(word);
    }
    llvm::sort(lexicalIndex.names.words);
    sortUnique(lexicalIndex.names.used);
    sortUnique(lexicalIndex.tested);
    sortUnique(lexicalIndex.hipNames);
    lexicalIndex.speaksHip = hipLead > 0;
    for (Branch &each : lexicalIndex.branches) {
      sortUnique(each.used);
      sortUnique(each.usedOnHost);
    }
    lexicalIndex.names.functions = scanner.takeFunctions();
    return std::move(lexicalIndex);
  }

private:
  Branch &branch() { return lexicalIndex.branches[current]; }
  bool isConditional() { return current && !branch().isGuard; }
  /// Returns false past the end of the directive.
  bool advance() { return tokens.next() && !tokens.token.isAtStartOfLine(); }

  /// Visual Studio writes the chevrons as `<< <`.
  bool opensLaunch(StringRef before) {
    const bool isSpaced =
        tokens.text() == "<<" && tokens.rest().drop_front(2).ltrim().starts_with("<");
    return (tokens.text() == "<<<" || isSpaced) && before != "operator" && !branch().isComment;
  }

  void readCode() {
    const StringRef text = tokens.text();
    const bool isUse = scanner.read(tokens);
    if (tokens.isIdentifier()) {
      words[nameHash(text)] |= isUse;
      lexicalIndex.namesSymbols |= readIdentifier(isUse, false);
      if (text == "__constant__" && !branch().isComment)
        llvm::append_range(lexicalIndex.symbols, symbolsDeclaredAt(source, tokens.offset(), lines));
      hipLead += hasApiPrefix(text, "hip") - hasApiPrefix(text, "cuda");
      if (text == "thrust")
        readThrust();
      lexicalIndex.definesMain |=
          text == "main" && (previous == "int" || previous == "void" || previous == "auto");
    } else if (tokens.token.is(tok::string_literal) && !branch().isComment) {
      readString();
    }
    lexicalIndex.launches |= opensLaunch(previous);
    previous = text;
  }

  /// In code or in a macro's body. Returns whether it can name a symbol.
  bool readIdentifier(bool isUse, bool isInMacro) {
    const StringRef text = tokens.text();
    const bool namesSymbols = isTrigger(tokens);
    if (isConditional()) {
      // The HIP side of a portability layer gives the same calls as its CUDA side.
      branch().namesSymbols |= namesSymbols && !(isInMacro && hasApiPrefix(text, "hip"));
      if (isUse)
        branch().used.push_back(nameHash(text));
      if (isUse && !scanner.isInDeviceBody())
        branch().usedOnHost.push_back(nameHash(text));
    }
    lexicalIndex.hasTextureReferences |= isTextureReference(tokens);
    if (hasApiPrefix(text, "hip"))
      lexicalIndex.hipNames.push_back(text.str());
    return namesSymbols;
  }

  void readThrust() {
    StringRef rest = tokens.rest().drop_front(tokens.text().size()).ltrim();
    const auto isInName = [](char c) { return llvm::isAlnum(c) || c == '_'; };
    lexicalIndex.extendsThrust |= rest.starts_with("{");
    lexicalIndex.usesOldThrust |=
        rest.consume_front("::") &&
        llvm::is_contained({"unary_function", "binary_function", "identity", "min", "max"},
                           rest.ltrim().take_while(isInName));
  }

  void readString() {
    const StringRef text = tokens.text();
    const std::vector<SpelledSymbol> symbols =
        symbolsInText(source, tokens.offset(), tokens.offset() + text.size(), lines);
    llvm::append_range(lexicalIndex.symbols, symbols);
    if (!symbols.empty() && text.starts_with("R\"") && text.contains("__global__"))
      lexicalIndex.embeddedSources.emplace_back(tokens.offset() + text.find('(') + 1,
                                                tokens.offset() + text.rfind(')'));
  }

  void readDirective() {
    const size_t start = tokens.offset();
    if (!advance())
      return;
    const StringRef directive = tokens.text();
    if (directive.starts_with("if") || directive.starts_with("el"))
      return openBranch(directive, start);
    if (directive == "endif" && current) {
      branch().end = start;
      current = branch().outer;
      scanner.closeChain();
    }
    if (!advance())
      return;
    if (directive == "define")
      return readDefinition();
    if (directive.starts_with("include"))
      readInclude(directive == "include_next");
    while (advance()) {
    }
  }

  void openBranch(StringRef directive, size_t start) {
    Branch made{lines.at(start), static_cast<uint32_t>(source.size()), readCondition(directive),
                current};
    if (directive.starts_with("if")) {
      scanner.openChain();
    } else {
      scanner.nextBranch();
      branch().end = start;
      made.previous = current;
      made.outer = branch().outer;
    }
    made.isComment = made.condition == "0" || made.condition == "false" ||
                     lexicalIndex.branches[made.outer].isComment;
    current = lexicalIndex.branches.add(std::move(made));
  }

  std::string readCondition(StringRef directive) {
    std::string condition = directive.ends_with("ndef")  ? "!defined "
                            : directive.ends_with("def") ? "defined "
                                                         : "";
    while (advance()) {
      if (tokens.token.hasLeadingSpace() && !condition.empty() && !condition.ends_with(' '))
        condition += ' ';
      condition += tokens.text();
      if (tokens.isIdentifier())
        lexicalIndex.tested.push_back(nameHash(tokens.text()));
    }
    return directive == "else" ? "" : condition;
  }

  void readInclude(bool isNext) {
    if (tokens.isIdentifier())
      return lexicalIndex.computedIncludes.push_back(nameHash(tokens.text()));
    Include &include = lexicalIndex.includes.emplace_back(headerAt(tokens.rest()));
    include.isConditional = isConditional();
    include.isNext = isNext;
    include.position = lines.at(tokens.offset());
  }

  void readDefinition() {
    const bool opensFile =
        current.index == 1 && previous.empty() && lexicalIndex.definitions.empty();
    SpelledMacro definition{
        .name = nameHash(tokens.text()), .isConditional = isConditional(), .branch = current};
    if (opensFile && branch().condition.starts_with("!") &&
        StringRef(branch().condition).contains(tokens.text()))
      branch().isGuard = true;
    for (StringRef before; advance(); before = tokens.text()) {
      if (before.empty())
        definition.header = headerAt(tokens.rest());
      definition.launches |= opensLaunch(before);
      if (!tokens.isIdentifier())
        continue;
      definition.body.push_back(nameHash(tokens.text()));
      definition.namesSymbols |= readIdentifier(true, true);
    }
    llvm::append_range(lexicalIndex.names.used, definition.body);
    lexicalIndex.definitions.push_back(std::move(definition));
  }

  const std::string &source;
  Tokens tokens;
  LineCounter lines;
  NameScanner scanner;
  LexicalIndex lexicalIndex;
  /// Whether each is used.
  llvm::DenseMap<NameHash, bool> words;
  int hipLead = 0;
  Id<Branch> current;
  StringRef previous;
};

} // namespace

LexicalIndex lexicalIndexOf(const std::string &source) { return LexicalIndexer(source).run(); }

} // namespace cuconst
