#include "tool/commands/FlagReader.h"
#include "tool/files/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

namespace cuconst {

std::vector<std::string> splitCommand(llvm::StringRef line) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(line, saver, words);
  return {words.begin(), words.end()};
}

Language languageOf(llvm::StringRef path) {
  return llvm::StringSwitch<Language>(llvm::sys::path::extension(path))
      .Cases({".cu", ".hip"}, Language::Cuda)
      .Case(".c", Language::C)
      .Cases({".cpp", ".cc", ".cxx", ".c++", ".C"}, Language::Cxx)
      .Default(Language::Other);
}

bool isHeader(llvm::StringRef path) {
  return llvm::is_contained({".h", ".hh", ".hpp", ".hxx", ".cuh", ".inl", ".inc", ".tcc"},
                            llvm::sys::path::extension(path));
}

/// True for a flag that only nvcc takes, such as `-extended-lambda` or `-arch=sm_90`.
static bool isNvccFlag(llvm::StringRef word) {
  return llvm::is_contained({"-gencode", "-extended-lambda", "-expt-extended-lambda"}, word) ||
         word.starts_with("-arch=sm_");
}

llvm::ArrayRef<std::string> takeCompiler(llvm::ArrayRef<std::string> words, Command &command) {
  const auto nameOf = [](llvm::StringRef word) { return llvm::sys::path::filename(word); };
  const auto isCompiler = [&](llvm::StringRef word) {
    return !word.starts_with("-") && !word.contains('=') &&
           llvm::any_of(std::array{"nvcc", "hipcc", "clang", "++", "gcc"},
                        [&](const char *part) { return nameOf(word).contains(part); });
  };
  const auto isLauncher = [&](llvm::StringRef word) {
    return word.contains('=') ||
           llvm::is_contained({"ccache", "sccache", "distcc", "icecc", "buildcache", "env", "cmake",
                               "time", "nice", "cd", "kokkos_launch_compiler"},
                              nameOf(word));
  };
  if (words.empty())
    return words;
  const auto *found = isLauncher(words.front()) ? llvm::find_if(words, isCompiler) : words.begin();
  if (found == words.end())
    found = words.begin() + (words.size() > 1);
  command.compiler = *found;
  words = words.drop_front(found + 1 - words.begin());
  // A wrapper script gives itself away by its flags, or by compiling CUDA without being Clang.
  const bool isClang =
      nameOf(command.compiler).contains("clang") ||
      llvm::any_of(words, [](llvm::StringRef word) { return word.starts_with("--cuda-"); });
  // Kokkos records the host compiler with nvcc's flags; a launcher then runs nvcc_wrapper instead.
  const bool isReplacedByLauncher = nameOf(command.compiler).contains("++") &&
                                    !nameOf(command.compiler).contains("nvc") &&
                                    llvm::any_of(words, isNvccFlag);
  command.isByNvcc =
      nameOf(command.compiler).contains("nvcc") || isReplacedByLauncher ||
      (!isClang && (command.language == Language::Cuda || llvm::is_contained(words, "-gencode")));
  command.build.isByClang = !command.isByNvcc;
  command.isHip =
      nameOf(command.compiler).starts_with("hipcc") || command.build.file.name.ends_with(".hip");
  // These wrappers give nvcc every C++ source as CUDA.
  const bool isKokkos = (isReplacedByLauncher || nameOf(command.compiler) == "nvcc_wrapper") &&
                        !llvm::is_contained(words, "--host-only");
  if ((isKokkos || command.isHip) && command.language == Language::Cxx)
    command.language = Language::Cuda;
  if (command.isHip) {
    command.isByNvcc = true;
    command.build.isByClang = false;
  }
  const bool isHpcSdk = llvm::is_contained({"nvc++", "pgc++"}, nameOf(command.compiler));
  if (isHpcSdk && (command.language == Language::Cuda || llvm::is_contained(words, "-cuda"))) {
    command.language = Language::Cuda;
    command.isByNvcc = true;
    command.build = {.file = command.build.file, .rdc = Rdc::On};
  }
  if (command.language == Language::C && nameOf(command.compiler).contains("++"))
    command.language = Language::Cxx;
  return words;
}

llvm::Error addFlags(llvm::ArrayRef<std::string> words, llvm::StringRef folder, bool areForNvcc,
                     Command &command) {
  // nvcc puts the host compiler's flags before its own.
  Command own = command;
  own.macros = own.includeFolders = {};
  FlagReader reader(folder, own);
  reader.read(words, areForNvcc);
  const std::vector<std::string> macros = std::exchange(own.macros, command.macros);
  const std::vector<std::string> folders =
      std::exchange(own.includeFolders, command.includeFolders);
  reader.read(std::exchange(reader.forwarded, {}), false);
  llvm::append_range(own.macros, macros);
  llvm::append_range(own.includeFolders, folders);
  command = std::move(own);
  return reader.problem.empty() ? llvm::Error::success() : llvm::createStringError(reader.problem);
}

void FlagReader::fail(std::string message) {
  if (problem.empty())
    problem = std::move(message);
}

/// `/DNAME=1` as `-DNAME=1`. The path of a source, such as /Data/a.cu, is no macro.
static std::optional<std::string> fromVisualStudio(llvm::StringRef word) {
  const llvm::StringRef name = word.substr(2).split('=').first;
  const bool isName =
      !name.empty() && llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; });
  if (isName && (word.starts_with("/D") || word.starts_with("/U")))
    return "-" + word.drop_front().str();
  return std::nullopt;
}

void FlagReader::read(llvm::ArrayRef<std::string> words, bool areForNvcc) {
  while (!words.empty() && problem.empty())
    if (words.front().starts_with('@'))
      readFile(words.consume_front().substr(1), areForNvcc);
    else if (const std::optional<std::string> flag = fromVisualStudio(words.front())) {
      words.consume_front();
      read({*flag}, false);
    } else if (!words.front().starts_with('-'))
      words.consume_front();
    else if (areForNvcc)
      readNvccFlag(words);
    else
      readHostFlag(words);
}

void FlagReader::readFile(llvm::StringRef name, bool isForNvcc) {
  const std::string path = realPath(name, folder);
  if (llvm::is_contained(openFiles, path))
    return fail("the options file " + relativePath(path) + " includes itself");
  if (++filesRead > MaxOptionsFiles)
    return fail("the command reads more than " + std::to_string(MaxOptionsFiles) +
                " options files");
  // CMake writes a module map only while it builds.
  if (name.ends_with(".modmap"))
    return;
  llvm::Expected<std::string> contents = readText(path);
  if (!contents)
    return fail("options file: " + llvm::toString(contents.takeError()));
  openFiles.push_back(path);
  read(splitCommand(*contents), isForNvcc);
  openFiles.pop_back();
}

void FlagReader::addFolder(std::vector<std::string> &folders, llvm::StringRef name) const {
  if (!name.empty())
    folders.push_back(realPath(name, folder));
}

void FlagReader::addPreInclude(llvm::StringRef name) {
  const std::string path = realPath(name, folder);
  command.preIncludes.push_back(llvm::sys::fs::exists(path) ? path : name.str());
}

static std::set<Architecture> architecturesIn(llvm::StringRef names) {
  // CUDA 13's sets. We cannot ask the GPU what `native` is, and take nvcc's default as it does
  // without one.
  if (names == "all")
    names = "sm_75,sm_80,sm_86,sm_87,sm_88,sm_89,sm_90,sm_100,sm_103,sm_110,sm_120,sm_121";
  else if (names == "all-major")
    names = "sm_75,sm_80,sm_90,sm_100,sm_110,sm_120";
  std::set<Architecture> found;
  for (const llvm::StringRef name : llvm::split(names, ',')) {
    llvm::StringRef digits = name.split('_').second;
    if (unsigned number = 0; !digits.consumeInteger(10, number) && number < 1000)
      found.insert({number * 10, digits.empty() ? '\0' : digits.front()});
  }
  return found;
}

void FlagReader::addArchitectures(llvm::StringRef names) {
  command.architectures.merge(architecturesIn(names));
}

void FlagReader::replaceArchitectures(llvm::StringRef names) {
  command.lastArchitectures = architecturesIn(names);
}

/// nvc++'s -gpu=cc80,nordc.
void FlagReader::readGpuOptions(llvm::StringRef list) {
  for (llvm::StringRef option : llvm::split(list, ','))
    if (option == "rdc" || option == "nordc")
      command.build.rdc = option == "rdc" ? Rdc::On : Rdc::Off;
    else if (option.consume_front("cc") || option.consume_front("sm_"))
      addArchitectures("sm_" + option.str());
}

std::string targetFolderOf(llvm::StringRef object) {
  const size_t inCMake = object.find(".dir/", object.rfind("/CMakeFiles/"));
  return object.take_front(inCMake == llvm::StringRef::npos ? 0 : inCMake + 4).str();
}

void FlagReader::setOutput(llvm::StringRef name) {
  command.output = realPath(name, folder);
  command.target = targetFolderOf(command.output);
}

void FlagReader::setLanguage(llvm::StringRef name) {
  command.isHip |= name == "hip";
  command.language = llvm::StringSwitch<Language>(name)
                         .Cases({"cu", "cuda", "hip"}, Language::Cuda)
                         .Case("c++", Language::Cxx)
                         .Case("c", Language::C)
                         .Case("none", command.language)
                         .Default(Language::Other);
}

} // namespace cuconst
