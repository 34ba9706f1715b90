#include "tool/frontend/Arguments.h"

#include "analysis/findings/Check.h"
#include "tool/files/Embedded.h"
#include "tool/files/Files.h"
#include "tool/project/Installation.h"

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

static bool usesCxx20(const IncludeClosure &includeClosure) {
  const auto isNewHeader = [](const auto &use) {
    return !use.first->isConditional &&
           llvm::is_contained({"bit", "compare", "concepts", "numbers", "ranges", "span"},
                              use.first->name);
  };
  return llvm::any_of(includeClosure.outside, isNewHeader) ||
         includeClosure.details.front().lexicalIndex->uses(nameHash("consteval")) ||
         (includeClosure.spells("concept") && includeClosure.spells("requires") &&
          !includeClosure.spells("__cpp_concepts"));
}

static std::string standardFor(const Input &input) {
  const bool isC = input.command.language == Language::C;
  const clang::LangStandard *given =
      clang::LangStandard::getLangStandardForName(input.command.standard);
  if (!given || given->isCPlusPlus() == isC || given->isOpenCL())
    return isC                                                                ? "gnu17"
           : input.command.build.isGuessed && usesCxx20(input.includeClosure) ? "gnu++20"
                                                                              : "gnu++17";
  // Code for an older toolkit meets headers that have dropped its dialect.
  const bool needs17 =
      input.command.toolkit.version >= 13000 && input.includeClosure.includesCccl();
  if (!isC && !given->isCPlusPlus17() && (needs17 || !given->isCPlusPlus11()))
    return needs17 ? "gnu++17" : "gnu++11";
  return input.command.standard;
}

/// A guess that saves work: a macro that it misses is caught when a shared header is used.
static bool configuresSystemHeaders(llvm::StringRef name) {
  return name.starts_with("NDEBUG") || (name.starts_with("_") && !name.starts_with("_OPENMP")) ||
         llvm::any_of(std::array{"CUDA_API_", "CUDA_NO_", "CUDA_FORCE_", "THRUST_", "CUB_", "CCCL_",
                                 "LIBCUDACXX_", "EIGEN_", "BOOST_"},
                      [&](const char *prefix) { return name.starts_with(prefix); });
}

/// Under nvcc the user's code sees the host compiler, and that is not Clang.
static void addGccMacros(const Gcc &gcc, bool isCxx, std::vector<std::string> &macros) {
  const llvm::VersionTuple &version = gcc.version;
  if (version.empty())
    return;
  llvm::append_values(macros, text("__GNUC__={0}", version.getMajor()),
                      text("__GNUC_MINOR__={0}", version.getMinor().value_or(0)),
                      text("__GNUC_PATCHLEVEL__={0}", version.getSubminor().value_or(0)));
  if (isCxx)
    llvm::append_values(macros, text("__GNUG__={0}", version.getMajor()), "__GNUC_STDC_INLINE__=1");
  llvm::append_values(macros, "__SCHAR_WIDTH__=8", "__LONG_LONG_WIDTH__=64",
                      "__FLT_EVAL_METHOD__=0", "__FLT_EVAL_METHOD_TS_18661_3__=0");
  llvm::append_values(macros, "__clang__", "__clang_major__", "__clang_minor__",
                      "__clang_patchlevel__", "__clang_version__", "__llvm__");
}

static void addArchitectureMacros(Architecture highest, std::vector<std::string> &macros) {
  macros.push_back(text("__CUDA_ARCH__={0}", highest.number));
  if (highest.variant)
    macros.push_back(text("__CUDA_ARCH_FAMILY_SPECIFIC__={0}", highest.number));
  if (highest.variant == 'a')
    llvm::append_values(macros, text("__CUDA_ARCH_SPECIFIC__={0}", highest.number),
                        text("__CUDA_ARCH_FEAT_SM{0}_ALL=1", highest.number / 10));
}

static void addCompilerMacros(const Command &command, Arguments &arguments) {
  const bool isCuda = command.language == Language::Cuda;
  const unsigned major = command.toolkit.version / 1000;
  const unsigned minor = command.toolkit.version % 1000 / 10;
  std::set<Architecture> targets = command.architectures;
  targets.insert(command.lastArchitectures.begin(), command.lastArchitectures.end());
  if (targets.empty())
    targets.insert({major >= 13 && command.isByNvcc ? 750U : 520U});
  std::set<unsigned> architectures;
  for (const Architecture target : targets)
    architectures.insert(target.number);

  std::vector<std::string> &macros = arguments.nvccMacros;
  if (!llvm::StringRef(command.isByNvcc ? command.hostCompiler : command.compiler)
           .contains("clang"))
    addGccMacros(command.gcc, command.language != Language::C, macros);
  if (command.hasOpenMp)
    macros.emplace_back("_OPENMP=201511");
  if (command.isHip)
    llvm::append_values(macros, "__HIPCC__=1", "__HIP_PLATFORM_NVIDIA__=1", "__HIP_PLATFORM_AMD__",
                        "__HIP_PLATFORM_HCC__");
  if (isCuda)
    addArchitectureMacros(*targets.rbegin(), arguments.deviceMacros);
  if (isCuda && command.isByNvcc)
    llvm::append_values(macros, "__CUDACC__=1", "__CUDA__");
  if (isCuda && command.build.rdc == Rdc::On)
    macros.emplace_back(command.isByNvcc ? "__CUDACC_RDC__=1" : "__CLANG_RDC__=1");
  if (!command.isByNvcc || (command.build.isGuessed && !isCuda))
    return;
  llvm::append_range(macros, command.nvccMacros);
  if (command.build.isRunTime)
    macros.emplace_back("__CUDACC_RTC__=1");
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

static void addAliases(const Input &input, Arguments &arguments) {
  for (const auto *files : {&input.command.renamedHeaders, &input.replacedHeaders})
    for (const auto &[name, file] : *files)
      llvm::append_values(arguments.aliases, Arguments::Alias{'"' + name + '"', file},
                          Arguments::Alias{'<' + name + '>', file});
}

static std::string hipTwinsOf(const IncludeClosure &includeClosure) {
  std::set<std::string> names;
  llvm::DenseSet<NameHash> ownFunctions;
  for (const IncludeClosure::File &file : includeClosure.details) {
    names.insert(file.lexicalIndex->hipNames.begin(), file.lexicalIndex->hipNames.end());
    for (const FileNames::Definition &function : file.lexicalIndex->names.functions)
      ownFunctions.insert(function.name);
  }
  std::string twins;
  for (const std::string &name : names)
    if (const std::string twin = cudaTwinOf(name);
        !twin.empty() && !ownFunctions.contains(nameHash(name)))
      twins += text("#define {0} {1}\n", name, twin);
  return twins;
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
            "-Wno-everything", "-fbracket-depth=2048", "-fdeclspec"};
  if (command.language == Language::Cuda)
    llvm::append_values(
        shared, "--cuda-host-only", "-nocudainc", "-nocudalib",
        "--cuda-path=" + standInFolder.str(), "-Xclang", "-target-sdk-version=12.9",
        // Lets kernels launch kernels. The checks learn of relocatable code from the command.
        "-Xclang", "-fgpu-rdc", "-U__CLANG_RDC__");
  llvm::append_range(shared, command.dialect);
  const std::string &gcc = command.gcc.folder;
  if (!gcc.empty() && llvm::none_of(command.dialect, [](llvm::StringRef flag) {
        return flag.starts_with("--sysroot");
      }))
    llvm::append_values(shared, "--gcc-install-dir=" + gcc, "--sysroot=" + command.gcc.sysroot);
  addEach(shared, "-isystem", command.systemFolders);
  // As -isystem it would come before the C++ library, whose #include_next then finds nothing.
  for (const std::string &folder : command.toolkit.folders)
    addEach(shared, folder == "/usr/include" ? "-idirafter" : "-isystem", {folder});
  addEach(shared, "-idirafter", {standInFolder.str()});
  if (!gcc.empty())
    addEach(shared, "-idirafter", {gcc + "/include"});
  if (command.build.hasPerThreadStream)
    shared.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  // Some builds define __CUDACC__ for nvcc, which would anyway.
  for (const std::string &macro : command.macros)
    if (!command.build.isCuda || !macro.starts_with("-D__CUDACC__"))
      (configuresSystemHeaders(macro.substr(2)) ? shared : arguments.own).push_back(macro);
  addEach(arguments.own, "-iquote", command.quoteFolders);
  addEach(arguments.own, "-I", command.includeFolders);
  addEach(arguments.own, "-idirafter", command.lastFolders);
  if (input.includeClosure.hasTextureReferences && command.language == Language::Cuda)
    addEach(arguments.own, "-include", {joinPath(standInFolder, "cuconst-textures.h")});
  if (input.includeClosure.needsOldThrust && command.language != Language::C)
    addEach(arguments.own, "-include", {joinPath(standInFolder, "cuconst-thrust.h")});
  addEach(arguments.own, "-include", command.preIncludes);
  addCompilerMacros(command, arguments);
  addAliases(input, arguments);
  if (input.includeClosure.includesHip())
    arguments.hipTwins = hipTwinsOf(input.includeClosure);
  return arguments;
}

} // namespace cuconst
