#include "tool/project/SystemFolders.h"

#include "analysis/ir/SortUnique.h"
#include "tool/files/Files.h"
#include "tool/project/LibraryFolders.h"

namespace cuconst {

/// For each file of the unit's include closure, whether the compiler takes it for a system header.
static std::vector<bool> systemHeadersOf(const IncludeClosure &includeClosure,
                                         llvm::ArrayRef<std::string> systemFolders) {
  std::vector<bool> isSystem(includeClosure.files.size());
  for (const auto &[index, file, details] :
       llvm::enumerate(includeClosure.files, includeClosure.details)) {
    if (!details.include)
      continue;
    const std::string beside =
        realPath(details.include->name, folderOf(includeClosure.files[details.includer]));
    const bool isFoundBeside = !details.include->isAngled && beside == file;
    isSystem[index] =
        isSystem[details.includer] || (!isFoundBeside && isUnderAny(file, systemFolders));
  }
  return isSystem;
}

/// The names of the functions that the units' own sources define.
static std::vector<NameHash> definedFunctions(const Project &project) {
  std::vector<NameHash> names;
  for (const Input &input : project.inputs)
    for (const IncludeClosure::File &source :
         llvm::ArrayRef(input.includeClosure.details).take_front())
      for (const FileNames::Definition &function : source.lexicalIndex->names.functions)
        names.push_back(function.name);
  sortUnique(names);
  llvm::erase(names, nameHash("main"));
  return names;
}

static Command withFoldersBehindI(Command command, llvm::ArrayRef<std::string> folders) {
  llvm::erase_if(command.systemFolders,
                 [&](const std::string &folder) { return llvm::is_contained(folders, folder); });
  llvm::append_range(command.includeFolders, folders);
  return command;
}

void readOwnSystemFolders(Project &project) {
  // A vendored library with symbols has its headers behind -I in its own commands.
  llvm::StringSet<> ofUnitsWithSymbols;
  for (const Input &input : project.inputs)
    if (input.includeClosure.isRelevant)
      ofUnitsWithSymbols.insert_range(input.command.includeFolders);
  const std::vector<NameHash> defined = definedFunctions(project);
  const auto namesDefinedFunction = [&](const LexicalIndex &header) {
    return llvm::any_of(header.names.words,
                        [&](NameHash word) { return llvm::binary_search(defined, word); });
  };
  LibraryFolders libraries(*project.includeScanner);
  llvm::StringSet<> reported;
  for (Input &input : project.inputs) {
    std::vector<std::string> own;
    llvm::copy_if(input.command.systemFolders, std::back_inserter(own), [&](const auto &folder) {
      return isUnderAny(folder, project.ownFolders) &&
             !llvm::is_contained(input.command.toolkit.folders, folder) &&
             (ofUnitsWithSymbols.contains(folder) || !libraries.isThirdParty(folder, input));
    });
    const IncludeClosure trial =
        own.empty()
            ? IncludeClosure()
            : project.includeScanner->includeClosure(withFoldersBehindI(input.command, own));
    llvm::erase_if(own, [&](const std::string &folder) {
      return llvm::none_of(llvm::drop_begin(llvm::zip(trial.files, trial.details)), [&](auto file) {
        return isUnder(std::get<0>(file), folder) &&
               namesDefinedFunction(*std::get<1>(file).lexicalIndex);
      });
    });
    if (own.empty()) {
      reported.insert_range(input.includeClosure.files);
      continue;
    }
    input.command = withFoldersBehindI(input.command, own);
    input.includeClosure = project.includeScanner->includeClosure(input.command);
    for (const auto &[file, isSystem] :
         llvm::zip(input.includeClosure.files, systemHeadersOf(input.includeClosure, own))) {
      (isSystem ? project.systemHeaders : reported).insert(file);
      project.unreadFiles.erase(file.str());
    }
  }
  for (const llvm::StringRef file : reported.keys())
    project.systemHeaders.erase(file);
}

} // namespace cuconst
