#include "tool/input/Project.h"

#include "checks/Check.h"
#include "tool/Files.h"
#include "tool/input/Database.h"
#include "tool/input/Flags.h"
#include "tool/input/Installation.h"
#include "tool/input/SourceTree.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;

namespace cuconst {
namespace {

constexpr llvm::StringLiteral DatabaseName = "compile_commands.json";

std::optional<std::string> databaseNear(const std::string &folder) {
  for (const char *place : {".", "build"})
    if (std::string path = joinPath(joinPath(folder, place), DatabaseName); fs::exists(path))
      return path;
  return std::nullopt;
}

bool isHeader(llvm::StringRef path) {
  return llvm::is_contained({".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc", ".tcc"},
                            llvm::sys::path::extension(path));
}

std::string listOf(const std::set<std::string> &paths, bool isWhole) {
  std::vector<std::string> shown;
  for (const std::string &path : paths)
    if (shown.size() < 4 || isWhole)
      shown.push_back(relativePath(path));
  return llvm::join(shown, ", ") +
         (shown.size() < paths.size() ? text(" and {0} more", paths.size() - shown.size()) : "");
}

class Loader {
public:
  explicit Loader(const Settings &settings) : settings(settings) {}

  llvm::Expected<Project> load(Cache &cache) {
    if (llvm::Error error = findDatabases())
      return error;
    const std::string key =
        "outlines\n" + (databases.empty() ? llvm::join(paths, "\n") : llvm::join(databases, "\n"));
    project.surveyor->recall(cache, key);
    for (const std::string &database : databases)
      if (llvm::Error error = addDatabase(database))
        return error;
    if (llvm::Error error = addUnlisted())
      return error;
    if (!hasCuda() && (databases.empty() || llvm::none_of(project.inputs, [](const Input &input) {
                         return input.survey.isRelevant;
                       })))
      if (!databases.empty() || !namesOnlyFiles || project.inputs.empty())
        return failure(
            "found no CUDA unit in {0}",
            listOf(paths.empty() ? databases : std::set(paths.begin(), paths.end()), false));
    if (!databases.empty())
      project.selection = paths;
    for (Input &input : project.inputs) {
      input.isExcluded = settings.excluded.contains(input.file());
      input.isSelected = llvm::any_of(input.survey.files,
                                      [&](llvm::StringRef file) { return project.selects(file); });
    }
    if (llvm::none_of(project.inputs, [](const Input &input) { return input.isSelected; }))
      return failure("no unit reads anything in {0}", listOf({paths.begin(), paths.end()}, false));
    llvm::stable_sort(project.inputs,
                      [](const Input &a, const Input &b) { return a.file() < b.file(); });
    findRoot();
    project.surveyor->remember(cache, key);
    return std::move(project);
  }

private:
  bool hasCuda() const {
    return llvm::any_of(project.inputs, [](const Input &input) {
      return input.command.language == Language::Cuda;
    });
  }

  llvm::Error findDatabases() {
    for (const std::string &path : settings.paths) {
      if (!fs::exists(path))
        return failure("{0}: no such file or folder", relativePath(path));
      if (path.ends_with(".json"))
        databases.insert(path);
      else if (fs::exists(joinPath(path, "CMakeCache.txt")) &&
               fs::exists(joinPath(path, DatabaseName)) &&
               !fs::exists(joinPath(path, "CMakeLists.txt")))
        databases.insert(joinPath(path, DatabaseName));
      else
        paths.push_back(path);
    }
    namesOnlyFiles = !paths.empty() && llvm::none_of(paths, [](const std::string &path) {
      return fs::is_directory(path);
    });
    if (const std::string &given = settings.database; !given.empty())
      databases.insert(fs::is_directory(given)
                           ? databaseNear(given).value_or(joinPath(given, DatabaseName))
                           : given);
    // Files with flags of their own need no database.
    if (!databases.empty() || (settings.flags && namesOnlyFiles))
      return llvm::Error::success();
    for (const std::string &path : paths)
      if (const std::optional<std::string> found = databaseNear(path))
        databases.insert(*found);
    const bool isHere =
        llvm::all_of(paths, [](const std::string &path) { return isUnder(path, currentFolder()); });
    if (const std::optional<std::string> found = databaseNear(currentFolder());
        found && databases.empty() && isHere)
      databases.insert(*found);
    if (databases.empty() && paths.empty())
      return failure("found no {0} here or in build/; name a database with -p, or a folder of "
                     "sources such as '.'",
                     DatabaseName);
    return llvm::Error::success();
  }

  /// Adds the user's own flags, and finds the toolkit.
  llvm::Error complete(Input &input) {
    Command &command = input.command;
    if (llvm::Error error =
            addFlags(settings.configuredFlags, settings.configurationFolder, true, command))
      return error;
    if (llvm::Error error = addFlags(settings.flags.value_or(std::vector<std::string>()),
                                     currentFolder(), true, command))
      return error;
    command.build.isCuda = command.language == Language::Cuda;
    llvm::Expected<Toolkit> toolkit = findToolkit(settings.cudaPath, command);
    if (!toolkit)
      return toolkit.takeError();
    command.toolkit = std::move(*toolkit);
    // Another toolkit's headers would clash with ours, and the system's are not the user's code.
    const auto isProvided = [](const std::string &folder) {
      return folder == "/usr/include" ||
             (fs::exists(folder + "/cuda_runtime.h") && fs::exists(folder + "/crt")) ||
             (folder.ends_with("/cccl") && fs::exists(folder + "/../cuda_runtime.h"));
    };
    llvm::erase_if(command.includeFolders, isProvided);
    llvm::erase_if(command.systemFolders, isProvided);
    const Outline &outline = project.surveyor->outline(input.file());
    input.digest = outline.digest;
    input.definesMain = outline.definesMain;
    if (input.problem.empty())
      input.problem = outline.problem;
    return llvm::Error::success();
  }

  llvm::Error addDatabase(const std::string &path) {
    llvm::Expected<std::vector<DatabaseEntry>> entries = readDatabase(path);
    if (!entries)
      return entries.takeError();
    if (entries->empty() && paths.empty())
      return failure("{0} lists no command; name a folder of sources instead", relativePath(path));
    for (const DatabaseEntry &entry : *entries) {
      if (!commands.insert(entry.file + "\n" + entry.folder + "\n" + llvm::join(entry.words, "\n"))
               .second)
        continue;
      Input input{{.build = {{entry.file}, Rdc::Off},
                   .language = languageOf(entry.file),
                   .folder = entry.folder}};
      const llvm::ArrayRef<std::string> flags = takeCompiler(entry.words, input.command);
      input.problem =
          llvm::toString(addFlags(flags, entry.folder, input.command.isByNvcc, input.command));
      // Bear also records what nvcc runs on its own temporary files.
      const llvm::StringRef name = llvm::sys::path::filename(entry.file);
      const bool isInnerStep = llvm::is_contained(flags, "-D__CUDACC__") ||
                               name.starts_with("tmpxft_") || name == "link.stub";
      if (input.command.language == Language::Other || isInnerStep)
        continue;
      if (llvm::Error error = complete(input))
        return error;
      input.survey = project.surveyor->survey(input.command);
      project.inputs.push_back(std::move(input));
    }
    return llvm::Error::success();
  }

  /// Where the project that the database describes keeps its sources.
  std::string sourceFolder() const {
    const std::string build = folderOf(*databases.begin());
    const std::string cache =
        llvm::expectedToOptional(readText(build + "/CMakeCache.txt")).value_or("");
    const llvm::StringRef home = llvm::StringRef(cache)
                                     .split("\nCMAKE_HOME_DIRECTORY:INTERNAL=")
                                     .second.split('\n')
                                     .first.trim();
    if (fs::is_directory(home))
      return realPath(home);
    std::string folder = project.inputs.empty() ? build : folderOf(project.inputs.front().file());
    for (const Input &input : project.inputs)
      folder = commonFolder(folder, input.file());
    const std::string wider = commonFolder(folder, build);
    return isUnder(wider, currentFolder()) ? wider : folder;
  }

  /// The sources that the user's paths hold and that no unit reads.
  llvm::Expected<std::set<std::string>> findUnlisted(llvm::ArrayRef<std::string> searched) {
    llvm::StringSet<> read;
    for (const Input &input : project.inputs)
      read.insert_range(input.survey.files);
    std::set<std::string> unlisted;
    std::set<std::string> leftOut;
    for (const std::string &path : searched) {
      if (!fs::is_directory(path)) {
        if (languageOf(path) == Language::Other && !isHeader(path) && !settings.flags &&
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
      for (const std::string &file : filesUnder(path))
        if (!read.contains(file) && (languageOf(file) == Language::Cuda ||
                                     (databases.empty() && languageOf(file) != Language::Other)))
          (isBuilt ? leftOut : unlisted).insert(file);
    }
    if (!leftOut.empty())
      project.assumptions.push_back("not in the database, so not read: " +
                                    listOf(leftOut, settings.isVerbose));
    return unlisted;
  }

  llvm::Error addUnlisted() {
    const std::vector<std::string> searched =
        paths.empty() && !hasCuda() ? std::vector{sourceFolder()} : paths;
    llvm::Expected<std::set<std::string>> files = findUnlisted(searched);
    if (!files || files->empty())
      return files.takeError();
    std::string start = *files->begin();
    for (const std::string &path : searched)
      start = commonFolder(start, path);
    SourceTree tree(start);
    std::vector<Input> guessed;
    for (const std::string &file : *files) {
      Input &input = guessed.emplace_back(guess(file));
      if (llvm::Error error = complete(input))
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

  Input guess(const std::string &file) const {
    const Language language = languageOf(file);
    Input input{{.build = {{file}, settings.flags && namesOnlyFiles ? Rdc::Off : Rdc::Unknown},
                 .language = language == Language::Other ? Language::Cuda : language,
                 .folder = currentFolder(),
                 .isByNvcc = true,
                 .isGuessed = true}};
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
               databases.empty() ? "no compilation database" : "the database lacks them",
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

  void findRoot() {
    std::string &root = project.root = folderOf(project.inputs.front().file());
    for (const Input &input : project.inputs)
      root = commonFolder(root, input.file());
    if (const std::optional<std::string> repository = findUpward(root, ".git")) {
      root = *repository;
      return;
    }
    for (const Input &input : project.inputs)
      for (const std::string &folder : llvm::concat<const std::string>(input.command.includeFolders,
                                                                       input.command.quoteFolders))
        if (std::string wider = commonFolder(root, folder); llvm::StringRef(wider).count('/') > 1)
          root = std::move(wider);
  }

  const Settings &settings;
  Project project;
  std::set<std::string> &databases = project.databases;
  std::vector<std::string> paths;
  bool namesOnlyFiles = false;
  llvm::StringSet<> commands;
};

} // namespace

bool Project::selects(llvm::StringRef file) const {
  return selection.empty() ||
         llvm::any_of(selection, [&](const std::string &path) { return isUnder(file, path); });
}

llvm::Expected<Project> loadProject(const Settings &settings, Cache &cache) {
  if (clangResources().empty())
    return failure("cannot find Clang 22's own headers; install libclang-common-22-dev");
  return Loader(settings).load(cache);
}

} // namespace cuconst
