#include "tool/project/BuildScripts.h"

#include "tool/files/Files.h"
#include "tool/index/MacroFlags.h"
#include "tool/project/Relocation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace cuconst {

using llvm::StringRef;

namespace {

enum class Dialect : uint8_t { None, CMake, Make, VisualStudio, XMake, Python, Other };

Dialect dialectOf(StringRef path) {
  const StringRef name = llvm::sys::path::filename(path);
  const StringRef extension = llvm::sys::path::extension(name);
  if (name == "CMakeLists.txt" || extension == ".cmake")
    return Dialect::CMake;
  if (name.starts_with_insensitive("makefile") || name == "GNUmakefile" || extension == ".mk")
    return Dialect::Make;
  if (extension == ".vcxproj" || extension == ".props")
    return Dialect::VisualStudio;
  if (name == "xmake.lua" || name == "setup.py")
    return name == "setup.py" ? Dialect::Python : Dialect::XMake;
  const bool isOther =
      name == "meson.build" || name.starts_with("configure") || name.starts_with("BUILD") ||
      name.starts_with("SCons") ||
      llvm::is_contained({".inc", ".config", ".m4", ".sh", ".bat", ".bzl", ".pro", ".ninja"},
                         extension);
  return isOther ? Dialect::Other : Dialect::None;
}

struct Statement {
  std::vector<std::string> words;
  /// It holds always, and for all the file's targets.
  bool isCertain = false;
};

Statement statementOf(StringRef text, bool isCertain) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(text, words, " \t\r\n\"'(),;[]");
  return {{words.begin(), words.end()}, isCertain};
}

/// Without comments, and with continued lines joined.
std::vector<std::string> linesOf(StringRef script, StringRef comment) {
  std::vector<std::string> lines(1);
  for (StringRef line : llvm::split(script, '\n')) {
    line = line.split(comment).first.rtrim();
    const bool goesOn = line.consume_back("\\");
    lines.back() += line.str() + " ";
    if (!goesOn)
      lines.emplace_back();
  }
  return lines;
}

std::vector<Statement> readCMake(StringRef script) {
  const std::string text = llvm::join(linesOf(script, "#"), "\n");
  const std::string lower = StringRef(text).lower();
  // FindCUDA's commands ignore the properties of a target.
  const bool hasOneTarget =
      StringRef(lower).count("add_executable") + StringRef(lower).count("add_library") == 1 &&
      !StringRef(lower).contains("cuda_add_");
  std::vector<Statement> statements;
  int depth = 0;
  for (const StringRef command : llvm::split(text, ')')) {
    const std::string name = command.split('(').first.trim().lower();
    depth += llvm::is_contained({"if", "foreach", "function", "macro", "while"}, name) -
             (depth && name.starts_with("end"));
    const bool isForTarget = StringRef(name).contains("target") || name.starts_with("set_") ||
                             name.starts_with("cuda_add_");
    const bool isForCompiler = !llvm::is_contained({"message", "option"}, name) &&
                               !command.contains("_DEBUG") && !command.contains("_RELEASE");
    statements.push_back(
        statementOf(command, !depth && isForCompiler && (hasOneTarget || !isForTarget)));
  }
  return statements;
}

std::vector<Statement> readMake(StringRef script) {
  const std::vector<std::string> lines = linesOf(script, "#");
  const auto runsNvcc = [](StringRef line) {
    return line.starts_with("\t") && line.contains_insensitive("nvcc");
  };
  const bool hasOneRecipe = llvm::count_if(lines, runsNvcc) == 1;
  std::vector<Statement> statements;
  int depth = 0;
  for (const StringRef line : lines) {
    const StringRef first = line.ltrim().split(' ').first.split('(').first;
    depth += llvm::is_contained({"ifeq", "ifneq", "ifdef", "ifndef"}, first) -
             (depth && first == "endif");
    const std::string variable = line.split('=').first.trim(" \t:+?").upper();
    const bool setsFlags =
        llvm::is_contained({"NVCC", "NVCCFLAGS", "NVCC_FLAGS", "NVFLAGS", "CUFLAGS", "CUDAFLAGS",
                            "CUDA_FLAGS", "CPPFLAGS", "FLAGS", "DEFINES", "DEFS"},
                           variable);
    statements.push_back(statementOf(line, !depth && (runsNvcc(line) ? hasOneRecipe : setsFlags)));
  }
  return statements;
}

/// A setting is certain if every configuration that has the element agrees on it.
std::vector<Statement> readVisualStudio(StringRef script) {
  std::vector<Statement> statements;
  for (const auto &[element, prefix] :
       {std::pair<StringRef, StringRef>{"GenerateRelocatableDeviceCode", "-rdc="},
        {"Defines", "-D"},
        {"PreprocessorDefinitions", "-D"},
        {"AdditionalIncludeDirectories", "-I"},
        {"Include", "-I"}}) {
    const std::string tag = "<" + element.str();
    std::map<StringRef, size_t> counts;
    for (const StringRef rest : llvm::drop_begin(llvm::split(script, tag)))
      for (const StringRef value : llvm::split(rest.split('>').second.split('<').first, ';'))
        ++counts[value.trim()];
    const size_t configurations =
        std::max(script.count(tag), script.count("<ProjectConfiguration "));
    for (const auto &[value, count] : counts)
      statements.push_back({{(prefix + value).str()}, count >= configurations});
  }
  return statements;
}

/// In these the branches are the language's own, so a file that has any states nothing for certain.
std::vector<Statement> readProgram(StringRef script, Dialect dialect) {
  const std::vector<std::string> lines = linesOf(script, dialect == Dialect::XMake ? "--" : "#");
  const bool branches = llvm::any_of(lines, [](StringRef line) {
    return line.ltrim().starts_with("if ") && !line.contains("__main__");
  });
  const size_t targets = script.count(dialect == Dialect::XMake ? "target(" : "Extension(");
  std::vector<Statement> statements;
  for (const StringRef line : lines)
    statements.push_back(statementOf(line, dialect != Dialect::Other && !branches && targets <= 1));
  return statements;
}

/// LLVM's regular expressions are slow, so they see only the text that could match.
bool hasAnyOf(StringRef text, llvm::ArrayRef<StringRef> hints) {
  return llvm::any_of(hints, [&](StringRef hint) { return text.contains(hint); });
}

bool asksForRdc(const Statement &statement) {
  static const llvm::Regex asks("((^|[^a-z])rdc|relocatable.device.code)([= ]+[^f= ]|[^a-z= "
                                "]|$)|separable_compilation( (on|true|1|yes|[$])|$)|"
                                "(^|[ =])-(dc|dlto|dlink|-device-c|-device-link)( |$)");
  const std::string text = StringRef(llvm::join(statement.words, " ")).lower();
  return hasAnyOf(text, {"rdc", "relocatable", "separable", "-dc", "-dl", "-device-"}) &&
         asks.match(text);
}

/// Whether the line has a source compiled as CUDA whose name does not say so.
bool changesLanguage(StringRef line) {
  static const llvm::Regex asCuda(
      "-x[ =]*\"?(cu|hip)|LANGUAGE +(CUDA|HIP)|SOURCE_PROPERTY_FORMAT|"
      "<CudaCompile Include=\"[^\"]*[.]c(c|pp|xx)?\"|nvcc_wrapper|hipcc");
  return hasAnyOf(line, {"-x", "LANGUAGE", "_FORMAT", "<CudaCompile I", "_wrapper", "hipcc"}) &&
         asCuda.match(line);
}

bool makesLibrary(const Statement &statement) {
  const std::string command = StringRef(statement.words.front()).lower();
  const auto has = [&](StringRef word) { return llvm::is_contained(statement.words, word); };
  if (StringRef(command).ends_with("add_library"))
    return !has("INTERFACE") && !has("IMPORTED") && !has("ALIAS") && !has("OBJECT");
  return command == "lib_ltlibraries" || has("-shared") || has("--shared");
}

bool isPlainMacro(StringRef macro) {
  const StringRef name = macro.split('=').first;
  const auto isInName = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  return !name.empty() && !llvm::isDigit(name.front()) && llvm::all_of(name, isInName) &&
         !isPlatformMacro(name) && !macro.ends_with("=") &&
         llvm::all_of(macro.split('=').second,
                      [&](char c) { return isInName(c) || c == '.' || c == '-'; });
}

void addFolder(StringRef name, const std::string &home, BuildFacts &facts) {
  std::string path = withSlashes(name);
  if (name.starts_with("$"))
    path = "./" + path.substr(std::min(path.find_first_of(")}") + 1, path.size()));
  facts.includeFolders.push_back(realPath(path, home));
}

void take(const Statement &statement, const std::string &home, BuildFacts &facts) {
  if (statement.words.empty())
    return;
  if (asksForRdc(statement) && facts.rdc != Rdc::On)
    facts.rdc = statement.isCertain ? Rdc::On : Rdc::Unknown;
  facts.makesLibrary |= makesLibrary(statement);
  const std::string command = StringRef(statement.words.front()).lower();
  const bool listsMacros = command.ends_with("compile_definitions") || command == "add_defines";
  const bool listsFolders = command.ends_with("include_directories") ||
                            command == "add_includedirs" || command == "include_dirs=";
  const size_t firstListed = command.starts_with("target_") ? 2 : 1;
  for (const auto &[position, spelled] : llvm::enumerate(statement.words)) {
    StringRef word = StringRef(spelled).substr(
        StringRef(spelled).contains("=-") && !spelled.starts_with("-") ? spelled.find("=-") + 1
                                                                       : 0);
    const bool isListed = position >= firstListed &&
                          !llvm::is_contained({"PUBLIC", "PRIVATE", "INTERFACE", "SYSTEM"}, word);
    if ((word.consume_front("-D") || (listsMacros && isListed)) && statement.isCertain &&
        isPlainMacro(word))
      facts.macros.push_back("-D" + word.str());
    else if (word.consume_front("-I") || (listsFolders && isListed))
      addFolder(word, home, facts);
  }
}

} // namespace

bool isBuildScript(StringRef path) { return dialectOf(path) != Dialect::None; }

bool isScriptFragment(StringRef path) {
  return llvm::is_contained({".mk", ".cmake", ".props", ".inc", ".config", ".m4", ".bzl"},
                            llvm::sys::path::extension(path));
}

BuildFacts readBuildScript(const std::string &path) {
  const std::string contents = llvm::expectedToOptional(readText(path)).value_or("");
  const StringRef script = contents;
  const Dialect dialect = dialectOf(path);
  BuildFacts facts{script.contains_insensitive("nvcc") ||
                   (dialect != Dialect::Other && script.contains_insensitive("cuda"))};
  facts.changesLanguage =
      facts.mentionsCuda && llvm::any_of(llvm::split(script, '\n'), changesLanguage);
  // xmake's default is the opposite of nvcc's.
  if (dialect == Dialect::XMake)
    facts.rdc = Rdc::Unknown;
  for (const Statement &statement : dialect == Dialect::CMake  ? readCMake(script)
                                    : dialect == Dialect::Make ? readMake(script)
                                    : dialect == Dialect::VisualStudio
                                        ? readVisualStudio(script)
                                        : readProgram(script, dialect))
    take(statement, folderOf(path), facts);
  return facts;
}

} // namespace cuconst
