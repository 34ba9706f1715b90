#include "tool/frontend/Chevrons.h"

#include "tool/index/Tokens.h"

namespace cuconst {

/// Whether three such brackets stand in a row, with a space among them if `areApart`.
static bool hasTriple(llvm::StringRef source, llvm::StringRef bracket, bool areApart) {
  for (size_t at = source.find(bracket[0]); at != llvm::StringRef::npos;
       at = source.find(bracket[0], at + 1)) {
    llvm::StringRef rest = source.substr(at + 1).ltrim();
    if (rest.consume_front(bracket) && (rest = rest.ltrim()).starts_with(bracket) &&
        (!areApart || rest.data() > source.data() + at + 2))
      return true;
  }
  return false;
}

void joinChevrons(std::string &source) {
  if (!hasTriple(source, "<", false) ||
      !(hasTriple(source, "<", true) || hasTriple(source, ">", true)))
    return;
  std::vector<std::array<size_t, 3>> triples;
  // Where each bracket of the latest run of equal ones stands.
  std::vector<size_t> run;
  llvm::StringRef before;
  bool isOpen = false;
  for (Tokens tokens(source); tokens.next();) {
    const llvm::StringRef text = tokens.text();
    const bool isBracket =
        text.find_first_not_of(text.starts_with("<") ? '<' : '>') == llvm::StringRef::npos;
    if (!run.empty() && (!isBracket || source[run[0]] != text[0])) {
      const bool opens = source[run[0]] == '<';
      if (opens ? run.size() == 3 && before != "operator"
                : isOpen && run.size() >= 3 && text == "(") {
        triples.push_back({run.end()[-3], run.end()[-2], run.end()[-1]});
        isOpen = opens;
      }
      run.clear();
    }
    for (size_t i = 0; isBracket && i < text.size(); ++i)
      run.push_back(tokens.offset() + i);
    if (!isBracket)
      before = text;
    isOpen &= text != ";";
  }
  for (const auto &[first, second, third] : triples)
    std::stable_partition(source.begin() + static_cast<ptrdiff_t>(first),
                          source.begin() + static_cast<ptrdiff_t>(third + 1),
                          [bracket = source[first]](char c) { return c == bracket; });
}

} // namespace cuconst
