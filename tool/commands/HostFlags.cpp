// The options of Clang and GCC.
#include "tool/commands/FlagReader.h"
#include "tool/files/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace cuconst {
namespace {

using llvm::StringRef;

/// Its value is joined to it, or is the next word.
struct Option {
  llvm::StringLiteral name;
  void (*apply)(FlagReader &, StringRef) = nullptr;
};

constexpr Option Options[] = {
    {"-D", [](auto &r, StringRef v) { r.command.macros.push_back("-D" + v.str()); }},
    {"-U", [](auto &r, StringRef v) { r.command.macros.push_back("-U" + v.str()); }},
    {"-I", [](auto &r, StringRef v) { r.addFolder(r.command.includeFolders, v); }},
    {"-isystem", [](auto &r, StringRef v) { r.addFolder(r.command.systemFolders, v); }},
    {"-iquote", [](auto &r, StringRef v) { r.addFolder(r.command.quoteFolders, v); }},
    {"-idirafter", [](auto &r, StringRef v) { r.addFolder(r.command.lastFolders, v); }},
    {"-include-pch"},
    {"-include", [](auto &r, StringRef v) { r.addPreInclude(v); }},
    {"-imacros", [](auto &r, StringRef v) { r.addPreInclude(v); }},
    {"-std", [](auto &r, StringRef v) { r.command.standard = v; }},
    {"--std", [](auto &r, StringRef v) { r.command.standard = v; }},
    {"-x", [](auto &r, StringRef v) { r.setLanguage(v); }},
    {"-o", [](auto &r, StringRef v) { r.setOutput(v); }},
    {"--sysroot",
     [](auto &r, StringRef v) {
       r.command.dialect.push_back("--sysroot=" + realPath(v, r.folder));
     }},
    {"--cuda-path", [](auto &r, StringRef v) { r.command.cudaPath = realPath(v, r.folder); }},
    {"--cuda-gpu-arch", [](auto &r, StringRef v) { r.addArchitectures(v); }},
    {"--offload-arch", [](auto &r, StringRef v) { r.addArchitectures(v); }},
    {"-fgpu-default-stream",
     [](auto &r, StringRef v) { r.command.build.hasPerThreadStream = v == "per-thread"; }},
    {"-fvisibility-"},
    {"-fvisibility", [](auto &r, StringRef v) { r.command.build.hidesByDefault = v == "hidden"; }},
    {"-MF"},
    {"-MT"},
    {"-MQ"},
};

bool changesDialect(StringRef flag) {
  const auto isAmong = [](StringRef name, StringRef names) {
    return llvm::is_contained(llvm::split(names, ' '), name);
  };
#ifdef __x86_64__
  if (flag.consume_front("-m"))
    return isAmong(flag, "sse sse2 sse3 ssse3 sse4.1 sse4.2 avx avx2 avx512f avx512bw avx512vl "
                         "avx512dq fma f16c aes bmi bmi2 popcnt");
#endif
  if (!flag.consume_front("-f"))
    return flag == "-pthread";
  if (const auto [name, number] = flag.split('='); !number.empty())
    return number.size() <= 8 && llvm::all_of(number, llvm::isDigit) &&
           isAmong(name, "template-depth constexpr-depth constexpr-steps pack-struct");
  flag.consume_front("no-");
  return isAmong(flag, "signed-char unsigned-char short-enums short-wchar ms-extensions exceptions "
                       "rtti char8_t operator-names");
}

} // namespace

void FlagReader::readHostFlag(llvm::ArrayRef<std::string> &words) {
  const StringRef word = words.consume_front();
  // CMake gives Clang a precompiled header as `-Xclang -include -Xclang cmake_pch.hxx`.
  if (word == "-Xclang" && words.size() >= 3 && words[0] == "-include" && words[1] == "-Xclang") {
    addPreInclude(words[2]);
    words = words.drop_front(3);
    return;
  }
  if (word.starts_with("-Wp,-D") || word.starts_with("-Wp,-U")) {
    for (const StringRef part : llvm::split(word, ','))
      if (part.starts_with("-D") || part.starts_with("-U"))
        command.macros.push_back(part.str());
    return;
  }
  if (llvm::is_contained({"-fgpu-rdc", "-fcuda-rdc", "-fno-gpu-rdc", "-fno-cuda-rdc"}, word)) {
    command.build.rdc = word.starts_with("-fno-") ? Rdc::Off : Rdc::On;
    return;
  }
  if (word == "-fopenmp" || word.starts_with("-fopenmp=")) {
    command.hasOpenMp = true;
    return;
  }
  if (changesDialect(word))
    return command.dialect.push_back(word.str());
  for (const Option &option : Options) {
    StringRef value = word;
    if (!value.consume_front(option.name) || word.starts_with("-stdlib") ||
        word.starts_with("--cuda-path-"))
      continue;
    if (value.empty() && words.empty())
      return fail(word.str() + " has no value");
    if (value.empty())
      value = words.consume_front();
    else
      value.consume_front("=");
    if (option.apply)
      option.apply(*this, value);
    return;
  }
  if (word == "-c")
    return;
  command.dropped.push_back(word.str());
  if ((word.starts_with("-X") || word == "-mllvm") && !word.contains('=') && !words.empty())
    command.dropped.back() += " " + words.consume_front();
}

} // namespace cuconst
