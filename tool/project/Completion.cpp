#include "tool/project/Completion.h"

#include "tool/commands/Flags.h"
#include "tool/files/Embedded.h"
#include "tool/project/Libraries.h"

#include "tool/buildfiles/Relocation.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace cuconst {

std::vector<std::string> flagsInVariable(const char *name) {
  return splitCommand(llvm::sys::Process::GetEnv(name).value_or(""));
}

void takeNameOfLink(const std::string &link, Command &command) {
  if (languageOf(link) != Language::Other)
    command.language = languageOf(link);
  if (std::string folder = realPath(folderOf(link)); folder != folderOf(command.build.file.name))
    command.quoteFolders.push_back(std::move(folder));
}

static void addFoldersOf(const char *variable, const Command &command,
                         std::vector<std::string> &folders) {
  const std::string list = llvm::sys::Process::GetEnv(variable).value_or("");
  if (!list.empty())
    for (const llvm::StringRef folder : llvm::split(list, ':'))
      folders.push_back(realPath(folder, command.folder));
}

static bool definesMacro(const Command &command, llvm::StringRef name) {
  return llvm::any_of(command.macros, [&](llvm::StringRef macro) {
    return macro.consume_front("-D") && macro.split('=').first == name;
  });
}

llvm::Error Completion::complete(Input &input) {
  Command &command = input.command;
  if (llvm::Error error =
          addFlags(settings.configuredFlags, settings.configurationFolder, true, command))
    return error;
  if (llvm::Error error = addFlags(settings.flags.value_or(std::vector<std::string>()),
                                   currentFolder(), true, command))
    return error;
  addFoldersOf("CPATH", command, command.includeFolders);
  addFoldersOf(command.language == Language::C ? "C_INCLUDE_PATH" : "CPLUS_INCLUDE_PATH", command,
               command.systemFolders);

  llvm::Expected<Toolkit> toolkit =
      installation.findToolkit(settings.cudaPath, command, toolkitOfProject);
  if (!toolkit)
    return toolkit.takeError();
  command.toolkit = std::move(*toolkit);
  command.gcc = installation.findGcc(command);

  // Another toolkit's headers would clash with ours, and the system's are not the user's code.
  const auto isProvided = [&](const std::string &folder) {
    return folder == "/usr/include" || llvm::is_contained(command.toolkit.folders, folder) ||
           isToolkitFolder(folder.ends_with("/cccl") ? folderOf(folder) : folder);
  };
  llvm::erase_if(command.includeFolders, isProvided);
  llvm::erase_if(command.systemFolders, isProvided);

  command.build.isCuda = command.language == Language::Cuda;
  // Since CUDA 13, nvcc makes a kernel template's stub static in a unit that is not relocatable.
  command.build.hasWeakStubs = command.build.isByClang || command.build.rdc == Rdc::On ||
                               !command.hasStaticStubs.value_or(command.toolkit.version >= 13000);
  command.build.hasPerThreadStream |= definesMacro(command, "CUDA_API_PER_THREAD_DEFAULT_STREAM");

  const LexicalIndex &lexicalIndex = includeScanner.lexicalIndex(input.file());
  input.digest = lexicalIndex.digest;
  input.definesMain = lexicalIndex.definesMain && !command.window;
  if (input.problem.empty())
    input.problem = lexicalIndex.problem;
  return llvm::Error::success();
}

/// The file under the folder that has this name in any letter case; empty if there is none.
static std::string findInAnyCase(std::string path, llvm::StringRef name) {
  for (const llvm::StringRef part : llvm::split(name, '/')) {
    std::string next = joinPath(path, part);
    std::error_code error;
    for (llvm::sys::fs::directory_iterator entry(path, error), end;
         !error && entry != end && !llvm::sys::fs::exists(next); entry.increment(error))
      if (llvm::sys::path::filename(entry->path()).equals_insensitive(part))
        next = entry->path();
    path = std::move(next);
  }
  return llvm::sys::fs::is_regular_file(path) ? realPath(path) : "";
}

IncludeClosure Completion::scanInAnyCase(Command &command) {
  IncludeClosure includeClosure = includeScanner.includeClosure(command);
  const size_t renamed = command.renamedHeaders.size();
  for (const auto &[include, from] : includeClosure.outside) {
    // What stands under a condition is mostly for another system.
    if (include->name.empty() || include->isConditional ||
        installation.isSystemHeader(include->name, command))
      continue;
    std::vector<std::string> folders{folderOf(from)};
    llvm::append_range(folders, command.quoteFolders);
    llvm::append_range(folders, command.includeFolders);
    for (const std::string &folder : folders)
      if (const std::string file = findInAnyCase(folder, withSlashes(include->name));
          !file.empty() && file != from)
        command.renamedHeaders.try_emplace(include->name, file);
  }
  return command.renamedHeaders.size() > renamed ? scanInAnyCase(command) : includeClosure;
}

static bool isStandIn(llvm::StringRef name) {
  return llvm::any_of(embeddedFiles(), [&](EmbeddedFile file) {
    return file.path.consume_front("tool/frontend/headers/") && file.path == name;
  });
}

/// A path on its author's machine, or a name as Windows forgives it, may mean a header that we
/// have.
std::string Completion::replacementFor(llvm::StringRef missing, const Command &command) {
  const std::string path = withSlashes(missing);
  const llvm::StringRef last = llvm::sys::path::filename(path);
  if (!standInFor(last).empty())
    return standInFor(last).str();
  for (const std::string &name :
       {isRooted(path) ? last.str() : path, llvm::StringRef(path).lower()})
    if (installation.isStandardHeader(name, command))
      return name;
  return {};
}

void Completion::findMissingHeaders(Input &input) {
  for (const auto &[include, from] : input.includeClosure.outside) {
    const std::string &name = include->name;
    // HIP's own headers would ask for AMD's compiler, so they are replaced even if they are there.
    if (name.starts_with("hip/") && !standInFor(name).empty())
      input.replacedHeaders[name] = standInFor(name);
    else if (name.empty() || installation.isSystemHeader(name, input.command) || isStandIn(name))
      continue;
    else if (std::string replacement = replacementFor(name, input.command); !replacement.empty())
      input.replacedHeaders[name] = std::move(replacement);
    else
      input.missingHeaders.push_back(
          {include, from,
           !include->isConditional && input.includeClosure.certainFiles.contains(from.data())});
  }
}

} // namespace cuconst
