#include "tool/index/NameScanner.h"

#include "analysis/ir/SortUnique.h"
#include "analysis/models/Registry.h"
#include "tool/index/SpelledSymbols.h"

namespace cuconst {

/// A declaration has one name and a few macros; a list of macro calls has no end.
static constexpr size_t MaxNames = 4;

void NameScanner::nextBranch() {
  if (!saved.empty())
    state = saved.back();
}

void NameScanner::closeChain() {
  if (!saved.empty())
    saved.pop_back();
}

std::vector<FileNames::Definition> NameScanner::takeFunctions() {
  for (FileNames::Definition &function : functions)
    sortUnique(function.calls);
  sortUnique(functions);
  return std::move(functions);
}

bool NameScanner::read(const Tokens &tokens) {
  const llvm::StringRef text = tokens.text();
  const llvm::StringRef after =
      tokens.isIdentifier() ? tokens.rest().drop_front(text.size()).ltrim() : "";
  bool isUse = tokens.isIdentifier();
  if (state.braces)
    readInBraces(tokens, after.starts_with("(") || after.starts_with("<"));
  else if (tokens.isIdentifier())
    isUse = readIdentifier(text, after);
  else
    readPunctuation(text);
  const bool extendsType = llvm::is_contained({"*", "&", "&&", ">", ">>", "::"}, text);
  followsType = tokens.isIdentifier() || (followsType && extendsType);
  previous = text;
  if (tokens.isIdentifier())
    lastIdentifier = text;
  return isUse;
}

void NameScanner::readInBraces(const Tokens &tokens, bool isCalled) {
  const llvm::StringRef text = tokens.text();
  if (isCalled) {
    const Api *api =
        text.starts_with("cu") || text.starts_with("hip") ? findApi("", text) : nullptr;
    for (size_t open = state.firstOpen; open < state.endOpen; ++open) {
      functions[open].calls.push_back(nameHash(text));
      functions[open].changesDevice |= api && api->changesDevice();
    }
  }
  // As in `Guard guard`, whose constructor, destructor and operators go by their class's name.
  if (tokens.isIdentifier() && previous == lastIdentifier)
    for (size_t open = state.firstOpen; open < state.endOpen; ++open)
      functions[open].calls.push_back(nameHash(previous));
  state.braces += (text == "{") - (text == "}");
  if (!state.braces && state.firstOpen != state.endOpen)
    state = {};
}

bool NameScanner::readIdentifier(llvm::StringRef name, llvm::StringRef after) {
  Head &head = state.head;
  if (head.hasValue || head.isInMemberInitialisers)
    return true;
  if (head.parentheses) {
    const bool isParameter = followsType && previous != "::" && !after.empty() &&
                             llvm::StringRef(",)[").contains(after.front());
    return !isParameter;
  }
  const bool isAnnounced = llvm::is_contained({"class", "struct", "union", "namespace"}, previous);
  head.opensScope |= llvm::is_contained({"class", "struct", "union", "namespace"}, name);
  head.isExtern |= name == "extern";
  head.isForDevice |= name == "__global__" || name == "__device__";
  head.isForHost |= name == "__host__";
  const bool isFunction = after.starts_with("(") && !isAttributeLike(name);
  const bool maySpecialise = head.isSpecialisation && after.starts_with("<");
  head.isSpecialisation |=
      name == "template" && after.starts_with("<") && after.drop_front().ltrim().starts_with(">");
  if (isFunction || maySpecialise || name == "operator") {
    if (head.names.size() == MaxNames)
      head.names.erase(head.names.begin());
    // Other code uses an operator by the name of its class.
    head.names.push_back(nameHash(name == "operator" && previous == "::" ? lastIdentifier : name));
  }
  return !isFunction && !isAnnounced && !head.isExtern;
}

void NameScanner::readPunctuation(llvm::StringRef text) {
  Head &head = state.head;
  head.parentheses = std::max(0, head.parentheses + (text == "(") - (text == ")"));
  if (text == "{")
    openBrace();
  else if (text == ";" || text == "}")
    head = {};
  else if (text == "=" && !head.parentheses && previous != "operator" && !head.opensScope)
    head.hasValue = true;
  else if (text == ":" && !head.parentheses)
    head.isInMemberInitialisers = previous == ")" || previous == "noexcept";
}

void NameScanner::openBrace() {
  Head &head = state.head;
  const bool isValue =
      head.hasValue || head.parentheses || (head.isInMemberInitialisers && followsType);
  const bool endsLikeFunction =
      llvm::is_contained({")", "}", "const", "noexcept", "override", "try"}, previous);
  const bool isBody = !isValue && !head.names.empty() && (endsLikeFunction || !head.opensScope);
  if (!isValue && !isBody && (head.opensScope || head.isExtern)) {
    head = {};
    return;
  }
  state.braces = 1;
  state.firstOpen = functions.size();
  for (const NameHash name :
       isBody ? llvm::ArrayRef<NameHash>(head.names) : llvm::ArrayRef<NameHash>())
    functions.push_back({name});
  state.endOpen = functions.size();
}

} // namespace cuconst
