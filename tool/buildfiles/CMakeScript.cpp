#include "tool/buildfiles/CMakeScript.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace cuconst {

using llvm::StringRef;

/// A list that is appended to itself doubles each time. Past these sizes it counts as unknown.
static constexpr size_t MaxItems = 100'000;
static constexpr size_t MaxItemBytes = 1 << 16;

/// Takes `[==[text]==]` off the front, and gives the text.
static std::optional<StringRef> takeBracket(StringRef &rest) {
  const StringRef signs = rest.substr(1).take_while([](char c) { return c == '='; });
  if (!rest.starts_with("[") || !rest.substr(1 + signs.size()).starts_with("["))
    return std::nullopt;
  const auto [text, after] = rest.substr(signs.size() + 2).split("]" + signs.str() + "]");
  rest = after;
  return text;
}

static void skipSpaceAndComments(StringRef &rest) {
  while ((rest = rest.ltrim()).consume_front("#"))
    if (!takeBracket(rest))
      rest = rest.split('\n').second;
}

/// Takes text up to one of `stops` that no backslash protects.
static std::string takeUntil(StringRef &rest, StringRef stops) {
  std::string text;
  for (; !rest.empty() && !stops.contains(rest.front()); rest = rest.substr(1))
    if (!rest.consume_front("\\") || !rest.starts_with("\n"))
      text += rest.take_front();
  return text;
}

static void readArguments(StringRef &rest, CMakeCommand &command) {
  for (unsigned open = 1; open && (skipSpaceAndComments(rest), !rest.empty());)
    if (rest.consume_front("(")) {
      ++open;
    } else if (rest.consume_front(")")) {
      --open;
    } else if (const std::optional<StringRef> text = takeBracket(rest)) {
      command.arguments.push_back(text->str());
    } else if (rest.consume_front("\"")) {
      command.arguments.push_back(takeUntil(rest, "\""));
      rest = rest.substr(1);
    } else {
      command.arguments.push_back(takeUntil(rest, " \t\n\v\f\r()#"));
    }
}

std::vector<CMakeCommand> parseCMake(StringRef script) {
  std::vector<CMakeCommand> commands;
  unsigned depth = 0;
  for (StringRef rest = script; skipSpaceAndComments(rest), !rest.empty();) {
    const StringRef name = rest.take_while([](char c) { return llvm::isAlnum(c) || c == '_'; });
    rest = rest.substr(std::max<size_t>(name.size(), 1)).ltrim();
    if (name.empty() || !rest.consume_front("("))
      continue;
    CMakeCommand &command = commands.emplace_back(name.lower());
    readArguments(rest, command);
    StringRef block = command.name;
    const bool ends = block.consume_front("end");
    const bool isBlock = llvm::is_contained({"if", "foreach", "while", "function", "macro"}, block);
    depth -= isBlock && ends && depth;
    command.depth = depth;
    depth += isBlock && !ends;
  }
  return commands;
}

void CMakeVariables::expand(StringRef argument, std::vector<ListItem> &items) const {
  StringRef rest = argument;
  // A variable by itself keeps the certainty of each element.
  if (rest.starts_with("${") && rest.find('}') + 1 == rest.size())
    if (const auto found = values.find(rest.drop_front(2).drop_back()); found != values.end())
      return llvm::append_range(items, found->second);
  ListItem whole;
  while (!rest.empty() && whole.text.size() < MaxItemBytes) {
    const auto [before, reference] = rest.split("${");
    const auto [name, after] = reference.split('}');
    whole.text += before;
    rest = after;
    if (reference.empty())
      break;
    const auto found = values.find(name);
    whole.text += found == values.end() ? "${" + name.str() + "}" : llvm::join(itemsOf(name), ";");
    whole.isCertain &=
        found == values.end() || llvm::all_of(found->second, std::mem_fn(&ListItem::isCertain));
  }
  for (const StringRef part : llvm::split(whole.text, ';'))
    if (!part.empty())
      items.push_back({rest.empty() ? part.str() : "$", whole.isCertain});
}

std::vector<ListItem> CMakeVariables::expand(const CMakeCommand &command) const {
  std::vector<ListItem> items;
  for (const std::string &argument : command.arguments)
    if (items.size() < MaxItems)
      expand(argument, items);
  if (items.size() >= MaxItems)
    items = {items.front(), {"$"}};
  for (ListItem &item : items)
    item.isCertain &= !command.depth;
  return items;
}

std::vector<std::string> CMakeVariables::itemsOf(StringRef name) const {
  std::vector<std::string> texts;
  for (const ListItem &item : values.lookup(name))
    texts.push_back(item.text);
  return texts;
}

void CMakeVariables::apply(const CMakeCommand &command) {
  const std::vector<ListItem> all = expand(command);
  llvm::ArrayRef<ListItem> items = all;
  if (command.name == "project" && !items.empty()) {
    set("PROJECT_NAME", items.front().text);
    values["PROJECT_SOURCE_DIR"] = values.lookup("CMAKE_CURRENT_SOURCE_DIR");
  }
  const bool hasOperation = llvm::is_contained({"list", "string", "file"}, command.name);
  if ((command.name != "set" && !hasOperation) || items.size() < 1U + hasOperation)
    return;
  const StringRef operation = hasOperation ? StringRef(items.consume_front().text) : "";
  std::vector<ListItem> &value = values[items.consume_front().text];
  items = items.take_until(
      [](const ListItem &item) { return item.text == "CACHE" || item.text == "PARENT_SCOPE"; });
  const bool appends = operation == "APPEND" || operation == "PREPEND";
  if (command.name == "set" && !command.depth)
    value.clear();
  else if (!appends && operation != "REMOVE_DUPLICATES")
    for (ListItem &item : value)
      item.isCertain = false;
  if (command.name == "set" || appends)
    llvm::append_range(value, items);
  else if (command.name == "file")
    value.push_back({"$"});
}

} // namespace cuconst
