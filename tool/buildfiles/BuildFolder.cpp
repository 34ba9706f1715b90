#include "tool/buildfiles/BuildFolder.h"

#include "tool/buildfiles/CMakeScript.h"
#include "tool/buildfiles/Ninja.h"
#include "tool/commands/Flags.h"
#include "tool/files/Files.h"
#include "tool/files/Inputs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace cuconst {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

bool exists(const std::string &file) {
  noteInput(file);
  return fs::exists(file);
}

/// CMake lists the folder of each target, such as /b/src/CMakeFiles/app.dir.
std::set<std::string> targetFoldersOf(const std::string &folder) {
  const std::string list =
      llvm::expectedToOptional(readText(folder + "/CMakeFiles/TargetDirectories.txt")).value_or("");
  std::set<std::string> folders;
  for (const StringRef line : llvm::split(list, '\n'))
    if (const std::string target = realPath(line.trim(), folder);
        !line.trim().empty() && isUnder(target, folder))
      folders.insert(target);
  return folders;
}

llvm::Error addLine(StringRef line, const std::string &folder, std::vector<LinkCommand> &commands) {
  llvm::Expected<std::vector<LinkCommand>> found = readLinkCommands(splitCommand(line), folder);
  if (!found)
    return found.takeError();
  llvm::move(*found, std::back_inserter(commands));
  return llvm::Error::success();
}

llvm::Error readNinjaLinks(const std::string &folder, llvm::ArrayRef<const Command *> compiled,
                           std::vector<LinkCommand> &commands) {
  const std::string file = folder + "/build.ninja";
  llvm::Expected<std::vector<NinjaEdge>> edges = readNinja(file);
  if (!edges)
    return edges.takeError();
  llvm::StringSet<> made;
  for (const NinjaEdge &edge : *edges) {
    for (const std::string &output : edge.outputs)
      made.insert(realPath(output, folder));
    if (llvm::Error error = addLine(edge.command, folder, commands))
      return error;
  }
  // A build of several configurations has only one of them in build.ninja.
  std::set<Path> known;
  for (const Command *unit : compiled)
    if (made.contains(unit->output))
      known.insert(unit->build.file);
  for (const Command *unit : compiled)
    if (!known.contains(unit->build.file))
      return failure("{0} does not compile {1}, as the database does", relativePath(file),
                     relativePath(unit->build.file.name));
  return llvm::Error::success();
}

llvm::Error readMakefileLinks(const std::string &folder, llvm::ArrayRef<const Command *> compiled,
                              std::vector<LinkCommand> &commands) {
  std::set<std::string> targets = targetFoldersOf(folder);
  for (const Command *unit : compiled)
    if (!unit->target.empty())
      targets.insert(unit->target);
  for (const std::string &target : targets)
    for (const std::string &file : {target + "/dlink.txt", target + "/link.txt"}) {
      if (!exists(file))
        continue;
      llvm::Expected<std::string> text = readText(file);
      if (!text)
        return text.takeError();
      const size_t before = commands.size();
      for (const StringRef line : llvm::split(*text, '\n'))
        if (llvm::Error error = addLine(line, folderOf(folderOf(target)), commands))
          return error;
      if (commands.size() == before)
        return failure("{0} has no link command", relativePath(file));
    }
  return llvm::Error::success();
}

/// Finds a link that has an object too many or too few, or takes a target's library which no link
/// makes.
llvm::Error checkAgreement(llvm::ArrayRef<LinkCommand> commands,
                           llvm::ArrayRef<const Command *> compiled) {
  llvm::StringSet<> made;
  llvm::StringSet<> targets;
  llvm::StringSet<> libraries;
  for (const Command *unit : compiled) {
    made.insert(unit->output);
    if (!unit->target.empty() && targets.insert(unit->target).second)
      libraries.insert(folderOf(folderOf(unit->target)) + "/lib" + path::stem(unit->target).str());
  }
  for (const LinkCommand &command : commands)
    made.insert(command.output);
  llvm::StringSet<> linkedTargets;
  llvm::StringSet<> linked;
  for (const LinkCommand &command : commands)
    for (const LinkCommand::Operand &operand : command.operands) {
      const StringRef file = operand.paths.size() == 1 ? StringRef(operand.paths[0]) : "";
      const std::string target = targetFolderOf(file);
      const StringRef stem = file.drop_back(path::extension(file).size());
      const bool isOurs = libraries.contains(stem) ||
                          (targets.contains(target) && languageOf(stem) != Language::Other);
      if (isOurs && !made.contains(file))
        return failure("the link of {0} takes {1}, which no command makes", command.binary.name,
                       relativePath(file));
      linked.insert(file);
      linkedTargets.insert(target);
    }
  std::set<std::pair<StringRef, Path>> taken;
  for (const Command *unit : compiled)
    if (linked.contains(unit->output))
      taken.emplace(unit->target, unit->build.file);
  for (const Command *unit : compiled)
    if (!unit->target.empty() && linkedTargets.contains(unit->target) &&
        !taken.contains({unit->target, unit->build.file}) &&
        !StringRef(unit->output).contains("cmake_pch"))
      return failure("no link takes {0}, which the database compiles",
                     relativePath(unit->build.file.name));
  return llvm::Error::success();
}

/// The script sets one variable for each part of the command.
std::optional<DatabaseEntry> readFindCudaScript(const std::string &file,
                                                const std::string &folder) {
  CMakeVariables variables;
  for (const CMakeCommand &command :
       parseCMake(llvm::expectedToOptional(readText(file)).value_or("")))
    if (command.name == "set" && !command.depth)
      variables.apply(command);
  const auto valueOf = [&](const std::string &name) {
    return llvm::join(variables.itemsOf(name), " ");
  };
  const std::string source = valueOf("source_file");
  if (source.empty() || valueOf("generated_file_internal").empty())
    return std::nullopt;
  const std::string configuration = path::extension(path::stem(file)).substr(1).upper();
  DatabaseEntry entry{folder,
                      realPath(source, folder),
                      joinPath(folder, source),
                      {valueOf("CUDA_NVCC_EXECUTABLE"), source, "-c", "-o",
                       valueOf("generated_file_internal"), "-DNVCC"}};
  for (const std::string &name :
       {std::string("cuda_language_flag"), std::string("nvcc_flags"),
        std::string("CUDA_NVCC_FLAGS"), "CUDA_NVCC_FLAGS_" + configuration})
    llvm::append_range(entry.words, splitCommand(valueOf(name)));
  for (const std::string &macro : variables.itemsOf("CUDA_NVCC_COMPILE_DEFINITIONS"))
    entry.words.push_back("-D" + macro);
  for (const std::string &included : variables.itemsOf("CUDA_NVCC_INCLUDE_DIRS"))
    entry.words.push_back("-I" + included);
  entry.words.push_back("-Xcompiler=" + valueOf("CMAKE_HOST_FLAGS") + " " +
                        valueOf("CMAKE_HOST_FLAGS_" + configuration));
  return entry;
}

} // namespace

std::string buildFolderOf(const std::string &database, llvm::ArrayRef<DatabaseEntry> entries) {
  if (entries.empty())
    return folderOf(database);
  const std::string &first = entries.front().folder;
  return exists(first + "/build.ninja")
             ? first
             : findUpward(first, "CMakeCache.txt").value_or(folderOf(database));
}

llvm::Expected<std::vector<LinkCommand>> readLinkFiles(const std::string &folder,
                                                       llvm::ArrayRef<const Command *> compiled) {
  std::vector<LinkCommand> commands;
  const bool hasNinja = exists(folder + "/build.ninja");
  if (llvm::Error error =
          (hasNinja ? readNinjaLinks : readMakefileLinks)(folder, compiled, commands))
    return error;
  const bool isGenerated = llvm::any_of(compiled, [](const Command *unit) {
    return !unit->target.empty() || StringRef(unit->output).contains(".p/");
  });
  if (commands.empty() && isGenerated && !hasNinja)
    return failure("{0} has no build.ninja or link.txt", relativePath(folder));
  if (llvm::Error error = checkAgreement(commands, compiled))
    return error;
  // CMake and Meson give a soname to every shared library, and to no module.
  for (LinkCommand &command : commands)
    if (isGenerated && command.binary.kind == Binary::SharedLibrary && !command.hasSoname)
      command.binary.kind = Binary::Module;
  return commands;
}

std::vector<DatabaseEntry> readFindCudaCommands(const std::string &folder) {
  std::map<std::string, DatabaseEntry> byStem;
  for (const std::string &target : targetFoldersOf(folder)) {
    std::error_code error;
    for (fs::recursive_directory_iterator file(target, error), end; file != end && !error;
         file.increment(error)) {
      // As in app_generated_main.cu.o.Release.cmake.
      const StringRef stem = StringRef(file->path()).rsplit(".o.").first;
      if (path::filename(stem).contains("_generated_") && file->path().ends_with(".cmake"))
        if (std::optional<DatabaseEntry> entry =
                readFindCudaScript(file->path(), folderOf(folderOf(target))))
          byStem.try_emplace(stem.str(), std::move(*entry));
    }
  }
  const auto entries = llvm::make_second_range(byStem);
  return {entries.begin(), entries.end()};
}

std::vector<Link> resolveLinks(llvm::ArrayRef<LinkCommand> commands,
                               llvm::ArrayRef<const Command *> units) {
  llvm::StringMap<std::vector<Link::Operand>> makers;
  for (const auto &[index, unit] : llvm::enumerate(units))
    if (!unit->output.empty())
      makers[unit->output].push_back({index});
  std::vector<Link> links;
  llvm::StringMap<size_t> indices;
  for (const LinkCommand &command : commands)
    if (indices.try_emplace(command.output, links.size()).second) {
      // One command may compile its sources and link them.
      links.push_back({command.binary, makers.lookup(command.output)});
      makers[command.output] = {{links.size() - 1, false}};
      // `-lfoo` finds libfoo.so.1.2 through a link that the build makes later.
      if (const size_t version = command.output.rfind(".so."); version != std::string::npos)
        makers.try_emplace(command.output.substr(0, version + 3), makers.lookup(command.output));
    }
  // A long archive is made by several commands.
  for (const LinkCommand &command : commands)
    for (const LinkCommand::Operand &operand : command.operands) {
      const auto found =
          llvm::find_if(operand.paths, [&](StringRef file) { return makers.contains(file); });
      if (found == operand.paths.end())
        continue;
      for (const Link::Operand &maker : makers.at(*found)) {
        links[indices.at(command.output)].operands.push_back(
            {maker.index, maker.isUnit, operand.isWhole});
        if (!maker.isUnit && links[maker.index].binary.kind == Binary::Module)
          links[maker.index].binary.kind = Binary::SharedLibrary;
      }
    }
  return links;
}

} // namespace cuconst
