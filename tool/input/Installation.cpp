#include "tool/input/Installation.h"

#include "tool/Files.h"

#include "clang/Basic/Version.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <dlfcn.h>
#include <glob.h>

namespace fs = llvm::sys::fs;

namespace cuconst {

/// The highest version comes first.
static std::vector<std::string> expand(const std::string &pattern) {
  glob_t found{};
  glob(pattern.c_str(), 0, nullptr, &found);
  std::vector<std::string> paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  llvm::sort(paths, [](llvm::StringRef a, llvm::StringRef b) { return a.compare_numeric(b) > 0; });
  return paths;
}

static std::optional<Toolkit> toolkitAt(const std::string &root) {
  for (const char *part :
       {"include", "targets/x86_64-linux/include", "targets/sbsa-linux/include", "."}) {
    const std::string folder = realPath(part, root);
    if (!fs::exists(folder + "/cuda_runtime.h") || !fs::exists(folder + "/crt/host_defines.h"))
      continue;
    // Mapped, as we need only the start of a megabyte.
    const auto header = llvm::MemoryBuffer::getFile(folder + "/cuda.h", false, false);
    Toolkit toolkit{{folder}};
    if (!header || (*header)
                       ->getBuffer()
                       .split("#define CUDA_VERSION")
                       .second.ltrim()
                       .consumeInteger(10, toolkit.version))
      continue;
    if (fs::exists(folder + "/cccl"))
      toolkit.folders.push_back(realPath("cccl", folder));
    return toolkit;
  }
  return std::nullopt;
}

static std::optional<Toolkit> searchToolkit(const Command &command) {
  std::vector<std::string> roots{command.cudaPath};
  const auto addRootsOf = [&](const std::string &nvcc) {
    roots.push_back(folderOf(folderOf(realPath(nvcc, command.folder))));
    roots.push_back(folderOf(folderOf(joinPath(command.folder, nvcc))));
  };
  if (command.isByNvcc && llvm::StringRef(command.compiler).contains('/'))
    addRootsOf(command.compiler);
  for (const char *variable : {"CUDA_HOME", "CUDA_PATH"})
    roots.push_back(llvm::sys::Process::GetEnv(variable).value_or(""));
  if (const auto nvcc = llvm::sys::findProgramByName("nvcc"))
    addRootsOf(*nvcc);
  for (const char *pattern :
       {"/usr/local/cuda", "/opt/cuda", "/usr/local/cuda-*", "/usr/lib/cuda", "/usr"})
    llvm::append_range(roots, expand(pattern));
  for (const std::string &root : roots)
    if (std::optional<Toolkit> toolkit = root.empty() ? std::nullopt : toolkitAt(realPath(root)))
      return toolkit;
  return std::nullopt;
}

llvm::Expected<Toolkit> findToolkit(llvm::StringRef chosen, const Command &command) {
  static std::map<std::tuple<std::string, std::string, std::string>, std::optional<Toolkit>> known;
  const auto [entry, isNew] =
      known.try_emplace({chosen.str(), command.cudaPath, command.isByNvcc ? command.compiler : ""});
  std::optional<Toolkit> &toolkit = entry->second;
  if (isNew)
    toolkit = chosen.empty() ? searchToolkit(command) : toolkitAt(chosen.str());
  if (toolkit)
    return *toolkit;
  if (!chosen.empty())
    return failure("no CUDA Toolkit at {0}: it needs include/cuda_runtime.h, cuda.h and crt/",
                   chosen);
  return failure(
      "found no CUDA Toolkit; install its headers, and name it with --cuda-path or CUDA_HOME");
}

const std::string &clangResources() {
  static const std::string folder = [] {
    Dl_info library{};
    dladdr(reinterpret_cast<const void *>(&clang::getClangFullVersion), &library);
    const std::string beside = folderOf(realPath(library.dli_fname ? library.dli_fname : "/"));
    for (const std::string &libraries : std::initializer_list<std::string>{
             beside, CUCONST_LLVM_LIBRARIES, "/usr/lib", "/usr/lib64", "/usr/local/lib"})
      if (std::string resources = libraries + "/clang/" CLANG_VERSION_MAJOR_STRING;
          fs::exists(resources + "/include/__clang_cuda_runtime_wrapper.h"))
        return resources;
    return std::string();
  }();
  return folder;
}

const std::string &gccFolder(const std::string &compiler) {
  static std::map<std::string, std::string> known;
  const auto [entry, isNew] = known.try_emplace(compiler);
  if (!isNew)
    return entry->second;
  const llvm::StringRef name = llvm::sys::path::filename(compiler);
  const llvm::StringRef version = name.contains("clang") ? "" : name.rsplit('-').second;
  for (const std::string &wanted : {version.str(), std::string("*")})
    for (const std::string &library :
         expand("/usr/lib/gcc/" CUCONST_PROCESSOR "-*linux*/" + wanted + "/libstdc++.so"))
      if (entry->second.empty())
        entry->second = folderOf(library);
  return entry->second;
}

bool isStandardHeader(llvm::StringRef name, const Toolkit &toolkit) {
  static const std::vector<std::string> standard = [] {
    std::vector<std::string> folders{"/usr/include", clangResources() + "/include",
                                     gccFolder("") + "/include"};
    llvm::append_range(folders, expand("/usr/include/*-linux-gnu"));
    llvm::append_range(folders, expand("/usr/include/c++/*"));
    return folders;
  }();
  return llvm::any_of(
      llvm::concat<const std::string>(toolkit.folders, standard),
      [&](const std::string &folder) { return fs::is_regular_file(joinPath(folder, name)); });
}

} // namespace cuconst
