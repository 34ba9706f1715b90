#include "tool/project/Project.h"

#include "analysis/findings/Check.h"
#include "analysis/ir/SortUnique.h"
#include "tool/buildfiles/BuildFolder.h"
#include "tool/buildfiles/Database.h"
#include "tool/commands/Flags.h"
#include "tool/files/Files.h"
#include "tool/files/Inputs.h"
#include "tool/project/Guessing.h"
#include "tool/project/Installation.h"
#include "tool/project/LibraryFolders.h"
#include "tool/project/Listing.h"
#include "tool/project/SystemFolders.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;

namespace cuconst {
namespace {

constexpr llvm::StringLiteral DatabaseName = "compile_commands.json";

std::optional<std::string> databaseNear(const std::string &folder) {
  for (const char *place : {".", "build"}) {
    std::string path = joinPath(joinPath(folder, place), DatabaseName);
    noteInput(path);
    if (fs::exists(path))
      return path;
  }
  return std::nullopt;
}

/// Bear also records what nvcc runs, on the source and on its own temporary files.
bool isInnerStep(const DatabaseEntry &entry) {
  const llvm::StringRef name = llvm::sys::path::filename(entry.file);
  const bool hasNvccsMacros = llvm::is_contained(entry.words, "-D__CUDACC__") &&
                              llvm::is_contained(entry.words, "-D__NVCC__");
  return hasNvccsMacros || name.starts_with("tmpxft_") || name == "link.stub";
}

Input inputOf(const DatabaseEntry &entry) {
  Input input{{.build = {{entry.file}, Rdc::Off},
               .language = languageOf(entry.file),
               .folder = entry.folder}};
  Command &command = input.command;
  takeNameOfLink(entry.spelledFile, command);
  std::vector<std::string> flags = takeCompiler(entry.words, command);
  if (command.isByNvcc) {
    llvm::append_range(flags, flagsInVariable("NVCC_APPEND_FLAGS"));
    const std::vector<std::string> first = flagsInVariable("NVCC_PREPEND_FLAGS");
    flags.insert(flags.begin(), first.begin(), first.end());
  }
  input.problem = llvm::toString(addFlags(flags, entry.folder, command.isByNvcc, command));
  if (command.output.empty())
    command.output = joinPath(entry.folder, llvm::sys::path::stem(entry.spelledFile).str() + ".o");
  return input;
}

std::vector<const Command *> commandsOf(llvm::ArrayRef<Input> inputs) {
  std::vector<const Command *> commands;
  for (const Input &input : inputs)
    commands.push_back(&input.command);
  return commands;
}

class Loader {
public:
  Loader(const Settings &settings, const Drafts &drafts)
      : settings(settings), project(drafts), completion(settings, *project.includeScanner) {}

  llvm::Expected<Project> load(Cache &cache) {
    if (llvm::Error error = findDatabases())
      return error;
    const std::string key = "lexical indexes\n" + (databases.empty() ? llvm::join(paths, "\n")
                                                                     : llvm::join(databases, "\n"));
    project.includeScanner->recall(cache, key);
    for (const std::string &database : databases)
      if (llvm::Error error = addDatabase(database))
        return error;
    Search search{
        paths.empty() && !hasCuda() ? std::vector{sourceFolder()} : paths, {}, namesOnlyFiles};
    llvm::copy_if(paths.empty() ? std::vector{sourceFolder()} : paths,
                  std::back_inserter(search.scanned),
                  [](const std::string &path) { return fs::is_directory(path); });
    if (llvm::Error error = addUnlistedUnits(search, settings, completion, project))
      return error;
    if (project.inputs.empty() && !project.unreadFiles.empty())
      return failure("found no CUDA unit; the constant memory in {0} is not read",
                     listOf(project.unreadFiles, false));
    if (!hasCuda() && project.unreadFiles.empty() &&
        (databases.empty() || llvm::none_of(project.inputs, [](const Input &input) {
           return input.includeClosure.isRelevant;
         })))
      if (!databases.empty() || !namesOnlyFiles || project.inputs.empty())
        return failure(
            "found no CUDA unit in {0}",
            listOf(paths.empty() ? databases : std::set(paths.begin(), paths.end()), false));
    if (!databases.empty())
      project.selection = paths;
    findOwnFolders();
    readOwnSystemFolders(project);
    LibraryFolders libraries(*project.includeScanner);
    for (Input &input : project.inputs) {
      if (settings.takesShortcuts)
        libraries.setApart(input);
      completion.findMissingHeaders(input);
      input.isExcluded = settings.excluded.contains(input.file());
      input.isSelected = llvm::any_of(input.includeClosure.files,
                                      [&](llvm::StringRef file) { return project.selects(file); });
    }
    if (llvm::none_of(project.inputs, [](const Input &input) { return input.isSelected; }))
      return failure("no unit reads anything in {0}", listOf({paths.begin(), paths.end()}, false));
    llvm::stable_sort(project.inputs,
                      [](const Input &a, const Input &b) { return a.file() < b.file(); });
    findRoot();
    project.linking.links = resolveLinks(linkCommands, commandsOf(project.inputs));
    listTargets();
    project.includeScanner->remember(cache, key);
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

  llvm::Error addDatabase(const std::string &path) {
    llvm::Expected<std::vector<DatabaseEntry>> entries = readDatabase(path);
    if (!entries)
      return entries.takeError();
    const std::string buildFolder = buildFolderOf(path, *entries);
    llvm::append_range(*entries, readFindCudaCommands(buildFolder));
    if (entries->empty() && paths.empty())
      return failure("{0} lists no command; name a folder of sources instead", relativePath(path));
    std::vector<Input> inputs;
    for (const DatabaseEntry &entry : *entries) {
      const std::string identity =
          llvm::join_items("\n", entry.spelledFile, entry.folder, llvm::join(entry.words, "\n"));
      if (!commands.insert(identity).second || isInnerStep(entry))
        continue;
      if (Input input = inputOf(entry); input.command.language != Language::Other)
        inputs.push_back(std::move(input));
    }
    addLinkCommands(buildFolder, *entries, inputs);
    for (const Input &input : inputs)
      if (completion.toolkitOfProject.empty() && input.command.language == Language::Cuda)
        completion.toolkitOfProject = toolkitHints(input.command);
    for (Input &input : inputs) {
      if (llvm::Error error = completion.complete(input))
        return error;
      input.includeClosure = completion.scanInAnyCase(input.command);
      project.inputs.push_back(std::move(input));
    }
    return llvm::Error::success();
  }

  /// From the files beside the database, or else from its own entries.
  void addLinkCommands(const std::string &folder, llvm::ArrayRef<DatabaseEntry> entries,
                       llvm::ArrayRef<Input> inputs) {
    llvm::Expected<std::vector<LinkCommand>> found = readLinkFiles(folder, commandsOf(inputs));
    const size_t before = linkCommands.size();
    if (found && !found->empty())
      return llvm::append_range(linkCommands, *found);
    for (const DatabaseEntry &entry : entries)
      if (!isInnerStep(entry))
        llvm::append_range(linkCommands,
                           llvm::expectedToOptional(readLinkCommands(entry.words, entry.folder))
                               .value_or(std::vector<LinkCommand>()));
    const std::string problem = llvm::toString(found.takeError());
    if (!problem.empty() && linkCommands.size() == before)
      project.assumptions.push_back(
          problem + ", so which files are linked together is guessed; configure the build again");
  }

  void listTargets() {
    llvm::StringMap<size_t> units;
    for (const auto &[index, input] : llvm::enumerate(project.inputs))
      if (!input.command.build.isRunTime)
        units[input.file()] = index;
    const auto indicesOf = [&](llvm::ArrayRef<std::string> files) {
      std::vector<size_t> indices;
      for (const std::string &file : files)
        if (const auto found = units.find(file); found != units.end())
          indices.push_back(found->second);
      sortUnique(indices);
      return indices;
    };
    for (const SpelledTarget &target : project.spelledTargets)
      project.linking.listed.push_back({target.name, indicesOf(target.sources),
                                        indicesOf(target.candidates), target.isComplete,
                                        target.isModule});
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

  /// Unlike `root`, these never grow to take in a folder behind -I.
  void findOwnFolders() {
    std::set<std::string> folders(paths.begin(), paths.end());
    if (!databases.empty())
      folders.insert(sourceFolder());
    for (const Input &input : project.inputs) {
      folders.insert(folderOf(input.file()));
      if (isUnder(input.file(), currentFolder()))
        folders.insert(currentFolder());
    }
    for (const std::string &folder : folders)
      if (!isUnderAny(folder, project.ownFolders))
        project.ownFolders.push_back(findUpward(folder, ".git").value_or(folder));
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
  Completion completion;
  std::set<std::string> &databases = project.databases;
  std::vector<std::string> paths;
  bool namesOnlyFiles = false;
  llvm::StringSet<> commands;
  std::vector<LinkCommand> linkCommands;
};

} // namespace

bool Project::selects(llvm::StringRef file) const {
  return selection.empty() || isUnderAny(file, selection);
}

llvm::Expected<Project> loadProject(const Settings &settings, const Drafts &drafts, Cache &cache) {
  return Loader(settings, drafts).load(cache);
}

} // namespace cuconst
