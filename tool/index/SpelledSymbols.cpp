#include "tool/index/SpelledSymbols.h"

#include "tool/index/Tokens.h"

namespace cuconst {

static constexpr llvm::StringLiteral Keyword = "__constant__";

Position LineCounter::at(size_t offset) {
  if (offset < last.offset)
    last = {};
  if (!last.offset && source.starts_with("\xEF\xBB\xBF"))
    last.offset = std::min<size_t>(3, offset);
  for (; last.offset < offset; ++last.offset) {
    const char c = source[last.offset];
    const bool endsLine =
        c == '\n' || (c == '\r' && !source.substr(last.offset).starts_with("\r\n"));
    last.line += endsLine;
    last.column = endsLine ? 1 : last.column + 1;
  }
  return last;
}

bool isAttributeLike(llvm::StringRef name) {
  return llvm::is_contained({"__attribute__", "__align__", "__builtin_align__", "__declspec",
                             "__launch_bounds__", "alignas", "decltype", "noexcept", "requires",
                             "sizeof", "throw", "typeof"},
                            name);
}

std::vector<SpelledSymbol> symbolsDeclaredAt(const std::string &source, size_t offset,
                                             LineCounter &lines) {
  const llvm::StringRef before =
      llvm::StringRef(source).slice(offset - std::min<size_t>(offset, 40), offset);
  bool isExtern = before.substr(before.find_last_of(";\n{") + 1).contains("extern ");
  std::vector<SpelledSymbol> found;
  // The last identifier before a declarator ends, or before its bounds or its value, is its name.
  llvm::StringRef name;
  llvm::StringRef previous;
  bool isPastName = false;
  int depth = 0;
  int angles = 0;
  Tokens tokens(source, offset);
  for (tokens.next(); tokens.next() && tokens.text() != Keyword && depth >= 0;
       previous = tokens.text()) {
    const llvm::StringRef text = tokens.text();
    const bool isOutermost = !depth && !angles;
    const bool opensType = text == "{" && (name == "struct" || name == "union" || name.empty());
    // In `int ALIGN(32) table[4]` the name is still to come.
    const llvm::StringRef pastArguments =
        text == "(" ? tokens.rest().split(')').second.ltrim() : "";
    const bool isMacroCall =
        isAttributeLike(previous) ||
        (!pastArguments.empty() && (llvm::isAlpha(pastArguments[0]) || pastArguments[0] == '_'));
    const bool endsName = llvm::is_contained({"[", "=", ";", ",", "{"}, text) ||
                          (text == "(" && !isMacroCall && !tokens.rest().starts_with("(*"));
    if (isOutermost && !isPastName && endsName && !opensType && !name.empty()) {
      found.push_back({name.str(), lines.at(name.data() - source.data()), isExtern});
      isPastName = true;
    }
    if (text == ";" && !depth)
      break;
    const bool namesPointer =
        depth == 1 && previous == "*" && tokens.rest().drop_front(text.size()).starts_with(")(");
    if ((isOutermost || namesPointer) && tokens.isIdentifier() && !isAttributeLike(text))
      name = text;
    if (isOutermost && text == ",")
      isPastName = false, name = {};
    isExtern |= text == "extern";
    depth += llvm::is_contained({"(", "[", "{"}, text) - llvm::is_contained({")", "]", "}"}, text);
    if (!depth && (text == "<" || text.starts_with(">")))
      angles = std::max(0, angles + (text == "<" ? 1 : -static_cast<int>(text.count('>'))));
  }
  // Prose that mentions the keyword has no semicolon.
  return tokens.text() == ";" ? found : std::vector<SpelledSymbol>();
}

std::vector<SpelledSymbol> symbolsInText(const std::string &source, size_t begin, size_t end,
                                         LineCounter &lines) {
  std::vector<SpelledSymbol> found;
  const llvm::StringRef text = llvm::StringRef(source).take_front(end);
  for (size_t at = text.find(Keyword, begin); at != llvm::StringRef::npos;
       at = text.find(Keyword, at + 1))
    for (SpelledSymbol &symbol : symbolsDeclaredAt(source, at, lines))
      if (symbol.position.offset < end && !text.slice(at, symbol.position.offset).contains('\n'))
        found.emplace_back(std::move(symbol)).isInString = true;
  return found;
}

} // namespace cuconst
