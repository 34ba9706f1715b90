#include "tool/frontend/Arguments.h"

#include "checks/Check.h"
#include "tool/Embedded.h"
#include "tool/Files.h"
#include "tool/input/Installation.h"

#include "clang/Basic/LangStandard.h"
#include "llvm/ADT/StringExtras.h"

namespace cuconst {

std::vector<std::pair<llvm::StringRef, llvm::StringRef>> standInHeaders() {
  std::vector<std::pair<llvm::StringRef, llvm::StringRef>> headers;
  for (auto [path, contents] : embeddedFiles())
    if (path.consume_front("tool/frontend/headers/"))
      headers.emplace_back(path, contents);
  return headers;
}

static std::string standardFor(const Input &input) {
  const bool isC = input.command.language == Language::C;
  const clang::LangStandard *given =
      clang::LangStandard::getLangStandardForName(input.command.standard);
  if (!given || given->isCPlusPlus() == isC || given->isOpenCL())
    return isC ? "gnu17" : "gnu++17";
  // Code for an older toolkit meets headers that have dropped its dialect.
  const bool needs17 = input.command.toolkit.version >= 13000 && input.survey.includesCccl();
  if (!isC && !given->isCPlusPlus17() && (needs17 || !given->isCPlusPlus11()))
    return needs17 ? "gnu++17" : "gnu++11";
  return input.command.standard;
}

/// A guess that saves work: a macro that it misses is caught when a shared header is used.
static bool steersSystemHeaders(llvm::StringRef name) {
  return name.starts_with("NDEBUG") || (name.starts_with("_") && !name.starts_with("_OPENMP")) ||
         llvm::any_of(std::array{"CUDA_API_", "CUDA_NO_", "CUDA_FORCE_", "THRUST_", "CUB_", "CCCL_",
                                 "LIBCUDACXX_", "EIGEN_", "BOOST_"},
                      [&](const char *prefix) { return name.starts_with(prefix); });
}

static void addCompilerMacros(const Command &command, Arguments &arguments) {
  const bool isCuda = command.language == Language::Cuda;
  const unsigned major = command.toolkit.version / 1000;
  const unsigned minor = command.toolkit.version % 1000 / 10;
  std::set<unsigned> architectures = command.architectures;
  if (architectures.empty())
    architectures.insert(major >= 13 && command.isByNvcc ? 750 : 520);
  std::vector<std::string> &macros = arguments.nvccMacros;
  if (isCuda)
    arguments.deviceMacros = {text("__CUDA_ARCH__={0}", *architectures.rbegin())};
  if (isCuda && command.build.rdc == Rdc::On)
    macros.emplace_back(command.isByNvcc ? "__CUDACC_RDC__=1" : "__CLANG_RDC__=1");
  if (!command.isByNvcc || (command.isGuessed && !isCuda))
    return;
  llvm::append_range(macros, command.nvccMacros);
  llvm::append_values(
      macros, "__NVCC__=1", "__CUDACC_VER_BUILD__=0", "__NVCC_DIAG_PRAGMA_SUPPORT__=1",
      text("__CUDACC_VER_MAJOR__={0}", major), text("__CUDACC_VER_MINOR__={0}", minor),
      text("__CUDA_API_VER_MAJOR__={0}", major), text("__CUDA_API_VER_MINOR__={0}", minor),
      text("__CUDA_ARCH_LIST__={0:$[,]}", llvm::iterator_range(architectures)));
  if (command.toolkit.version >= 12080)
    macros.emplace_back("__CUDACC_DEVICE_ATOMIC_BUILTINS__=1");
  if (isCuda)
    arguments.deviceMacros.emplace_back("CUDA_DOUBLE_MATH_FUNCTIONS=1");
}

Arguments argumentsFor(const Input &input, llvm::StringRef standInFolder) {
  const Command &command = input.command;
  Arguments arguments;
  std::vector<std::string> &shared = arguments.shared;
  const auto addEach = [](std::vector<std::string> &list, const char *flag,
                          llvm::ArrayRef<std::string> values) {
    for (const std::string &value : values)
      llvm::append_values(list, flag, value);
  };
  shared = {"-x",
            command.language == Language::C     ? "c"
            : command.language == Language::Cxx ? "c++"
                                                : "cuda",
            "-std=" + standardFor(input), "-w", "-ferror-limit=0",
            // What GCC and nvcc only warn about.
            "-Wno-everything", "-fbracket-depth=2048"};
  if (command.language == Language::Cuda)
    llvm::append_values(
        shared, "--cuda-host-only", "-nocudainc", "-nocudalib",
        "--cuda-path=" + standInFolder.str(), "-Xclang", "-target-sdk-version=12.9",
        // Lets kernels launch kernels. The checks learn of relocatable code from the command.
        "-Xclang", "-fgpu-rdc", "-U__CLANG_RDC__");
  llvm::append_range(shared, command.dialect);
  const std::string &gcc = gccFolder(command.isByNvcc ? command.hostCompiler : command.compiler);
  if (!gcc.empty() && llvm::none_of(command.dialect, [](llvm::StringRef flag) {
        return flag.starts_with("--sysroot");
      }))
    shared.push_back("--gcc-install-dir=" + gcc);
  addEach(shared, "-isystem", command.systemFolders);
  addEach(shared, "-isystem", command.toolkit.folders);
  addEach(shared, "-idirafter", {standInFolder.str()});
  if (!gcc.empty())
    addEach(shared, "-idirafter", {gcc + "/include"});
  if (command.build.hasPerThreadStream)
    shared.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  for (const std::string &macro : command.macros)
    (steersSystemHeaders(macro.substr(2)) ? shared : arguments.own).push_back(macro);
  addEach(arguments.own, "-iquote", command.quoteFolders);
  addEach(arguments.own, "-I", command.includeFolders);
  addEach(arguments.own, "-idirafter", command.lastFolders);
  if (input.survey.hasTextureReferences && command.language == Language::Cuda)
    addEach(arguments.own, "-include", {joinPath(standInFolder, "cuconst-textures.h")});
  if (input.survey.needsOldThrust && command.language == Language::Cuda)
    addEach(arguments.own, "-include", {joinPath(standInFolder, "cuconst-thrust.h")});
  addEach(arguments.own, "-include", command.preIncludes);
  addCompilerMacros(command, arguments);
  return arguments;
}

} // namespace cuconst
