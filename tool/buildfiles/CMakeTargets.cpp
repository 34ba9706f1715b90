#include "tool/buildfiles/CMakeScript.h"
#include "tool/buildfiles/Targets.h"
#include "tool/commands/Flags.h"
#include "tool/files/Files.h"

#include "llvm/ADT/SetVector.h"

namespace cuconst {
namespace {

using llvm::StringRef;

struct Target : SpelledTarget {
  /// Its objects are all linked, unlike the members of a static library.
  bool isLinkedWhole = false;
  std::vector<ListItem> libraries;
};

class Reader {
public:
  explicit Reader(llvm::ArrayRef<std::string> files) : files(files) {}

  /// Reads a project from its top folder, unless another project has added that folder.
  std::vector<SpelledTarget> readProject(const std::string &folder) {
    targets.clear();
    CMakeVariables variables;
    variables.set("CMAKE_SOURCE_DIR", folder);
    readFolder(folder, variables);
    std::vector<SpelledTarget> found;
    for (const Target &target : llvm::make_second_range(targets))
      if (!target.folder.empty())
        found.push_back(withLibraries(target));
    return found;
  }

private:
  void readFolder(const std::string &folder, CMakeVariables variables) {
    variables.set("CMAKE_CURRENT_SOURCE_DIR", folder);
    readFile(folder + "/CMakeLists.txt", folder, variables, 0);
  }

  void readFile(const std::string &file, const std::string &folder, CMakeVariables &variables,
                unsigned depth) {
    if (!llvm::binary_search(files, file) || !seen.insert(file).second)
      return;
    for (CMakeCommand &command :
         parseCMake(llvm::expectedToOptional(readText(file)).value_or(""))) {
      command.depth += depth;
      variables.set("CMAKE_CURRENT_LIST_DIR", folderOf(file));
      variables.apply(command);
      const std::vector<ListItem> items = variables.expand(command);
      if (items.empty() || !items.front().isKnown())
        continue;
      if (command.name == "add_subdirectory")
        readFolder(realPath(items.front().text, folder), variables);
      else if (command.name == "include")
        readFile(realPath(items.front().text, folder), folder, variables, command.depth);
      else
        readCommand(command, items, folder);
    }
  }

  void readCommand(const CMakeCommand &command, llvm::ArrayRef<ListItem> items,
                   const std::string &folder) {
    StringRef name = command.name;
    name.consume_front("cuda_");
    const bool defines = name == "add_executable" || name == "add_library";
    if (!defines && name != "target_sources" && name != "target_link_libraries")
      return;
    Target &target = targets[items.front().text];
    // The condition around a definition decides whether there is a target, not what it has.
    const bool isOnlyDefinition = defines && target.folder.empty();
    if (defines && !isOnlyDefinition)
      llvm::append_range(target.candidates, std::exchange(target.sources, {}));
    if (defines) {
      target.name = items.front().text;
      target.folder = folder;
    }
    for (ListItem item : items.drop_front()) {
      item.isCertain |= isOnlyDefinition && llvm::is_contained(command.arguments, item.text);
      StringRef text = item.text;
      target.isLinkedWhole |= text == "OBJECT" || text == "SHARED";
      target.isModule |= text == "MODULE";
      if (text.consume_front("$<TARGET_OBJECTS:") || name == "target_link_libraries" ||
          (items.size() == 3 && items[1].text == "ALIAS"))
        target.libraries.push_back({text.rtrim('>').str(), item.isCertain});
      else if (item.isKnown() && languageOf(text) != Language::Other)
        (item.isCertain ? target.sources : target.candidates).push_back(realPath(text, folder));
      target.isComplete &= name == "target_link_libraries" ||
                           (item.isCertain && (item.isKnown() || text != item.text));
    }
  }

  SpelledTarget withLibraries(const Target &target) const {
    SpelledTarget whole = target;
    llvm::SetVector<const Target *> reached;
    reached.insert(&target);
    for (size_t next = 0; next < reached.size(); ++next)
      for (const ListItem &name : reached[next]->libraries) {
        const auto found = targets.find(name.text);
        if (found == targets.end() || !reached.insert(&found->second))
          continue;
        const Target &library = found->second;
        const bool isTaken = library.isLinkedWhole && name.isCertain && next == 0;
        llvm::append_range(isTaken ? whole.sources : whole.candidates, library.sources);
        llvm::append_range(whole.candidates, library.candidates);
        whole.isComplete &= library.isComplete && isTaken == library.isLinkedWhole;
      }
    return whole;
  }

  llvm::ArrayRef<std::string> files;
  llvm::StringSet<> seen;
  std::map<std::string, Target> targets;
};

} // namespace

std::vector<SpelledTarget> readCMakeTargets(llvm::ArrayRef<std::string> files) {
  std::vector<std::string> folders;
  for (const StringRef file : files)
    if (file.ends_with("/CMakeLists.txt"))
      folders.push_back(folderOf(file));
  // A folder then comes before those under it.
  llvm::sort(folders);
  Reader reader(files);
  std::vector<SpelledTarget> found;
  for (const std::string &folder : folders)
    llvm::append_range(found, reader.readProject(folder));
  return found;
}

} // namespace cuconst
