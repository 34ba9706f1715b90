#include "tool/configuration/Configuration.h"
#include "checks/CheckList.h"

#include "analysis/findings/Check.h"
#include "tool/commands/Flags.h"
#include "tool/files/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

namespace cuconst {
namespace {

namespace yaml = llvm::yaml;

constexpr unsigned MaxDepth = 4;

/// LLVM's parser can be walked only once and in order, so the file is read into a tree first.
struct Item {
  unsigned line = 0;
  std::string key;
  std::optional<std::string> word;
  std::vector<Item> items;
  bool isMap = false;
};

class Reader {
public:
  Reader(std::string path, Settings &settings) : path(std::move(path)), settings(settings) {}

  llvm::Error read() {
    llvm::Expected<std::string> contents = readText(path);
    if (!contents)
      return contents.takeError();
    *contents = llvm::join(llvm::split(*contents, "\r\n"), "\n");
    llvm::replace(*contents, '\r', '\n');
    sources.setDiagHandler(
        [](const llvm::SMDiagnostic &problem, void *self) {
          static_cast<Reader *>(self)->complain(problem.getLineNo(), problem.getMessage());
        },
        this);
    yaml::Stream stream(*contents, sources);
    for (yaml::Document &document : stream) {
      const Item root = itemOf(document.getRoot(), 0);
      for (const Item &item : entriesOf(root))
        check(item, apply(item));
    }
    return complaint.empty() ? llvm::Error::success() : llvm::createStringError(complaint);
  }

private:
  void complain(unsigned line, llvm::StringRef message) {
    if (complaint.empty())
      complaint = text("{0}:{1}: {2}", relativePath(path), line, message);
  }

  void check(const Item &item, llvm::Error error) {
    if (error)
      complain(item.line, llvm::toString(std::move(error)));
  }

  Item itemOf(yaml::Node *node, unsigned depth) {
    Item item;
    if (!node || llvm::isa<yaml::NullNode>(node))
      return item;
    item.line = sources.getLineAndColumn(node->getSourceRange().Start).first;
    llvm::SmallString<64> storage;
    if (depth > MaxDepth) {
      complain(item.line, "this is nested too deeply");
    } else if (const auto *scalar = llvm::dyn_cast<yaml::ScalarNode>(node)) {
      item.word = scalar->getValue(storage);
    } else if (const auto *block = llvm::dyn_cast<yaml::BlockScalarNode>(node)) {
      item.word = block->getValue();
    } else if (auto *list = llvm::dyn_cast<yaml::SequenceNode>(node)) {
      for (yaml::Node &each : *list)
        item.items.push_back(itemOf(&each, depth + 1));
    } else if (auto *map = llvm::dyn_cast<yaml::MappingNode>(node)) {
      item.isMap = true;
      for (yaml::KeyValueNode &entry : *map) {
        const Item key = itemOf(entry.getKey(), depth + 1);
        Item value = itemOf(entry.getValue(), depth + 1);
        value.key = key.word.value_or("");
        value.line = key.line;
        if (llvm::any_of(item.items, [&](const Item &other) { return other.key == value.key; }))
          complain(key.line, text("'{0}' is given twice", value.key));
        item.items.push_back(std::move(value));
      }
    } else {
      complain(item.line, "put a value that begins with * in quotes");
    }
    return item;
  }

  llvm::ArrayRef<Item> entriesOf(const Item &item) {
    if (!item.isMap && (item.word || !item.items.empty()))
      complain(item.line, "expected lines of the form 'key: value'");
    return item.isMap ? llvm::ArrayRef(item.items) : llvm::ArrayRef<Item>();
  }

  std::vector<std::string> wordsOf(const Item &item) {
    std::vector<std::string> words;
    for (const Item &each : item.word ? llvm::ArrayRef(item) : llvm::ArrayRef(item.items))
      if (each.word && !item.isMap)
        words.push_back(*each.word);
      else
        complain(item.line, text("'{0}' takes a value or a list of values", item.key));
    return words;
  }

  unsigned numberOf(const Item &item, llvm::StringRef word, unsigned least, unsigned most) {
    unsigned number = 0;
    if (word.getAsInteger(10, number) || number < least || number > most)
      complain(item.line,
               text("'{0}' takes a whole number from {1} to {2}", item.key, least, most));
    return number;
  }

  bool truthOf(const Item &item) {
    const std::optional<bool> truth = yaml::parseBool(item.word.value_or(""));
    if (!truth)
      complain(item.line, text("'{0}' takes true or false", item.key));
    return truth.value_or(false);
  }

  void addPaths(const Item &item, PathSet &paths) {
    for (const std::string &glob : wordsOf(item))
      check(item, paths.add(glob, folderOf(path)));
  }

  llvm::Error setSeverity(const Item &item) {
    if (!findCheck(item.key))
      return unknownCheck(item.key);
    if (item.word != "error" && item.word != "warning")
      return unknownWord("severity", item.word.value_or(""), {"error", "warning"});
    settings.severities[item.key] = item.word == "error" ? Severity::Error : Severity::Warning;
    return llvm::Error::success();
  }

  static llvm::Error setTerm(const Item &item, model::Contract &contract) {
    const std::array terms{&contract.waits,         &contract.locks,    &contract.unlocks,
                           &contract.changesDevice, &contract.launches, &contract.writes,
                           &contract.keeps};
    size_t term = 0;
    if (llvm::Error error = chooseWord(
            "property", item.key,
            {"waits", "locks", "unlocks", "changes-device", "launches", "writes", "keeps"}, term))
      return error;
    return chooseWord("value", item.word.value_or(""), {"no", "may", "must"}, *terms[term]);
  }

  llvm::Error apply(const Item &item) {
    const std::string word = item.word.value_or("");
    if (item.key == "checks")
      return item.word || !item.items.empty()
                 ? settings.chooseChecks(llvm::join(wordsOf(item), ","))
                 : llvm::Error::success();
    if (item.key == "callers")
      return settings.chooseCallers(llvm::join(wordsOf(item), ","));
    if (item.key == "fail-on")
      return settings.chooseFailOn(word);
    if (item.key == "version") {
      if (word != "1")
        return failure("this release reads version 1 of the configuration, not '{0}'", word);
    } else if (item.key == "severities") {
      for (const Item &entry : entriesOf(item))
        check(entry, setSeverity(entry));
    } else if (item.key == "exclude") {
      addPaths(item, settings.excluded);
    } else if (item.key == "extra-flags") {
      settings.configuredFlags = item.word ? splitCommand(word) : wordsOf(item);
    } else if (item.key == "min-ways") {
      settings.chooseMinWays(numberOf(item, word, 2, 32));
    } else if (item.key == "baseline") {
      if (word.empty())
        return failure("'baseline' takes the name of one file");
      settings.baseline = joinPath(folderOf(path), word);
    } else if (item.key == "strict") {
      settings.isStrict = truthOf(item);
    } else if (item.key == "fail-on-gaps") {
      settings.failsOnGaps = truthOf(item);
    } else if (item.key == "programs") {
      for (const Item &entry : entriesOf(item))
        addPaths(entry, settings.programs[entry.key]);
    } else if (item.key == "functions") {
      for (const Item &entry : entriesOf(item)) {
        NamedContract &function = settings.checkOptions.host.contracts.emplace_back(entry.key);
        for (const Item &term : entriesOf(entry))
          check(term, setTerm(term, function.contract));
      }
    } else if (item.key == "device-apis") {
      for (const Item &entry : entriesOf(item)) {
        DeviceApi &api = settings.checkOptions.host.deviceApis.emplace_back(entry.key);
        for (const std::string &position : wordsOf(entry))
          api.parameters.push_back(numberOf(entry, position, 1, 255));
      }
    } else {
      return unknownWord("key", item.key,
                         {"checks", "fail-on", "version", "severities", "exclude", "extra-flags",
                          "min-ways", "baseline", "strict", "fail-on-gaps", "programs",
                          "device-apis", "functions", "callers"});
    }
    return llvm::Error::success();
  }

  std::string path;
  Settings &settings;
  llvm::SourceMgr sources;
  std::string complaint;
};

} // namespace

llvm::Error configure(llvm::StringRef file, Settings &settings) {
  std::string path = file.empty() ? "" : realPath(file);
  for (const std::string &start :
       {settings.paths.empty() ? "" : settings.paths.front(), currentFolder(), settings.database})
    if (path.empty() && !start.empty())
      if (const std::optional<std::string> folder = findUpward(start, ConfigurationName))
        path = joinPath(*folder, ConfigurationName);
  if (path.empty())
    return llvm::Error::success();
  settings.configurationFile = path;
  settings.configurationFolder = folderOf(path);
  return Reader(path, settings).read();
}

} // namespace cuconst
