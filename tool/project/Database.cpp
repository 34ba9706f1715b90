#include "tool/project/Database.h"

#include "tool/files/Files.h"
#include "tool/files/Json.h"
#include "tool/project/Flags.h"

namespace cuconst {

static llvm::Expected<DatabaseEntry> readEntry(const llvm::json::Value &value,
                                               llvm::StringRef home) {
  const llvm::json::Object *object = value.getAsObject();
  if (!object)
    return failure("is not an object");
  const std::optional<llvm::StringRef> folder = object->getString("directory");
  const std::optional<llvm::StringRef> file = object->getString("file");
  if (!folder || !file || file->empty())
    return failure("has no \"{0}\" string", folder ? "file" : "directory");
  DatabaseEntry entry;
  entry.folder = realPath(bytesOf(*folder), home);
  entry.spelledFile = joinPath(entry.folder, bytesOf(*file));
  entry.file = realPath(entry.spelledFile);
  if (const llvm::json::Array *arguments = object->getArray("arguments")) {
    for (const llvm::json::Value &argument : *arguments) {
      const std::optional<llvm::StringRef> word = argument.getAsString();
      if (!word)
        return failure("has \"arguments\" that are not all strings");
      entry.words.push_back(bytesOf(*word));
    }
  } else {
    entry.words = splitCommand(bytesOf(object->getString("command").value_or("")));
  }
  if (entry.words.empty())
    return failure("has neither a \"command\" nor \"arguments\"");
  return entry;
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
  for (const llvm::json::Value &value : *values) {
    llvm::Expected<DatabaseEntry> entry = readEntry(value, folderOf(path));
    if (!entry)
      return failure("{0}: entry {1} {2}", relativePath(path), entries.size() + 1,
                     llvm::toString(entry.takeError()));
    entries.push_back(std::move(*entry));
  }
  return entries;
}

} // namespace cuconst
