// nvcc's options, as `nvcc --help` lists them.
#include "tool/commands/FlagReader.h"

#include "llvm/ADT/StringExtras.h"

namespace cuconst {
namespace {

using llvm::StringRef;

enum Takes : uint8_t { Nothing, One, List };

struct Option {
  llvm::StringLiteral name;
  llvm::StringLiteral shortName;
  Takes takes = Nothing;
  /// Null if the option does not change the meaning of the code.
  void (*apply)(FlagReader &, StringRef) = nullptr;
  /// The macro that it defines.
  llvm::StringLiteral macro = "";
};

void relocate(FlagReader &reader, StringRef value) {
  reader.command.build.rdc =
      value == "false" && !reader.command.optimisesAtLink ? Rdc::Off : Rdc::On;
}

void optimiseAtLink(FlagReader &reader, StringRef) {
  reader.command.optimisesAtLink = true;
  relocate(reader, "true");
}

constexpr Option Options[] = {
    {"define-macro", "D", List,
     [](auto &r, StringRef v) { r.command.macros.push_back("-D" + v.str()); }},
    {"undefine-macro", "U", List,
     [](auto &r, StringRef v) { r.command.macros.push_back("-U" + v.str()); }},
    {"include-path", "I", List,
     [](auto &r, StringRef v) { r.addFolder(r.command.includeFolders, v); }},
    {"system-include", "isystem", List,
     [](auto &r, StringRef v) { r.addFolder(r.command.systemFolders, v); }},
    {"pre-include", "include", List, [](auto &r, StringRef v) { r.addPreInclude(v); }},
    {"options-file", "optf", List, [](auto &r, StringRef v) { r.readFile(v, true); }},
    {"compiler-options", "Xcompiler", List,
     [](auto &r, StringRef v) { llvm::append_range(r.forwarded, splitCommand(v)); }},
    {"compiler-bindir", "ccbin", One, [](auto &r, StringRef v) { r.command.hostCompiler = v; }},
    {"output-file", "o", One, [](auto &r, StringRef v) { r.setOutput(v); }},
    {"x", "x", One, [](auto &r, StringRef v) { r.setLanguage(v); }},
    {"std", "std", One, [](auto &r, StringRef v) { r.command.standard = v; }},
    {"gpu-architecture", "arch", One, [](auto &r, StringRef v) { r.replaceArchitectures(v); }},
    {"gpu", "gpu", One, [](auto &r, StringRef v) { r.readGpuOptions(v); }},
    {"static-global-template-stub", "static-global-template-stub", One,
     [](auto &r, StringRef v) { r.command.hasStaticStubs = v == "true"; }},
    {"generate-code", "gencode", List,
     [](auto &r, StringRef v) { r.addArchitectures(v.starts_with("arch=") ? v : ""); }},
    {"relocatable-device-code", "rdc", One, relocate},
    {"device-c", "dc", Nothing, relocate},
    {"device-w", "dw", Nothing, [](auto &r, StringRef) { relocate(r, "false"); }},
    {"dlink-time-opt", "dlto", Nothing, optimiseAtLink},
    {"lto", "lto", Nothing, optimiseAtLink},
    {"default-stream", "default-stream", One,
     [](auto &r, StringRef v) { r.command.build.hasPerThreadStream = v == "per-thread"; }},
    {"ftemplate-depth", "ftemplate-depth", One,
     [](auto &r, StringRef v) { r.forwarded.push_back("-ftemplate-depth=" + v.str()); }},
    {"extended-lambda", "extended-lambda", Nothing, nullptr, "__CUDACC_EXTENDED_LAMBDA__"},
    {"expt-extended-lambda", "expt-extended-lambda", Nothing, nullptr,
     "__CUDACC_EXTENDED_LAMBDA__"},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", Nothing, nullptr,
     "__CUDACC_RELAXED_CONSTEXPR__"},
    {"device-debug", "G", Nothing, nullptr, "__CUDACC_DEBUG__"},
    {"extensible-whole-program", "ewp", Nothing, nullptr, "__CUDACC_EWP__"},

    // A value of one of these could be mistaken for a flag or is no flag of the host compiler's.
    {"linker-options", "Xlinker", One},
    {"archive-options", "Xarchive", One},
    {"ptxas-options", "Xptxas", One},
    {"nvlink-options", "Xnvlink", One},
    {"cudafe-options", "Xcudafe", One},
    {"fatbin-options", "Xfatbin", One},
    {"cicc-options", "Xcicc", One},
    {"run-args", "run-args", One},
    {"gpu-code", "code", One},
    {"library", "l", One},
    {"library-path", "L", One},
    {"optimize", "O", One},
    {"threads", "t", One},
    {"machine", "m", One},
    {"Werror", "Werror", One},
    {"maxrregcount", "maxrregcount", One},
    {"dependency-output", "MF", One},
    {"dependency-target-name", "MT", One},
    {"diag-suppress", "diag-suppress", One},
    {"compile", "c"},
    {"debug", "g"},
    {"generate-line-info", "lineinfo"},
    {"use_fast_math", "use_fast_math"},
    {"generate-dependencies-with-compile", "MD"},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler"},
};

/// Quotes and a backslash protect a comma.
std::vector<std::string> splitList(StringRef list) {
  std::vector<std::string> items(1);
  bool isQuoted = false;
  for (size_t at = 0; at < list.size(); ++at) {
    isQuoted ^= list[at] == '"';
    if (list[at] == ',' && !isQuoted)
      items.emplace_back();
    else
      items.back() += list[at += list.substr(at).starts_with("\\,")];
  }
  llvm::erase(items, "");
  return items;
}

} // namespace

void FlagReader::readNvccFlag(llvm::ArrayRef<std::string> &words) {
  const StringRef word = words.front();
  const StringRef name = word.split('=').first;
  const Option *option = llvm::find_if(Options, [&](const Option &each) {
    return name.starts_with("--") ? name.drop_front(2) == each.name
                                  : name.drop_front() == each.shortName;
  });
  std::optional<StringRef> value;
  if (name != word)
    value = word.split('=').second;
  if (option == std::end(Options) && word.size() > 2 && StringRef("DUIlLO").contains(word[1])) {
    option = llvm::find_if(Options,
                           [&](const Option &each) { return each.shortName == word.substr(1, 1); });
    value = word.drop_front(2);
  }
  if (option == std::end(Options))
    return readHostFlag(words);
  words.consume_front();
  if (option->takes != Nothing && !value) {
    if (words.empty())
      return fail(word.str() + " has no value");
    value = words.consume_front();
  }
  if (!option->macro.empty())
    command.nvccMacros.insert(option->macro.str() + "=1");
  if (option->apply && option->takes != List)
    option->apply(*this, value.value_or(""));
  if (!option->apply || option->takes != List)
    return;
  for (StringRef item : splitList(value.value_or(""))) {
    if (item.size() > 1 && item.starts_with("\"") && item.ends_with("\""))
      item = item.drop_front().drop_back();
    option->apply(*this, item);
  }
}

} // namespace cuconst
