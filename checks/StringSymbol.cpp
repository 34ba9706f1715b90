#include "analysis/evidence/Check.h"

namespace cuconst {

/// The one symbol of the call's unit that `name` spells in full.
static const Symbol *resolve(const Evidence &evidence, const SymbolCall &call,
                             llvm::StringRef name) {
  for (const Symbol *symbol : evidence.named(name.substr(name.rfind(':') + 1)))
    for (const Declaration &declared : symbol->declarations)
      if (symbol->name() == name && &declared.unit->summary->host == call.site.module)
        return symbol;
  return nullptr;
}

static void run(const Evidence &evidence, Findings &out) {
  for (const SymbolCall &call : evidence.host.symbolCalls) {
    const Pointer &string = call.address.kind == Pointer::String ? call.address : call.held;
    if (string.kind != Pointer::String || call.address.kind == Pointer::Unknown)
      continue;
    const Site argument = call.argument(Role::Symbol);
    const Symbol *symbol = resolve(evidence, call, string.name);
    Finding &finding = out.about(call, argument, string, symbol,
                                 text("\"{0}\" is a string, so {1} fails with "
                                      "cudaErrorInvalidSymbol; pass the variable itself",
                                      string.name, call.name()));
    finding.symbol = string.name;
    const Location declared = symbol ? symbol->location() : Location{};
    const bool isInScope =
        declared && (declared.file != finding.where.file || declared < finding.where);
    if (isInScope && argument.bareText() == '"' + string.name + '"')
      finding.offer({argument.replace(string.name)});
  }
}

extern const Check StringSymbol{"string-symbol", "a symbol named by a string",
                         R"(
CUDA 4 could look a symbol up by its name. Since CUDA 5 the runtime goes by the variable's address
alone, so a string never matches. Old code still compiles, and often ignores the result.
)",
                         R"(
- The driver API's `cuModuleGetGlobal`, which does take a name.
)",
                         run};

} // namespace cuconst
