#include "tool/project/Guessing.h"

#include "tool/commands/Flags.h"
#include "tool/project/SourceTree.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace cuconst {

namespace fs = llvm::sys::fs;

namespace {

/// A tree with more has another project in it.
constexpr size_t MaxHostSources = 3000;

class Guesser {
public:
  Guesser(const Search &search, const Settings &settings, Completion &completion, Project &project)
      : search(search), namesOnlyFiles(search.namesOnlyFiles), settings(settings),
        completion(completion), project(project) {}

  llvm::Error run() {
    llvm::Expected<std::set<std::string>> unlisted = findUnlisted();
    if (!unlisted)
      return unlisted.takeError();
    const bool hasAllHostSources = dropFarHostSources(*unlisted);
    if (llvm::Error error = addSources(*unlisted))
      return error;
    project.linking.isComplete &= hasAllHostSources;
    if (llvm::Error error = addRunTimeUnits())
      return error;
    project.unreadFiles = findUnread();
    return llvm::Error::success();
  }

private:
  llvm::StringSet<> filesRead() const {
    llvm::StringSet<> read;
    for (const Input &input : project.inputs)
      read.insert_range(input.includeClosure.files);
    return read;
  }

  /// The sources that the user's paths hold and that no unit reads.
  llvm::Expected<std::set<std::string>> findUnlisted() {
    const llvm::StringSet<> read = filesRead();
    std::set<std::string> unlisted;
    std::set<std::string> leftOut;
    for (const std::string &path : search.paths) {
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
        if (!read.contains(file) &&
            (languageOf(nameOf(file)) == Language::Cuda ||
             (project.databases.empty() && languageOf(file) != Language::Other)))
          (isBuilt ? leftOut : unlisted).insert(file);
    }
    if (!leftOut.empty())
      project.assumptions.push_back("not in the database, so not read: " +
                                    listOf(leftOut, settings.isVerbose));
    return unlisted;
  }

  /// Of very many host sources, keeps those that spell a symbol or lie nearest to CUDA code.
  /// Returns whether it has kept all.
  bool dropFarHostSources(std::set<std::string> &files) {
    if (files.size() <= MaxHostSources || !settings.takesShortcuts || namesOnlyFiles)
      return true;
    llvm::StringSet<> nearCuda{"/"};
    std::vector<std::string> plain;
    for (const std::string &file : files)
      if (languageOf(nameOf(file)) == Language::Cuda ||
          project.includeScanner->spellsConstant(file))
        for (std::string folder = folderOf(file); nearCuda.insert(folder).second;)
          folder = folderOf(folder);
      else
        plain.push_back(file);
    // By how many folders lie between the file and one with CUDA code at or under it.
    std::map<size_t, std::vector<std::string>> byDistance;
    for (std::string &file : plain) {
      size_t distance = 0;
      for (std::string folder = folderOf(file); !nearCuda.contains(folder);
           folder = folderOf(folder))
        ++distance;
      byDistance[distance].push_back(std::move(file));
    }
    size_t count = 0;
    std::set<std::string> far;
    for (const std::vector<std::string> &group : llvm::make_second_range(byDistance))
      if ((count += group.size()) > MaxHostSources)
        far.insert(group.begin(), group.end());
    for (const std::string &file : far)
      files.erase(file);
    if (!far.empty())
      project.assumptions.push_back(text("not read, as they lie far from all CUDA code and spell "
                                         "no symbol: {0}; --no-shortcuts reads them",
                                         listOf(far, settings.isVerbose)));
    return far.empty();
  }

  std::set<std::string> findUnread() {
    const llvm::StringSet<> read = filesRead();
    std::set<std::string> unread;
    for (const std::string &path : search.scanned)
      for (const std::string &file : listing.filesUnder(path)) {
        const bool couldHoldCuda =
            isHeader(file) || languageOf(file) != Language::Other || file.ends_with(".py");
        if (couldHoldCuda && !read.contains(file) && !settings.excluded.contains(file) &&
            project.includeScanner->spellsConstant(file))
          unread.insert(file);
      }
    return unread;
  }

  /// The headers that no unit reads, in the folders where such a header has a symbol.
  std::set<std::string> headersNearUnread() {
    std::set<std::string> folders;
    for (const std::string &file : findUnread())
      if (isHeader(file))
        folders.insert(folderOf(file));
    const llvm::StringSet<> read = filesRead();
    std::set<std::string> headers;
    for (const std::string &folder : folders)
      for (const std::string &file : listing.filesUnder(folder))
        if (isHeader(file) && folderOf(file) == folder && !read.contains(file) &&
            !settings.excluded.contains(file))
          headers.insert(file);
    return headers;
  }

  SourceTree &tree(std::string start) {
    for (const std::string &path : search.scanned)
      start = commonFolder(start, path);
    for (const std::string &path : search.paths)
      start = commonFolder(start, path);
    return sourceTree ? *sourceTree : sourceTree.emplace(start, listing, completion.installation);
  }

  llvm::Error addSources(const std::set<std::string> &files) {
    if (files.empty())
      return llvm::Error::success();
    std::vector<Input> guessed;
    for (const std::string &file : files)
      if (llvm::Error error = complete(guessed.emplace_back(guess(file))))
        return error;
    dropIncluded(guessed);
    project.linking.isComplete =
        !namesOnlyFiles && llvm::all_of(sourceTree->files(), [&](const std::string &file) {
          return languageOf(file) != Language::Cuda || files.contains(file);
        });
    if (!namesOnlyFiles && project.databases.empty()) {
      project.spelledTargets = sourceTree->targets();
      for (Input &input : guessed)
        input.isUnlisted = sourceTree->isUnlisted(input.file());
    }
    describe(guessed, *sourceTree);
    llvm::move(guessed, std::back_inserter(project.inputs));
    return llvm::Error::success();
  }

  /// A header with kernels that nothing includes, and a raw string with kernels, are for NVRTC.
  llvm::Error addRunTimeUnits() {
    const bool mayCompileHeaders =
        project.databases.empty() || llvm::any_of(project.inputs, [](const Input &input) {
          return input.includeClosure.spells("nvrtcCompileProgram") ||
                 input.includeClosure.spells("jitify");
        });
    std::vector<Input> found;
    for (const std::string &file :
         mayCompileHeaders ? headersNearUnread() : std::set<std::string>())
      if (project.includeScanner->lexicalIndex(file).uses(nameHash("__global__")))
        if (llvm::Error error = complete(found.emplace_back(guessRunTime(file))))
          return error;
    llvm::erase_if(found, [](const Input &input) { return !input.includeClosure.isRelevant; });
    dropIncluded(found);
    llvm::StringSet<> seen;
    for (const Input &input : project.inputs)
      for (const auto &[file, details] :
           llvm::zip(input.includeClosure.files, input.includeClosure.details))
        if (!details.lexicalIndex->embeddedSources.empty() && seen.insert(file).second)
          for (const EmbeddedSource window : details.lexicalIndex->embeddedSources) {
            found.push_back(guessRunTime(file.str()));
            found.back().command.window = window;
            if (llvm::Error error = complete(found.back()))
              return error;
          }
    llvm::move(found, std::back_inserter(project.inputs));
    return llvm::Error::success();
  }

  llvm::Error complete(Input &input) {
    Command &command = input.command;
    if (llvm::Error error = completion.complete(input))
      return error;
    input.includeClosure = tree(input.file()).findHeaders(command, *project.includeScanner);
    const bool isPortable = input.includeClosure.hasKernels && input.includeClosure.includesHip() &&
                            input.includeClosure.details.front().lexicalIndex->speaksHip;
    if (input.includeClosure.launches || isPortable) {
      command.language = Language::Cuda;
      command.build.isCuda = true;
    }
    command.isHip |= isPortable;
    command.build.mayBeCuda = !command.build.isCuda;
    command.build.isInTree = !namesOnlyFiles;
    if (!namesOnlyFiles && !command.build.isRunTime)
      takeBuildFacts(sourceTree->factsFor(folderOf(input.file())), input);
    return llvm::Error::success();
  }

  /// A macro that the unit does not spell would only keep it from sharing headers.
  void takeBuildFacts(const BuildFacts &facts, Input &input) {
    Command &command = input.command;
    if (command.build.rdc == Rdc::Unknown && command.build.isCuda) {
      command.build.rdc = facts.rdc;
      command.build.isRdcAssumed = true;
    }
    command.mayBeInLibrary = facts.makesLibrary;
    const bool hasDeviceCode =
        input.includeClosure.details.front().lexicalIndex->uses(nameHash("threadIdx"));
    command.build.mayBeCuda &= !facts.mentionsCuda || facts.changesLanguage || hasDeviceCode;
    for (const std::string &flag : facts.macros) {
      const NameHash name = nameHash(llvm::StringRef(flag).drop_front(2).split('=').first);
      const auto defines = [&](const IncludeClosure::File &file) {
        return llvm::any_of(file.lexicalIndex->definitions, [&](const SpelledMacro &each) {
          return each.name == name && !each.isConditional;
        });
      };
      const auto spells = [&](const IncludeClosure::File &file) {
        return llvm::binary_search(file.lexicalIndex->tested, name) ||
               llvm::binary_search(file.lexicalIndex->names.used, name);
      };
      if (llvm::none_of(input.includeClosure.details, spells) ||
          llvm::any_of(input.includeClosure.details, defines))
        continue;
      command.macros.insert(
          command.macros.begin() + static_cast<ptrdiff_t>(command.assumedMacros++), flag);
      if (input.includeClosure.isRelevant)
        assumedMacros.insert(flag);
    }
  }

  Input guessRunTime(const std::string &file) const {
    Input input = guess(file);
    input.command.language = Language::Cuda;
    input.command.build.isRunTime = true;
    input.command.build.rdc = Rdc::Off;
    input.command.build.isRdcAssumed = true;
    return input;
  }

  /// The link by which the user or the tree knows the file, or else the file itself.
  const std::string &nameOf(const std::string &file) const {
    for (const auto *links : {&settings.links, &listing.cudaLinks})
      if (const auto link = links->find(file); link != links->end())
        return link->second;
    return file;
  }

  Input guess(const std::string &file) const {
    const Language language = languageOf(file);
    Input input{{.build = {.file = {file},
                           .rdc = settings.flags && namesOnlyFiles ? Rdc::Off : Rdc::Unknown,
                           .isGuessed = true},
                 .language = language == Language::Other ? Language::Cuda : language,
                 .folder = currentFolder(),
                 .isByNvcc = true}};
    takeNameOfLink(nameOf(file), input.command);
    input.command.isHip = file.ends_with(".hip");
    input.command.triesVariants = project.databases.empty() && !(settings.flags && namesOnlyFiles);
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
      return a.includeClosure.files.size() > b.includeClosure.files.size();
    });
    llvm::StringSet<> included;
    llvm::erase_if(inputs, [&](const Input &input) {
      if (included.contains(input.file()) && !input.definesMain)
        return true;
      included.insert_range(input.includeClosure.files);
      return false;
    });
  }

  void describe(llvm::ArrayRef<Input> guessed, const SourceTree &tree) {
    if (!settings.flags || !namesOnlyFiles) {
      const auto any = [&](Rdc rdc) {
        return llvm::any_of(guessed, [&](const Input &input) {
          return input.includeClosure.isRelevant && input.command.build.isCuda &&
                 input.command.build.rdc == rdc;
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
      if (any(Rdc::On) && !settings.flags)
        project.assumptions.emplace_back(
            "assumed relocatable device code where a build file asks for it");
    }
    std::set<std::string> unlisted;
    for (const Input &input : guessed)
      if (input.isUnlisted && !input.definesMain && input.includeClosure.isRelevant)
        unlisted.insert(input.file());
    if (!unlisted.empty())
      project.assumptions.push_back(
          "no build file lists these, so they join none of its programs: " +
          listOf(unlisted, settings.isVerbose));
    if (!assumedMacros.empty())
      project.assumptions.push_back("assumed from the build files: " +
                                    llvm::join(assumedMacros, " "));
    if (!tree.assumedFolders.empty())
      project.assumptions.push_back("assumed include folders: " +
                                    listOf(tree.assumedFolders, settings.isVerbose));
  }

  const Search &search;
  const bool namesOnlyFiles;
  const Settings &settings;
  Completion &completion;
  Project &project;
  Listing listing;
  std::optional<SourceTree> sourceTree;
  std::set<std::string> assumedMacros;
};

} // namespace

llvm::Error addUnlistedUnits(const Search &search, const Settings &settings, Completion &completion,
                             Project &project) {
  return Guesser(search, settings, completion, project).run();
}

} // namespace cuconst
