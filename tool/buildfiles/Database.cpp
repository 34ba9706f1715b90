#include "tool/buildfiles/Database.h"

#include "tool/buildfiles/Relocation.h"
#include "tool/commands/Flags.h"
#include "tool/files/Files.h"
#include "tool/files/Json.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/StringSaver.h"

namespace cuconst {

namespace fs = llvm::sys::fs;

static std::vector<std::string> splitWindowsCommand(llvm::StringRef line) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeWindowsCommandLineFull(line, saver, words);
  return {words.begin(), words.end()};
}

/// With its paths as they are written.
static llvm::Expected<DatabaseEntry> readEntry(const llvm::json::Value &value) {
  const llvm::json::Object *object = value.getAsObject();
  if (!object)
    return failure("is not an object");
  const std::optional<llvm::StringRef> folder = object->getString("directory");
  const std::optional<llvm::StringRef> file = object->getString("file");
  if (!folder || !file || file->empty())
    return failure("has no \"{0}\" string", folder ? "file" : "directory");
  DatabaseEntry entry{.folder = bytesOf(*folder), .spelledFile = bytesOf(*file)};
  if (const llvm::json::Array *arguments = object->getArray("arguments")) {
    for (const llvm::json::Value &argument : *arguments) {
      const std::optional<llvm::StringRef> word = argument.getAsString();
      if (!word)
        return failure("has \"arguments\" that are not all strings");
      entry.words.push_back(bytesOf(*word));
    }
  } else {
    const std::string line = bytesOf(object->getString("command").value_or(""));
    entry.words = isWindowsPath(entry.folder) ? splitWindowsCommand(line) : splitCommand(line);
  }
  if (entry.words.empty() && !object->getString("command"))
    return failure("has neither a \"command\" nor \"arguments\"");
  return entry;
}

static std::string fileAsWritten(const DatabaseEntry &entry) {
  return isWindowsPath(entry.spelledFile) ? entry.spelledFile
                                          : joinPath(entry.folder, entry.spelledFile);
}

/// `ninja -t compdb` also lists the steps that copy or format a source that another step compiles.
static void dropOtherSteps(std::vector<DatabaseEntry> &entries) {
  const auto compiles = [](const DatabaseEntry &entry) {
    return llvm::any_of(entry.words, [](llvm::StringRef word) {
      return llvm::is_contained({"-c", "-dc", "--compile", "--device-c"}, word) ||
             word.ends_with("nvcc") || word.ends_with("++") || word.starts_with("@");
    });
  };
  llvm::StringSet<> compiled;
  for (const DatabaseEntry &entry : llvm::make_filter_range(entries, compiles))
    compiled.insert(fileAsWritten(entry));
  std::erase_if(entries, [&](const DatabaseEntry &entry) {
    return languageOf(entry.spelledFile) != Language::Other && !compiles(entry) &&
           compiled.contains(fileAsWritten(entry));
  });
}

static bool isFromElsewhere(const DatabaseEntry &entry) {
  return isWindowsPath(entry.folder) ||
         (entry.folder.starts_with('/') && !fs::exists(entry.folder) &&
          !fs::exists(fileAsWritten(entry)));
}

/// Takes the relocation that most of the entries suggest.
static llvm::Error relocate(llvm::MutableArrayRef<DatabaseEntry> entries, llvm::StringRef path) {
  std::map<std::pair<std::string, std::string>, size_t> votes;
  for (const DatabaseEntry &entry : entries)
    if (const std::optional<Relocation> found =
            findRelocation(fileAsWritten(entry), folderOf(path)))
      ++votes[{found->from, found->to}];
  if (votes.empty())
    return failure(
        "{0} was written for {1}, which is not here, and none of its files lies near it; write it "
        "again in this checkout, or name a folder of sources instead",
        relativePath(path), entries.front().folder);
  const auto &[from, to] = llvm::max_element(votes, llvm::less_second())->first;
  const Relocation relocation{from, to};
  for (DatabaseEntry &entry : entries) {
    entry.folder = relocation.apply(entry.folder);
    entry.spelledFile = relocation.apply(entry.spelledFile);
    for (std::string &word : entry.words)
      word = relocation.apply(word);
  }
  return llvm::Error::success();
}

llvm::Expected<std::vector<DatabaseEntry>> readDatabase(llvm::StringRef path) {
  llvm::Expected<llvm::json::Value> root = readJson(path);
  if (!root)
    return root.takeError();
  const llvm::json::Array *values = root->getAsArray();
  if (!values)
    return failure("{0} is not a compilation database: it should be an array of commands",
                   relativePath(path));
  std::vector<DatabaseEntry> entries;
  for (const auto &[index, value] : llvm::enumerate(*values)) {
    llvm::Expected<DatabaseEntry> entry = readEntry(value);
    if (!entry)
      return failure("{0}: entry {1} {2}", relativePath(path), index + 1,
                     llvm::toString(entry.takeError()));
    // `ninja -t compdb` gives a phony edge an empty command.
    if (!entry->words.empty())
      entries.push_back(std::move(*entry));
  }
  dropOtherSteps(entries);
  if (!entries.empty() && llvm::all_of(entries, isFromElsewhere))
    if (llvm::Error error = relocate(entries, path))
      return error;
  for (DatabaseEntry &entry : entries) {
    entry.folder = realPath(entry.folder, folderOf(path));
    entry.spelledFile = joinPath(entry.folder, entry.spelledFile);
    entry.file = realPath(entry.spelledFile);
  }
  return entries;
}

} // namespace cuconst
