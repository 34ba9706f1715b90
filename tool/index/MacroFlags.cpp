#include "tool/index/MacroFlags.h"

#include "tool/index/Tokens.h"

#include "llvm/ADT/StringExtras.h"

namespace cuconst {

bool isPlatformMacro(llvm::StringRef name) {
  return (name.starts_with("__") &&
          (name.ends_with("__") || name.starts_with("__cpp") || name.starts_with("__has"))) ||
         name.starts_with("__HIP") || name.starts_with("__CUDA_ARCH_") ||
         name.starts_with("_MSC_") || name.starts_with("_M_") || name.contains("_VERSION") ||
         llvm::is_contained({"__cplusplus", "__linux", "__unix", "_WIN32", "_WIN64", "WIN32",
                             "WIN64", "_WINDOWS", "linux", "unix"},
                            name);
}

void FlagFix::add(const FlagFix &other) {
  flags.insert(other.flags.begin(), other.flags.end());
  needsPlatform |= other.needsPlatform;
  needsSource |= other.needsSource;
}

std::vector<std::string> FlagFix::list() const {
  const auto all = llvm::make_second_range(flags);
  return {all.begin(), all.end()};
}

namespace {

using Words = llvm::ArrayRef<llvm::StringRef>;

/// No condition that a person writes is longer, and the work grows with the square of the length.
constexpr size_t MaxWords = 500;

/// The parts between those of the operators that stand outside all parentheses.
std::vector<Words> split(Words words, llvm::StringRef separator) {
  std::vector<Words> parts;
  size_t start = 0;
  int depth = 0;
  for (const auto &[at, word] : llvm::enumerate(words)) {
    depth += (word == "(") - (word == ")");
    if (!depth && word == separator)
      parts.push_back(words.slice(start, at - start)), start = at + 1;
  }
  parts.push_back(words.drop_front(start));
  return parts;
}

bool isName(llvm::StringRef word) { return llvm::isAlpha(word.front()) || word.front() == '_'; }

/// A value for the macro that makes `MACRO relation other` come out as wanted.
std::optional<std::string> valueFor(llvm::StringRef relation, llvm::StringRef other, bool outcome) {
  if (!llvm::is_contained({"==", "!=", "<", "<=", ">", ">="}, relation))
    return std::nullopt;
  if (llvm::is_contained({"==", "<=", ">="}, relation) == outcome)
    return other.str();
  int number = 0;
  if (other.getAsInteger(0, number))
    return std::nullopt;
  const bool goesDown = relation == "<" || relation == ">=";
  return std::to_string(int64_t{number} + (goesDown ? -1 : 1));
}

class Solver {
public:
  explicit Solver(llvm::function_ref<Owner(llvm::StringRef)> ownerOf) : ownerOf(ownerOf) {}

  FlagFix solve(Words words, bool outcome) const {
    if (const std::vector<Words> parts = split(words, "||"); parts.size() > 1)
      return outcome ? any(parts, true) : all(parts, false);
    if (const std::vector<Words> parts = split(words, "&&"); parts.size() > 1)
      return outcome ? all(parts, true) : any(parts, false);
    if (words.empty())
      return {};
    if (words.front() == "!")
      return solve(words.drop_front(), !outcome);
    if (words.size() > 2 && words.front() == "(" && words.back() == ")")
      return solve(words.drop_front().drop_back(), outcome);
    return solveTerm(words, outcome);
  }

private:
  FlagFix all(llvm::ArrayRef<Words> parts, bool outcome) const {
    FlagFix flagFix;
    for (const Words part : parts)
      flagFix.add(solve(part, outcome));
    return flagFix;
  }

  FlagFix any(llvm::ArrayRef<Words> parts, bool outcome) const {
    FlagFix others;
    for (const Words part : parts) {
      FlagFix flagFix = solve(part, outcome);
      if (!flagFix.flags.empty())
        return flagFix;
      others.add(flagFix);
    }
    return others;
  }

  FlagFix solveTerm(Words words, bool outcome) const {
    const auto *name = llvm::find_if(
        words, [](llvm::StringRef word) { return isName(word) && word != "defined"; });
    if (name == words.end() || *name == "true" || ownerOf(*name) == Owner::Source)
      return {.needsSource = true};
    if (ownerOf(*name) == Owner::Platform)
      return {.needsPlatform = true};
    if (words.front() == "defined")
      return {{{name->str(), (outcome ? "-D" : "-U") + name->str()}}};
    if (words.size() == 1)
      return {{{name->str(), "-D" + name->str() + (outcome ? "" : "=0")}}};
    const std::optional<std::string> value = words.size() == 3 && name == words.begin()
                                                 ? valueFor(words[1], words[2], outcome)
                                                 : std::nullopt;
    return value ? FlagFix{{{name->str(), "-D" + name->str() + "=" + *value}}} : FlagFix();
  }

  llvm::function_ref<Owner(llvm::StringRef)> ownerOf;
};

} // namespace

FlagFix flagFixFor(const std::string &condition, bool outcome,
                   llvm::function_ref<Owner(llvm::StringRef)> ownerOf) {
  std::vector<llvm::StringRef> words;
  for (Tokens tokens(condition); tokens.next();)
    words.push_back(tokens.text());
  return words.size() > MaxWords ? FlagFix() : Solver(ownerOf).solve(words, outcome);
}

} // namespace cuconst
