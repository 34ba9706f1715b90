#include "tool/buildfiles/BuildScripts.h"

#include "tool/buildfiles/CMakeScript.h"
#include "tool/buildfiles/Relocation.h"
#include "tool/commands/Flags.h"
#include "tool/files/Files.h"
#include "tool/files/Json.h"
#include "tool/index/MacroFlags.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace cuconst {

using llvm::StringRef;

namespace {

enum class Dialect : uint8_t { None, CMake, Presets, Make, VisualStudio, XMake, Python, Other };

Dialect dialectOf(StringRef path) {
  const StringRef name = llvm::sys::path::filename(path);
  const StringRef extension = llvm::sys::path::extension(name);
  if (name == "CMakeLists.txt" || extension == ".cmake")
    return Dialect::CMake;
  if (name == "CMakePresets.json" || name == "CMakeUserPresets.json")
    return Dialect::Presets;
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

bool isOfFindCuda(const CMakeCommand &command) {
  return command.name.starts_with("cuda_add_") || command.name.starts_with("cuda_compile") ||
         command.name == "cuda_wrap_srcs";
}

/// The variable that a `set`, `list` or `string` changes; empty for other commands.
StringRef variableOf(const CMakeCommand &command) {
  const size_t position = command.name != "set";
  const bool assigns = llvm::is_contained({"set", "list", "string"}, command.name);
  return assigns && position < command.arguments.size() ? StringRef(command.arguments[position])
                                                        : "";
}

std::vector<Statement> readCMake(StringRef script, bool withFindCuda) {
  const std::vector<CMakeCommand> commands = parseCMake(script);
  // FindCUDA's commands ignore the properties of a target.
  const bool hasOneTarget =
      llvm::none_of(commands, isOfFindCuda) &&
      llvm::count_if(commands, [](const CMakeCommand &command) {
        return command.name == "add_executable" || command.name == "add_library";
      }) == 1;
  CMakeVariables variables;
  std::vector<Statement> statements;
  for (const CMakeCommand &command : commands) {
    const StringRef name = command.name;
    const StringRef variable = variableOf(command);
    const bool isForFindCuda =
        variable == "CUDA_NVCC_FLAGS" || variable == "CUDA_SEPARABLE_COMPILATION";
    const bool isForAll =
        isForFindCuda ||
        llvm::is_contained(
            {"CMAKE_CUDA_FLAGS", "CMAKE_CXX_FLAGS", "CMAKE_CUDA_SEPARABLE_COMPILATION"},
            variable) ||
        llvm::is_contained({"add_definitions", "add_compile_definitions", "add_compile_options"},
                           name);
    const bool isForTarget = name.starts_with("target_") || name.starts_with("set_");
    std::array<std::string, 2> texts{command.name, command.name};
    for (const ListItem &item : variables.expand(command)) {
      texts[0] += " " + item.text;
      texts[1] += item.isCertain ? " " + item.text : " $";
    }
    variables.apply(command);
    if (name == "message" || (isForFindCuda && !withFindCuda))
      continue;
    statements.push_back(statementOf(texts[1], isForAll || (isForTarget && hasOneTarget)));
    if (texts[0] != texts[1])
      statements.push_back(statementOf(texts[0], false));
  }
  return statements;
}

/// The user chooses a preset or none, so nothing in one is certain.
std::vector<Statement> readPresets(const std::string &path) {
  const llvm::json::Value root = llvm::expectedToOptional(readJson(path)).value_or(nullptr);
  const llvm::json::Array *presets =
      root.getAsObject() ? root.getAsObject()->getArray("configurePresets") : nullptr;
  std::vector<Statement> statements;
  for (const llvm::json::Value &preset : presets ? *presets : llvm::json::Array())
    if (const auto *variables =
            preset.getAsObject() ? preset.getAsObject()->getObject("cacheVariables") : nullptr)
      for (const auto &[name, given] : *variables) {
        const llvm::json::Value *value =
            given.getAsObject() ? given.getAsObject()->get("value") : &given;
        if (value)
          statements.push_back(
              statementOf(llvm::formatv("set {0} {1}", name.str(), *value).str(), false));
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
  unsigned depth = 0;
  for (const StringRef line : lines) {
    depth += nestingOfMakeLine(line, depth);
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
    if (command == "remove_definitions")
      facts.removedMacros.push_back(word.str());
    else if ((word.consume_front("-D") || (listsMacros && isListed)) && statement.isCertain &&
             isPlainMacro(word))
      facts.macros.push_back("-D" + word.str());
    else if (word.consume_front("-I") || (listsFolders && isListed))
      addFolder(word, home, facts);
  }
}

} // namespace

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

int nestingOfMakeLine(StringRef line, unsigned depth) {
  const StringRef first = line.ltrim().split(' ').first.split('(').first;
  return llvm::is_contained({"ifeq", "ifneq", "ifdef", "ifndef"}, first) -
         (depth && first == "endif");
}

static std::string textOf(const std::string &path) {
  return llvm::expectedToOptional(readText(path)).value_or("");
}

bool isMakefile(StringRef path) { return dialectOf(path) == Dialect::Make; }

bool usesFindCuda(const std::string &path) {
  return dialectOf(path) == Dialect::CMake && llvm::any_of(parseCMake(textOf(path)), isOfFindCuda);
}

bool addSpelledStems(const std::string &path, llvm::StringSet<> &stems) {
  std::string script = textOf(path);
  if (dialectOf(path) == Dialect::CMake)
    for (const CMakeCommand &command : parseCMake(std::exchange(script, "")))
      script += command.name + " " + llvm::join(command.arguments, " ") + " ";
  else if (dialectOf(path) == Dialect::Make)
    script = llvm::join(linesOf(script, "#"), " ");
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(script, words, " \t\r\n\"',;:=/\\[]<>");
  bool spellsAll =
      !hasAnyOf(script, {"GLOB", "glob", "aux_source_directory", "wildcard", "find ", "walk("});
  for (const StringRef word : words) {
    const StringRef stem = word.split('.').first;
    stems.insert(stem.substr(stem.rfind('(') + 1).rtrim(')'));
    // `kernel_${name}.cu` spells no stem. For `${name}.cu`, the variable's value does.
    const bool isComposed = stem.contains('$') &&
                            (stem.rfind('$') > 0 || (!stem.ends_with(")") && !stem.ends_with("}")));
    spellsAll &= !(stem.contains('*') && languageOf(word.rtrim(')')) != Language::Other) &&
                 !(isComposed && (word.ends_with(".o") || languageOf(word) != Language::Other));
  }
  return spellsAll;
}

bool isBuildScript(StringRef path) { return dialectOf(path) != Dialect::None; }

bool isScriptFragment(StringRef path) {
  return llvm::is_contained({".mk", ".cmake", ".props", ".inc", ".config", ".m4", ".bzl"},
                            llvm::sys::path::extension(path));
}

BuildFacts readBuildScript(const std::string &path, bool withFindCuda) {
  const std::string contents = textOf(path);
  const StringRef script = contents;
  const Dialect dialect = dialectOf(path);
  BuildFacts facts{script.contains_insensitive("nvcc") ||
                   (dialect != Dialect::Other && dialect != Dialect::Presets &&
                    script.contains_insensitive("cuda"))};
  facts.changesLanguage =
      facts.mentionsCuda && llvm::any_of(llvm::split(script, '\n'), changesLanguage);
  // xmake's default is the opposite of nvcc's.
  if (dialect == Dialect::XMake)
    facts.rdc = Rdc::Unknown;
  for (const Statement &statement : dialect == Dialect::CMake     ? readCMake(script, withFindCuda)
                                    : dialect == Dialect::Presets ? readPresets(path)
                                    : dialect == Dialect::Make    ? readMake(script)
                                    : dialect == Dialect::VisualStudio
                                        ? readVisualStudio(script)
                                        : readProgram(script, dialect))
    take(statement, folderOf(path), facts);
  return facts;
}

} // namespace cuconst
