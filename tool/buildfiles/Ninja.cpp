#include "tool/buildfiles/Ninja.h"

#include "tool/files/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace cuconst {
namespace {

using llvm::StringRef;
using Bindings = llvm::StringMap<std::string>;
using LookUp = llvm::function_ref<std::string(StringRef)>;

/// Ninja passes a command to the shell as one argument, so no real one is this long.
constexpr size_t MaxValueBytes = 64 << 20;

/// Takes text off the front of `rest` up to one of `stops`, with its `$` escapes evaluated.
std::string evaluate(StringRef &rest, LookUp lookUp, StringRef stops = "") {
  std::string value;
  while (!rest.empty() && !stops.contains(rest.front()) && value.size() < MaxValueBytes) {
    if (rest.consume_front("${")) {
      const auto [name, after] = rest.split('}');
      value += lookUp(name);
      rest = after;
      continue;
    }
    const StringRef name = !rest.consume_front("$") ? "" : rest.take_while([](char c) {
      return llvm::isAlnum(c) || c == '_' || c == '-';
    });
    value += name.empty() ? rest.take_front().str() : lookUp(name);
    rest = rest.substr(std::max<size_t>(name.size(), 1));
  }
  return value;
}

/// Without comments and blank lines, and with continued lines joined.
std::vector<std::string> linesOf(StringRef text) {
  std::vector<std::string> lines;
  bool goesOn = false;
  for (StringRef line : llvm::split(text, '\n')) {
    line.consume_back("\r");
    if (!goesOn && (line.ltrim().empty() || line.ltrim().starts_with("#")))
      continue;
    if (goesOn)
      line = line.ltrim(' ');
    else
      lines.emplace_back();
    goesOn = (line.size() - line.rtrim('$').size()) % 2;
    lines.back() += line.drop_back(goesOn);
  }
  return lines;
}

std::string quoted(llvm::ArrayRef<std::string> paths) {
  std::string words;
  for (const std::string &path : paths) {
    words += words.empty() ? "" : " ";
    for (const char c : path)
      words += StringRef(" \"'\\").contains(c) ? std::string{'\\', c} : std::string{c};
  }
  return words;
}

class Reader {
public:
  explicit Reader(std::string folder) : folder(std::move(folder)) {}

  llvm::Error read(const std::string &path, Bindings &scope) {
    if (!files.insert(path).second)
      return failure("{0} is included twice", relativePath(path));
    llvm::Expected<std::string> text = readText(path);
    if (!text)
      return text.takeError();
    const std::vector<std::string> all = linesOf(*text);
    for (llvm::ArrayRef<std::string> lines = all; !lines.empty();) {
      const StringRef line = lines.consume_front();
      const llvm::ArrayRef<std::string> block =
          lines.take_while([](StringRef next) { return next.starts_with(" "); });
      lines = lines.drop_front(block.size());
      if (llvm::Error error = readStatement(line, block, scope, path))
        return error;
    }
    return llvm::Error::success();
  }

  std::vector<NinjaEdge> edges;

private:
  llvm::Error readStatement(StringRef line, llvm::ArrayRef<std::string> block, Bindings &scope,
                            const std::string &path) {
    const auto inScope = [&](StringRef name) { return scope.lookup(name); };
    auto [keyword, rest] = line.split(' ');
    if (keyword == "rule") {
      for (const StringRef binding : block)
        rules[rest.trim()][binding.split('=').first.trim()] = binding.split('=').second.ltrim();
    } else if (keyword == "build") {
      if (!readEdge(rest, block, scope))
        return failure("{0} has an edge without a known rule", relativePath(path));
    } else if (keyword == "include" || keyword == "subninja") {
      Bindings inner = keyword == "include" ? Bindings() : scope;
      return read(realPath(evaluate(rest, inScope), folder), keyword == "include" ? scope : inner);
    } else if (keyword != "default" && keyword != "pool") {
      StringRef value = line.split('=').second.ltrim();
      if (!line.contains('='))
        return failure("{0} has a line that is no statement of Ninja's", relativePath(path));
      scope[line.split('=').first.trim()] = evaluate(value, inScope);
    }
    return llvm::Error::success();
  }

  bool readEdge(StringRef rest, llvm::ArrayRef<std::string> block, const Bindings &scope) {
    const auto inScope = [&](StringRef name) { return scope.lookup(name); };
    const auto readPaths = [&] {
      std::vector<std::string> paths;
      while (!(rest = rest.ltrim(' ')).empty() && !StringRef(":|").contains(rest.front()))
        paths.push_back(evaluate(rest, inScope, " :|"));
      return paths;
    };
    NinjaEdge &edge = edges.emplace_back(readPaths());
    if (rest.consume_front("|"))
      readPaths();
    const std::vector<std::string> words =
        rest.consume_front(":") ? readPaths() : std::vector<std::string>();
    const auto rule = rules.find(words.empty() ? "" : words.front());
    if (rule == rules.end())
      return !words.empty() && words.front() == "phony";
    const llvm::ArrayRef<std::string> inputs = llvm::ArrayRef(words).drop_front();
    if (llvm::none_of(inputs,
                      [](StringRef input) {
                        return llvm::is_contained({".o", ".obj", ".a", ".so"},
                                                  llvm::sys::path::extension(input));
                      }) &&
        !inputs.empty())
      return true;

    Bindings own{
        {"in", quoted(inputs)}, {"in_newline", quoted(inputs)}, {"out", quoted(edge.outputs)}};
    for (const StringRef binding : block) {
      StringRef value = binding.split('=').second.ltrim();
      own[binding.split('=').first.trim()] = evaluate(value, inScope);
    }
    // Entering a rule's variable before it is evaluated ends a cycle.
    const std::function<std::string(StringRef)> inEdge = [&](StringRef name) {
      if (!own.contains(name) && rule->second.contains(name)) {
        StringRef value = rule->second.at(name);
        own[name] = "";
        std::string evaluated = evaluate(value, inEdge);
        own[name] = std::move(evaluated);
      }
      return own.contains(name) ? own.at(name) : scope.lookup(name);
    };
    edge.command = inEdge("command");
    const std::string responseFile = "@" + inEdge("rspfile");
    if (const size_t at = edge.command.find(responseFile);
        responseFile.size() > 1 && at != std::string::npos)
      edge.command.replace(at, responseFile.size(), inEdge("rspfile_content"));
    return true;
  }

  std::string folder;
  llvm::StringSet<> files;
  llvm::StringMap<Bindings> rules;
};

} // namespace

llvm::Expected<std::vector<NinjaEdge>> readNinja(const std::string &path) {
  Reader reader(folderOf(path));
  Bindings scope;
  if (llvm::Error error = reader.read(path, scope))
    return error;
  return std::move(reader.edges);
}

} // namespace cuconst
