#include "tool/project/Installation.h"

#include "tool/files/Built.h"
#include "tool/files/Embedded.h"
#include "tool/files/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <glob.h>

namespace cuconst {

namespace fs = llvm::sys::fs;

/// What `inFolder` matches in `folder`, whose name is taken as it is. The highest version comes
/// first.
static std::vector<std::string> expand(llvm::StringRef folder, const std::string &inFolder) {
  std::string pattern;
  for (const char c : folder)
    pattern += c == '/' ? std::string{c} : std::string{'\\', c};
  pattern += "/" + inFolder;
  glob_t found{};
  glob(pattern.c_str(), GLOB_BRACE, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  llvm::sort(paths, [](llvm::StringRef a, llvm::StringRef b) { return a.compare_numeric(b) > 0; });
  return paths;
}

/// An empty or relative entry of PATH would mean the folder that is being linted.
static std::string findOnPath(llvm::StringRef program) {
  const std::string path = llvm::sys::Process::GetEnv("PATH").value_or("");
  llvm::SmallVector<llvm::StringRef> folders;
  llvm::SplitString(path, folders, ":");
  llvm::erase_if(folders, [](llvm::StringRef folder) { return !folder.starts_with("/"); });
  if (folders.empty())
    return "";
  const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(program, folders);
  return found ? *found : "";
}

/// The folder above our own `bin`: a conda or Python environment, say.
static std::string ownPrefix() {
  return folderOf(folderOf(fs::getMainExecutable(nullptr, nullptr)));
}

bool isToolkitFolder(const std::string &folder) {
  return fs::exists(folder + "/cuda_runtime.h") && fs::exists(folder + "/cuda_runtime_api.h") &&
         fs::exists(folder + "/driver_types.h");
}

static std::optional<unsigned> versionAt(const std::string &folder) {
  // Mapped, as we need only the start of a megabyte.
  const auto header = llvm::MemoryBuffer::getFile(folder + "/cuda.h", false, false);
  unsigned version = 0;
  if (!header || (*header)
                     ->getBuffer()
                     .split("#define CUDA_VERSION")
                     .second.ltrim()
                     .consumeInteger(10, version))
    return std::nullopt;
  return version;
}

static std::optional<Toolkit> toolkitAt(const std::string &root) {
  for (const char *part : {"include", "targets/x86_64-linux/include", "targets/sbsa-linux/include",
                           ".", "cu13/include", "cuda_runtime/include"}) {
    const std::string folder = realPath(part, root);
    const std::optional<unsigned> version =
        isToolkitFolder(folder) ? versionAt(folder) : std::nullopt;
    if (!version)
      continue;
    Toolkit toolkit{{folder}, *version};
    // NVIDIA's wheels for CUDA 12 give each part of the toolkit a folder of its own.
    if (folder.ends_with("/cuda_runtime/include"))
      for (const std::string &sibling : expand(folderOf(folderOf(folder)), "*/include"))
        if (sibling != folder)
          toolkit.folders.push_back(sibling);
    if (fs::exists(folder + "/cccl"))
      toolkit.folders.push_back(realPath("cccl", folder));
    if (llvm::any_of(toolkit.folders, [](const std::string &each) {
          return fs::exists(each + "/crt/host_defines.h");
        }))
      return toolkit;
  }
  return std::nullopt;
}

/// nvcc may be a link into its toolkit, or a toolkit may be made of links.
static void addRootsOf(const std::string &nvcc, llvm::StringRef folder,
                       std::vector<std::string> &roots) {
  roots.push_back(folderOf(folderOf(realPath(nvcc, folder))));
  roots.push_back(folderOf(folderOf(joinPath(folder, nvcc))));
}

std::vector<std::string> toolkitHints(const Command &command) {
  std::vector<std::string> roots;
  if (!command.cudaPath.empty())
    roots.push_back(command.cudaPath);
  if (command.isByNvcc && llvm::StringRef(command.compiler).contains('/'))
    addRootsOf(command.compiler, command.folder, roots);
  // A copy of the headers in a guessed folder is no choice of the user's.
  if (!command.build.isGuessed)
    for (const std::string &folder :
         llvm::concat<const std::string>(command.includeFolders, command.systemFolders))
      if (fs::exists(folder + "/cuda_runtime.h"))
        roots.push_back(folder);
  return roots;
}

static std::vector<std::string> machineRoots() {
  std::vector<std::string> roots;
  for (const char *variable : {"CUDA_HOME", "CUDA_PATH"})
    if (const std::optional<std::string> root = llvm::sys::Process::GetEnv(variable);
        root && !root->empty())
      roots.push_back(*root);
  if (const std::string nvcc = findOnPath("nvcc"); !nvcc.empty())
    addRootsOf(nvcc, "/", roots);
  for (const char *pattern :
       {"usr/local/cuda", "opt/cuda", "usr/local/cuda-*", "usr/lib/cuda", "usr"})
    llvm::append_range(roots, expand("", pattern));
  // What our conda package depends on, and NVIDIA's wheels beside ours.
  roots.push_back(ownPrefix());
  llvm::append_range(roots, expand(ownPrefix(), "lib{,64}/python3*/{site,dist}-packages/nvidia"));
  return roots;
}

llvm::Expected<Toolkit> Installation::findToolkit(llvm::StringRef chosen, const Command &command,
                                                  const std::vector<std::string> &ofProject) {
  std::vector<std::string> roots{chosen.str()};
  if (chosen.empty()) {
    roots = toolkitHints(command);
    llvm::append_range(roots, ofProject);
  }
  const auto [entry, isNew] = toolkits.try_emplace(roots);
  std::optional<Toolkit> &toolkit = entry->second;
  if (isNew && chosen.empty())
    llvm::append_range(roots, machineRoots());
  for (const std::string &root : roots)
    if (isNew && !toolkit)
      toolkit = toolkitAt(realPath(root));
  if (toolkit)
    return *toolkit;
  if (!chosen.empty())
    return failure("no CUDA Toolkit at {0}: it needs include/cuda_runtime.h, cuda.h and crt/",
                   chosen);
  return failure(
      "found no CUDA Toolkit; install its headers, and name it with --cuda-path or CUDA_HOME");
}

/// We run no compiler. GCC signs its objects "GCC: (vendor) 12.2.0", and names its folder "12".
static llvm::VersionTuple gccVersionAt(const std::string &folder) {
  const std::string object =
      llvm::expectedToOptional(readBytes(folder + "/crtbegin.o")).value_or("");
  const llvm::StringRef signature =
      llvm::StringRef(object).split("GCC: (").second.split(") ").second;
  llvm::VersionTuple version;
  if (version.tryParse(signature.take_while([](char c) { return llvm::isDigit(c) || c == '.'; })))
    std::ignore = version.tryParse(llvm::sys::path::filename(folder));
  return version;
}

static Gcc gccUnder(const std::string &prefix, const std::string &version) {
  for (const std::string &start :
       expand(prefix, "lib{,64}/gcc/" CUCONST_PROCESSOR "-*linux*/" + version + "/crtbegin.o")) {
    Gcc gcc{folderOf(start), gccVersionAt(folderOf(start))};
    const std::string name = llvm::sys::path::filename(gcc.folder).str();
    const std::string triple = llvm::sys::path::filename(folderOf(gcc.folder)).str();
    for (const std::string &library : {prefix + "/include/c++/" + name, gcc.folder + "/include/c++",
                                       joinPath(prefix, triple) + "/include/c++/" + name})
      if (fs::is_directory(library))
        gcc.headers.push_back(library);
    if (gcc.headers.empty())
      continue;
    // Holds bits/stdc++.h, except on Debian.
    gcc.headers.push_back(joinPath(gcc.headers.front(), triple));
    gcc.headers.push_back(gcc.folder + "/include");
    if (const std::string sysroot = joinPath(prefix, triple) + "/sysroot";
        fs::exists(sysroot + "/usr/include"))
      gcc.sysroot = sysroot;
    return gcc;
  }
  return {};
}

const Gcc &Installation::findGcc(const Command &command) {
  const std::string &compiler = command.isByNvcc ? command.hostCompiler : command.compiler;
  const auto [entry, isNew] = compilers.try_emplace(compiler);
  Gcc &gcc = entry->second;
  if (!isNew)
    return gcc;
  std::vector<std::string> prefixes;
  if (llvm::StringRef(compiler).contains('/')) {
    // -ccbin may name the compiler or its folder.
    const std::string path = realPath(compiler, command.folder);
    prefixes.push_back(folderOf(fs::is_directory(path) ? path : folderOf(path)));
  }
  if (const std::string onPath = findOnPath("g++"); !onPath.empty())
    prefixes.push_back(folderOf(folderOf(realPath(onPath))));
  llvm::append_values(prefixes, "/usr", ownPrefix());
  const llvm::StringRef name = llvm::sys::path::filename(compiler);
  const llvm::StringRef suffix = name.contains("clang") ? "" : name.rsplit('-').second;
  for (const std::string &prefix : prefixes)
    for (const std::string &version : {suffix.str(), std::string("*")})
      if (gcc.folder.empty() && !version.empty())
        gcc = gccUnder(prefix, version);
  return gcc;
}

bool Installation::isFile(const std::string &path) {
  const auto [known, isNew] = files.try_emplace(path);
  if (isNew)
    known->second = fs::is_regular_file(path);
  return known->second;
}

bool Installation::isStandardHeader(llvm::StringRef name, const Command &command) {
  if (llvm::any_of(clangHeaders(), [&](EmbeddedFile header) { return header.path == name; }))
    return true;
  const std::string library = command.gcc.sysroot + "/usr/include";
  const std::string ofProcessor = library + "/" CUCONST_PROCESSOR "-linux-gnu";
  const std::array others{library, ofProcessor,
                          ofProcessor + "/c++/" +
                              llvm::sys::path::filename(command.gcc.folder).str()};
  return llvm::any_of(
      llvm::concat<const std::string>(command.toolkit.folders, command.gcc.headers, others),
      [&](const std::string &folder) { return isFile(joinPath(folder, name)); });
}

bool Installation::isSystemHeader(llvm::StringRef name, const Command &command) {
  return isStandardHeader(name, command) ||
         isFile(joinPath(command.gcc.sysroot + "/usr/local/include", name)) ||
         llvm::any_of(llvm::concat<const std::string>(command.systemFolders, command.lastFolders),
                      [&](const std::string &folder) { return isFile(joinPath(folder, name)); });
}

} // namespace cuconst
