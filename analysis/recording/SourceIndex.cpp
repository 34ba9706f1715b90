#include "analysis/recording/SourceIndex.h"

#include "analysis/ir/ListAt.h"
#include "analysis/link/Relevance.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Regex.h"

namespace cuconst {

using llvm::StringRef;

/// Debug information may give any line of a statement that spans several.
static constexpr unsigned MaxLinesInStatement = 8;

static std::string without(const llvm::Regex &pattern, std::string text, StringRef kept = "") {
  while (pattern.match(text))
    text = pattern.sub(kept, text);
  return text;
}

std::string readableName(StringRef mangled) {
  // nvcc puts what has internal linkage into a namespace of its own, or behind a prefix.
  static const llvm::Regex internal(
      "(_INTERNAL_|_GLOBAL__N_)[A-Za-z0-9_]*::|\\(anonymous namespace\\)::");
  if (mangled.starts_with("__nv_static_") && mangled.contains("_Z"))
    mangled = mangled.substr(mangled.rfind("__Z") + 1);
  const std::string name = mangled.str();
  llvm::ItaniumPartialDemangler demangler;
  if (!mangled.starts_with("_Z") || demangler.partialDemangle(name.c_str()) ||
      !demangler.isFunction())
    return without(internal, llvm::demangle(name));
  const std::unique_ptr<char, decltype(&std::free)> plain(
      demangler.getFunctionName(nullptr, nullptr), std::free);
  return without(internal, plain.get());
}

/// Clang and the demangler differ in spaces and in the suffixes of numbers.
static std::string normalised(StringRef name) {
  static const llvm::Regex spaces(" +");
  static const llvm::Regex suffix("([<,-][0-9]+)[uUlL]+");
  return without(suffix, without(spaces, name.str()), "\\1");
}

static const Module &moduleOf(const Symbol *symbol) { return symbol->unit->code; }
static const Module &moduleOf(FunctionRef functionRef) { return *functionRef.module; }

SourceIndex::SourceIndex(const Program &program, const Recording &recording)
    : program(program), recording(recording) {
  for (const FunctionRef functionRef : program.graph.functionRefs())
    for (const Node &node : functionRef->nodes) {
      if ((node.op != Op::Call && node.op != Op::Launch) || !node.place ||
          !functionRef->runsOnHost())
        continue;
      const Site site{functionRef.module, node.place};
      const Location where = site.location();
      if (!recording.files.contains(where.file))
        continue;
      const Api *api = apiOf(functionRef.module->functions[functionRef->calleeOf(node)]);
      auto &here = calls[{where.file, where.line}];
      here.emplace(node.op == Op::Launch || (api && api->usesGpu()) ? here.begin() : here.end(),
                   site, node.op == Op::Launch);
    }
}

template <class Thing>
void SourceIndex::keepNearest(std::vector<Thing> &things, uint64_t stack) const {
  for (const Line &line : listAt(recording.stacks, stack)) {
    const auto isElsewhere = [&](const Thing &thing) {
      return program.unitOf(moduleOf(thing)).build.file != line.file;
    };
    if (!llvm::all_of(things, isElsewhere))
      return llvm::erase_if(things, isElsewhere);
  }
}

const std::vector<const Symbol *> &SourceIndex::symbolsNamed(StringRef mangled, uint64_t stack) {
  const auto [known, isNew] = symbols.try_emplace({mangled.str(), stack});
  if (!isNew)
    return known->second;
  const std::string name = normalised(readableName(mangled));
  const StringRef plain = StringRef(name).split('<').first;
  // Template arguments and enclosing functions are spelled in too many ways to rule one out.
  known->second = program.named(plain.substr(plain.rfind(':') + 1));
  const auto differs = [&](const Symbol *symbol) { return normalised(symbol->name()) != name; };
  if (!llvm::all_of(known->second, differs))
    llvm::erase_if(known->second, differs);
  keepNearest(known->second, stack);
  return known->second;
}

const std::vector<FunctionRef> &SourceIndex::kernelsNamed(StringRef mangled, uint64_t stack) {
  const auto [known, isNew] = kernels.try_emplace({mangled.str(), stack});
  if (!isNew)
    return known->second;
  const std::string name = normalised(readableName(mangled));
  const StringRef plain = StringRef(name).split('<').first;
  for (const FunctionRef functionRef : program.graph.functionRefs())
    if (functionRef->side == Side::Kernel && functionRef->body && !functionRef->isTemplate &&
        (plain == functionRef->scope + "::" + functionRef->name ||
         (plain == functionRef->name &&
          (functionRef->scope.empty() || functionRef->hasCLinkage))) &&
        llvm::none_of(program.graph.predecessors(*functionRef.function), [&](FunctionRef other) {
          return other->deviceTwin && other.onDevice().function == functionRef.function;
        }))
      known->second.push_back(functionRef);
  const auto differs = [&](FunctionRef functionRef) {
    return normalised(functionRef->templateArguments) != StringRef(name).substr(plain.size());
  };
  if (!llvm::all_of(known->second, differs))
    llvm::erase_if(known->second, differs);
  keepNearest(known->second, stack);
  return known->second;
}

Site SourceIndex::siteOf(uint64_t stack, bool isLaunch) {
  for (const Line &line : listAt(recording.stacks, stack)) {
    auto found = calls.upper_bound(line);
    if (found == calls.begin() || (--found)->first.file != line.file ||
        found->first.line + MaxLinesInStatement < line.line)
      continue;
    const auto fitting =
        llvm::find_if(found->second, [&](const auto &call) { return call.second == isLaunch; });
    if (fitting != found->second.end() || found->first.line == line.line)
      return (fitting == found->second.end() ? found->second.front() : *fitting).first;
  }
  return {};
}

} // namespace cuconst
