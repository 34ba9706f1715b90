#include "tool/project/Guessing.h"

#include "tool/project/Flags.h"
#include "tool/project/SourceTree.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace cuconst {

namespace fs = llvm::sys::fs;

namespace {

bool isHeader(llvm::StringRef path) {
  return llvm::is_contained({".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc", ".tcc"},
                            llvm::sys::path::extension(path));
}

class Guesser {
public:
  Guesser(bool namesOnlyFiles, const Settings &settings, Completion &completion, Project &project)
      : namesOnlyFiles(namesOnlyFiles), settings(settings), completion(completion), project(project) {}

  /// The sources that the user's paths hold and that no unit reads.
  llvm::Expected<std::set<std::string>> findUnlisted(llvm::ArrayRef<std::string> searched) {
    llvm::StringSet<> read;
    for (const Input &input : project.inputs)
      read.insert_range(input.survey.files);
    std::set<std::string> unlisted;
    std::set<std::string> leftOut;
    for (const std::string &path : searched) {
      if (!fs::is_directory(path)) {
        if (languageOf(nameOf(path)) == Language::Other && !isHeader(path) && !settings.flags &&
            !read.contains(path))
          return failure("{0} is not a CUDA, C or C++ source; add '-- -x cu' to read it as CUDA",
                         relativePath(path));
        if (!read.contains(path))
          unlisted.insert(path);
        continue;
      }
      const bool isBuilt = llvm::any_of(project.inputs, [&](const Input &input) {
        return input.command.language == Language::Cuda && isUnder(input.file(), path);
      });
      for (const std::string &file : listing.filesUnder(path))
        if (!read.contains(file) && (languageOf(nameOf(file)) == Language::Cuda ||
                                     (project.databases.empty() && languageOf(file) != Language::Other)))
          (isBuilt ? leftOut : unlisted).insert(file);
    }
    if (!leftOut.empty())
      project.assumptions.push_back("not in the database, so not read: " +
                                    listOf(leftOut, settings.isVerbose));
    return unlisted;
  }

  llvm::Error addUnlisted(llvm::ArrayRef<std::string> searched) {
    llvm::Expected<std::set<std::string>> files = findUnlisted(searched);
    if (!files || files->empty())
      return files.takeError();
    std::string start = *files->begin();
    for (const std::string &path : searched)
      start = commonFolder(start, path);
    SourceTree tree(start, listing, completion.installation);
    std::vector<Input> guessed;
    for (const std::string &file : *files) {
      Input &input = guessed.emplace_back(guess(file));
      if (llvm::Error error = completion.complete(input))
        return error;
      Command &command = input.command;
      input.survey = tree.findHeaders(command, *project.surveyor);
      if (input.survey.launches && command.language != Language::Cuda) {
        command.language = Language::Cuda;
        command.build.isCuda = true;
      }
      if (command.build.rdc == Rdc::Unknown && input.survey.isRelevant && !namesOnlyFiles)
        command.build.rdc = tree.rdcByBuildFiles();
    }
    dropIncluded(guessed);
    project.isComplete =
        !namesOnlyFiles && llvm::all_of(tree.files(), [&](const std::string &file) {
          return languageOf(file) != Language::Cuda || files->contains(file);
        });
    describe(guessed, tree);
    llvm::move(guessed, std::back_inserter(project.inputs));
    return llvm::Error::success();
  }

  private:
  /// The link by which the user or the tree knows the file, or else the file itself.
  const std::string &nameOf(const std::string &file) const {
    for (const auto *links : {&settings.links, &listing.cudaLinks})
      if (const auto link = links->find(file); link != links->end())
        return link->second;
    return file;
  }

  Input guess(const std::string &file) const {
    const Language language = languageOf(file);
    Input input{{.build = {{file}, settings.flags && namesOnlyFiles ? Rdc::Off : Rdc::Unknown},
                 .language = language == Language::Other ? Language::Cuda : language,
                 .folder = currentFolder(),
                 .isByNvcc = true,
                 .isGuessed = true}};
    takeNameOfLink(nameOf(file), input.command);
    // A FindCUDA build gives nvcc the macros and folders of the host files around it.
    const auto nearest = llvm::max_element(project.inputs, [&](const Input &a, const Input &b) {
      return commonFolder(a.file(), file).size() < commonFolder(b.file(), file).size();
    });
    if (nearest != project.inputs.end()) {
      input.command.macros = nearest->command.macros;
      input.command.includeFolders = nearest->command.includeFolders;
      input.command.systemFolders = nearest->command.systemFolders;
    }
    return input;
  }

  /// A source that another includes is a header. Of several that include each other, one stays.
  static void dropIncluded(std::vector<Input> &inputs) {
    llvm::stable_sort(inputs, [](const Input &a, const Input &b) {
      return a.survey.files.size() > b.survey.files.size();
    });
    llvm::StringSet<> included;
    llvm::erase_if(inputs, [&](const Input &input) {
      if (included.contains(input.file()) && !input.definesMain)
        return true;
      included.insert_range(input.survey.files);
      return false;
    });
  }

  void describe(llvm::ArrayRef<Input> guessed, const SourceTree &tree) {
    if (!settings.flags || !namesOnlyFiles) {
      const auto any = [&](Rdc rdc) {
        return llvm::any_of(guessed, [&](const Input &input) {
          return input.survey.isRelevant && input.command.build.rdc == rdc;
        });
      };
      project.assumptions.push_back(
          text("{0}, so nvcc's defaults are assumed for {1}",
               project.databases.empty() ? "no compilation database" : "the database lacks them",
               counted(guessed.size(), "file")));
      if (any(Rdc::Unknown))
        project.assumptions.emplace_back(
            "relocatable device code is unknown, so findings that rest on it are left out; say '-- "
            "-rdc=true' or '-- -rdc=false'");
      else if (any(Rdc::Off) && !settings.flags)
        project.assumptions.emplace_back(
            "assumed no relocatable device code, as no build file asks for it");
    }
    if (!tree.assumedFolders.empty())
      project.assumptions.push_back("assumed include folders: " +
                                    listOf(tree.assumedFolders, settings.isVerbose));
  }

  const bool namesOnlyFiles;
  const Settings &settings;
  Completion &completion;
  Project &project;
  Listing listing;
};

} // namespace

llvm::Error addUnlistedUnits(llvm::ArrayRef<std::string> searched, bool namesOnlyFiles,
                             const Settings &settings, Completion &completion, Project &project) {
  return Guesser(namesOnlyFiles, settings, completion, project).addUnlisted(searched);
}

} // namespace cuconst
