#include "tool/project/SystemFolders.h"

#include "analysis/ir/SortUnique.h"
#include "tool/files/Files.h"
#include "tool/project/LibraryFolders.h"

namespace cuconst {

/// For each file of the unit's survey, whether the compiler takes it for a system header.
static std::vector<bool> systemHeadersOf(const Survey &survey,
                                         llvm::ArrayRef<std::string> systemFolders) {
  std::vector<bool> isSystem(survey.files.size());
  for (const auto &[index, file, details] : llvm::enumerate(survey.files, survey.details)) {
    if (!details.include)
      continue;
    const std::string beside =
        realPath(details.include->name, folderOf(survey.files[details.includer]));
    const bool isFoundBeside = !details.include->isAngled && beside == file;
    isSystem[index] =
        isSystem[details.includer] || (!isFoundBeside && isUnderAny(file, systemFolders));
  }
  return isSystem;
}

/// The names of the functions that the units' own sources define.
static std::vector<Word> definedFunctions(const Project &project) {
  std::vector<Word> names;
  for (const Input &input : project.inputs)
    for (const Survey::File &source : llvm::ArrayRef(input.survey.details).take_front())
      for (const FileNames::Definition &function : source.outline->names.functions)
        names.push_back(function.name);
  sortUnique(names);
  llvm::erase(names, wordOf("main"));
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
    if (input.survey.isRelevant)
      ofUnitsWithSymbols.insert_range(input.command.includeFolders);
  const std::vector<Word> defined = definedFunctions(project);
  const auto namesDefinedFunction = [&](const Outline &header) {
    return llvm::any_of(header.names.words,
                        [&](Word word) { return llvm::binary_search(defined, word); });
  };
  LibraryFolders libraries(*project.surveyor);
  llvm::StringSet<> reported;
  for (Input &input : project.inputs) {
    std::vector<std::string> own;
    llvm::copy_if(input.command.systemFolders, std::back_inserter(own), [&](const auto &folder) {
      return isUnderAny(folder, project.ownFolders) &&
             !llvm::is_contained(input.command.toolkit.folders, folder) &&
             (ofUnitsWithSymbols.contains(folder) || !libraries.isThirdParty(folder, input));
    });
    const Survey trial =
        own.empty() ? Survey() : project.surveyor->survey(withFoldersBehindI(input.command, own));
    llvm::erase_if(own, [&](const std::string &folder) {
      return llvm::none_of(llvm::drop_begin(llvm::zip(trial.files, trial.details)), [&](auto file) {
        return isUnder(std::get<0>(file), folder) &&
               namesDefinedFunction(*std::get<1>(file).outline);
      });
    });
    if (own.empty()) {
      reported.insert_range(input.survey.files);
      continue;
    }
    input.command = withFoldersBehindI(input.command, own);
    input.survey = project.surveyor->survey(input.command);
    for (const auto &[file, isSystem] :
         llvm::zip(input.survey.files, systemHeadersOf(input.survey, own))) {
      (isSystem ? project.systemHeaders : reported).insert(file);
      project.unreadFiles.erase(file.str());
    }
  }
  for (const llvm::StringRef file : reported.keys())
    project.systemHeaders.erase(file);
}

} // namespace cuconst
