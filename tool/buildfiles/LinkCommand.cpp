#include "tool/buildfiles/LinkCommand.h"

#include "tool/commands/Flags.h"
#include "tool/files/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace cuconst {
namespace {

using llvm::StringRef;
using llvm::sys::path::filename;

/// Replaces response files by their words, and `-Wl,a,b` and `-Xlinker a` by the linker's own.
llvm::Error flatten(llvm::ArrayRef<std::string> words, StringRef folder, unsigned &filesLeft,
                    std::vector<std::string> &flat) {
  while (!words.empty()) {
    StringRef word = words.consume_front();
    const bool namesFile = word == "--options-file" || word == "-optf";
    if (namesFile && !words.empty())
      word = words.consume_front();
    if (namesFile || word.consume_front("@")) {
      if (!filesLeft--)
        return failure("a command reads more than {0} options files", MaxOptionsFiles);
      llvm::Expected<std::string> contents = readText(realPath(word, folder));
      if (!contents)
        return contents.takeError();
      if (llvm::Error error = flatten(splitCommand(*contents), folder, filesLeft, flat))
        return error;
    } else if (const bool isNext = (word == "-Xlinker" || word == "-Xcompiler") && !words.empty();
               isNext || word.consume_front("-Wl,") || word.consume_front("-Xlinker=") ||
               word.consume_front("-Xcompiler=")) {
      if (isNext)
        word = words.consume_front();
      const std::vector<std::string> parts(llvm::split(word, ',').begin(),
                                           llvm::split(word, ',').end());
      if (llvm::Error error = flatten(parts, folder, filesLeft, flat))
        return error;
    } else {
      flat.push_back(word.str());
    }
  }
  return llvm::Error::success();
}

/// The global patterns, if the script makes every other name local.
std::optional<std::vector<std::string>> readVersionScript(const std::string &path) {
  const std::string script = llvm::expectedToOptional(readText(path)).value_or("");
  std::vector<std::string> patterns;
  bool isLocal = false;
  bool hidesTheRest = false;
  for (const StringRef line : llvm::split(script, '\n')) {
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(line.split('#').first, words, " \t\r;{}\"");
    for (StringRef word : words) {
      if (word.consume_front("local:"))
        isLocal = true;
      else if (word.consume_front("global:"))
        isLocal = false;
      hidesTheRest |= isLocal && word == "*";
      if (!isLocal && !word.empty())
        patterns.push_back(word.str());
    }
  }
  return hidesTheRest ? std::optional(patterns) : std::nullopt;
}

/// `ar qc libcore.a a.o b.o`
std::optional<LinkCommand> readArchiver(llvm::ArrayRef<std::string> words, StringRef folder) {
  if (words.size() < 3 || StringRef(words[1]).find_first_of("qr") == StringRef::npos)
    return std::nullopt;
  LinkCommand made{realPath(words[2], folder), {.kind = Binary::Archive}};
  for (const std::string &member : words.drop_front(3))
    made.operands.push_back({{realPath(member, folder)}});
  return made;
}

class LinkerLine {
public:
  LinkerLine(llvm::ArrayRef<std::string> line, StringRef folder) : words(line), folder(folder) {}

  std::optional<LinkCommand> read() {
    made.binary = {.kind = Binary::Executable,
                   .hasOwnRuntime = filename(words.front()).contains("nvcc")};
    for (words.consume_front(); !words.empty() && links;)
      readWord(words.consume_front());
    // `-L` applies to every `-l`, wherever it stands.
    for (const auto &[position, names] : libraries)
      for (const std::string &searched : folders)
        for (const std::string &name : names)
          made.operands[position].paths.push_back(joinPath(searched, name));
    if (isDeviceLink)
      made.binary.kind = Binary::DeviceLink;
    // A hand-written database may leave `-c` out.
    links &= made.binary.kind != Binary::Executable || !made.output.ends_with(".o");
    return links && !made.output.empty() ? std::optional(std::move(made)) : std::nullopt;
  }

private:
  /// Matches `NAME VALUE` and `NAME=VALUE`, and for a single letter also `NAMEVALUE`.
  std::optional<StringRef> valueOf(StringRef word, StringRef name) {
    if (word == name)
      return words.empty() ? StringRef() : StringRef(words.consume_front());
    const bool matches = word.consume_front(name) && (word.consume_front("=") || name.size() == 2);
    return matches ? std::optional(word) : std::nullopt;
  }

  void readWord(StringRef word) {
    Binary &binary = made.binary;
    if (word.starts_with("--"))
      word = word.drop_front();
    if (llvm::is_contained(
            {"-c", "-dc", "-dw", "-M", "-MM", "-ptx", "-cubin", "-fatbin", "-compile", "-device-c"},
            word))
      links = false;
    else if (word == "-dlink" || word == "-device-link")
      isDeviceLink = true;
    else if (word == "-shared" || word == "-lib" || word == "-r")
      binary.kind = word == "-shared" ? Binary::SharedLibrary
                    : word == "-lib"  ? Binary::Archive
                                      : Binary::Object;
    else if (word == "-whole-archive" || word == "-no-whole-archive")
      isWhole = word == "-whole-archive";
    else if (word == "-rdynamic" || word == "-export-dynamic")
      binary.exportsToModules = true;
    else if (word.starts_with("-Bsymbolic"))
      binary.bindsLocally = true;
    else if (valueOf(word, "-exclude-libs"))
      binary.hidesArchives = true;
    else if (const auto script = valueOf(word, "-version-script"))
      binary.exports = readVersionScript(realPath(*script, folder));
    else if (const auto runtime = valueOf(word, "-cudart"))
      binary.hasOwnRuntime = *runtime == "static";
    else if (valueOf(word, "-soname"))
      made.hasSoname = true;
    else if (valueOf(word, "-rpath") || valueOf(word, "-rpath-link"))
      return;
    else
      readFile(word);
  }

  void readFile(StringRef word) {
    if (word == "-o" || word == "-output-file")
      made.output = realPath(*valueOf(word, word), folder);
    else if (const auto searched = valueOf(word, "-L"))
      folders.push_back(realPath(*searched, folder));
    else if (const auto library = valueOf(word, "-l"))
      addLibrary(*library);
    else if (!word.starts_with("-"))
      addOperand({realPath(word, folder)}, filename(word));
  }

  void addLibrary(StringRef name) {
    const std::string stem = "lib" + name.str();
    libraries[made.operands.size()] =
        name.consume_front(":") ? std::vector{name.str()} : std::vector{stem + ".so", stem + ".a"};
    addOperand({}, stem + ".");
  }

  void addOperand(std::vector<std::string> paths, StringRef name) {
    made.operands.push_back({std::move(paths), isWhole});
    // The first runtime on the line answers every reference.
    if (!hasRuntime && (name.starts_with("libcudart.") || name.starts_with("libcudart_static."))) {
      hasRuntime = true;
      made.binary.hasOwnRuntime = name.starts_with("libcudart_static.");
    }
  }

  llvm::ArrayRef<std::string> words;
  StringRef folder;
  LinkCommand made;
  std::vector<std::string> folders;
  /// By the operand's position: the file names that an `-l` stands for.
  std::map<size_t, std::vector<std::string>> libraries;
  bool links = true;
  bool isWhole = false;
  bool isDeviceLink = false;
  bool hasRuntime = false;
};

/// "ar" for x86_64-linux-gnu-gcc-ar-14.
StringRef toolName(StringRef path) {
  const StringRef name = filename(path).rtrim("0123456789.").rtrim('-');
  return name.substr(name.rfind('-') + 1);
}

bool isLinker(StringRef path) {
  const StringRef name = toolName(path);
  return name.ends_with("cc") || name.ends_with("++") || name.ends_with("cxx") ||
         name.starts_with("ld") || name.contains("fort") || name.starts_with("mpif") ||
         llvm::is_contained(
             {"clang", "flang", "icpc", "icpx", "icx", "ifx", "nvc", "f95", "CC", "nvcc_wrapper"},
             name);
}

} // namespace

llvm::Expected<std::vector<LinkCommand>> readLinkCommands(llvm::ArrayRef<std::string> words,
                                                          std::string folder) {
  std::vector<LinkCommand> commands;
  while (!words.empty()) {
    llvm::ArrayRef<std::string> step =
        words.take_until([](StringRef word) { return word == "&&" || word == ";"; });
    words = words.drop_front(std::min(step.size() + 1, words.size()));
    if (step.size() == 2 && step[0] == "cd")
      folder = realPath(step[1], folder);
    // A launcher may stand before the tool, and may name compilers as Kokkos's does.
    const llvm::ArrayRef<std::string> head =
        step.take_until([](StringRef word) { return word.starts_with("-"); });
    const auto *archiver =
        llvm::find_if(head, [](StringRef word) { return toolName(word) == "ar"; });
    const auto *tool = archiver != head.end() ? archiver : llvm::find_if(head, isLinker);
    if (tool == head.end())
      continue;
    step = step.drop_front(tool - head.begin());
    std::vector<std::string> flat;
    unsigned filesLeft = MaxOptionsFiles;
    if (llvm::Error error = flatten(step, folder, filesLeft, flat))
      return error;
    if (std::optional<LinkCommand> made =
            tool == archiver ? readArchiver(flat, folder) : LinkerLine(flat, folder).read()) {
      made->binary.name = filename(made->output);
      commands.push_back(std::move(*made));
    }
  }
  return commands;
}

} // namespace cuconst
