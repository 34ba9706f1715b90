#include "tool/buildfiles/BuildScripts.h"
#include "tool/buildfiles/Targets.h"
#include "tool/commands/Flags.h"
#include "tool/files/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace cuconst {
namespace {

using llvm::StringRef;
namespace path = llvm::sys::path;

/// Stands for a value that was not worked out.
constexpr llvm::StringLiteral Unknown = "$?";
/// How many references one list may follow, as variables may refer to each other.
constexpr unsigned MaxReferences = 1000;

struct Rule {
  std::string targets;
  std::string prerequisites;
  std::string recipe;
};

std::vector<std::string> wordsOf(StringRef text) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(text, words);
  return {words.begin(), words.end()};
}

class Makefile {
public:
  Makefile(const std::string &file, llvm::ArrayRef<std::string> files) : folder(folderOf(file)) {
    for (auto each = llvm::lower_bound(files, folder + "/");
         each != files.end() && isUnder(*each, folder); ++each)
      if (languageOf(*each) != Language::Other)
        byStem[path::stem(*each)].push_back(*each);
    unsigned depth = 0;
    for (const StringRef line :
         linesOf(llvm::expectedToOptional(readText(file)).value_or(""), "#")) {
      depth += nestingOfMakeLine(line, depth);
      readLine(line, depth);
    }
    for (const Rule &rule : rules)
      for (const std::string &target : expand(rule.targets))
        if (const std::vector<std::string> needed = expand(rule.prerequisites);
            !needed.empty() && languageOf(needed.front()) != Language::Other)
          sourceOfObject.try_emplace(target, realPath(needed.front(), folder));
  }

  std::vector<SpelledTarget> targets() const {
    std::vector<SpelledTarget> found;
    for (const Rule &rule : rules) {
      const std::vector<std::string> names = expand(rule.targets);
      const std::vector<std::string> recipe = expand(rule.recipe);
      if (names.size() != 1 || StringRef(names[0]).contains('%') || names[0].ends_with(".o") ||
          llvm::count(recipe, "-o") != 1)
        continue;
      SpelledTarget target{path::filename(names[0]).str(), folder};
      for (const std::string &word : expand(rule.prerequisites))
        target.isComplete &= addSource(word, target);
      // Most unknown words of a recipe are flags.
      for (const std::string &word : recipe)
        addSource(word, target);
      if (!target.sources.empty() && !StringRef(target.name).contains('$'))
        found.push_back(std::move(target));
    }
    return found;
  }

private:
  void readLine(StringRef line, unsigned depth) {
    if (line.starts_with("\t")) {
      if (!rules.empty())
        rules.back().recipe += line;
      return;
    }
    const auto [left, right] = line.split('=');
    const StringRef name = left.trim(" \t:+?");
    if (line.contains('=') && name.find_first_of(" :") == StringRef::npos) {
      std::string &value = variables[name];
      // Either side of a condition may be the real one.
      value = (left.ends_with("+") ? value : "") + (depth ? " " + Unknown : right).str();
    } else if (line.contains(':')) {
      const auto [targets, prerequisites] = line.split(':');
      rules.push_back({targets.str(), prerequisites.split('|').first.str()});
    }
  }

  std::vector<std::string> expand(StringRef text) const {
    unsigned referencesLeft = MaxReferences;
    return wordsOf(expand(text, referencesLeft));
  }

  /// Evaluates `$(NAME)` and `$(NAME:.cu=.o)`. Functions such as `wildcard` stay unknown.
  std::string expand(StringRef text, unsigned &referencesLeft) const {
    std::string result;
    while (true) {
      const size_t start = std::min(text.find("$("), text.find("${"));
      result += text.take_front(start);
      if (start == StringRef::npos)
        return result;
      const size_t end = text.find_first_of(")}", start);
      const auto [name, substitution] = text.slice(start + 2, end).split(':');
      text = end == StringRef::npos ? "" : text.substr(end + 1);
      const auto found = variables.find(name);
      if (found == variables.end() || !referencesLeft) {
        result += Unknown;
        continue;
      }
      --referencesLeft;
      std::vector<std::string> words = wordsOf(expand(found->second, referencesLeft));
      const auto [from, to] = substitution.split('=');
      const auto suffixOf = [](StringRef pattern) { return pattern.substr(pattern.find('%') + 1); };
      for (std::string &word : words)
        if (StringRef stem = word; stem.consume_back(suffixOf(from)))
          word = (stem + suffixOf(to)).str();
      result += llvm::join(words, " ");
    }
  }

  /// Returns false if the word may stand for sources that are not known.
  bool addSource(StringRef word, SpelledTarget &target) const {
    if (word.ends_with(".o")) {
      const StringRef name = path::stem(word);
      const auto bySpelling =
          byStem.find(languageOf(name) == Language::Other ? name : path::stem(name));
      const bool isUnique = bySpelling != byStem.end() && bySpelling->second.size() == 1;
      if (!sourceOfObject.contains(word) && !isUnique)
        return false;
      target.sources.push_back(sourceOfObject.contains(word) ? sourceOfObject.at(word)
                                                             : bySpelling->second.front());
      return true;
    }
    if (word.find_first_of("$*") != StringRef::npos || word.ends_with(".a") ||
        word.ends_with(".so"))
      return false;
    if (languageOf(word) != Language::Other)
      target.sources.push_back(realPath(word, folder));
    return true;
  }

  std::string folder;
  llvm::StringMap<std::vector<std::string>> byStem;
  llvm::StringMap<std::string> variables;
  llvm::StringMap<std::string> sourceOfObject;
  std::vector<Rule> rules;
};

} // namespace

std::vector<SpelledTarget> readMakeTargets(const std::string &makefile,
                                           llvm::ArrayRef<std::string> files) {
  return Makefile(makefile, files).targets();
}

} // namespace cuconst
