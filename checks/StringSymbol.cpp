#include "analysis/findings/Check.h"

namespace cuconst {

/// The one symbol of the call's unit that `name` spells in full.
static const Symbol *resolve(const Results &results, const SymbolCall &call, llvm::StringRef name) {
  for (const Symbol *symbol : results.program.named(name.substr(name.rfind(':') + 1)))
    for (const Declaration &declared : symbol->declarations)
      if (symbol->name() == name && &declared.unit->code == call.site.module)
        return symbol;
  return nullptr;
}

/// The driver API does take a name: the one that the linker knows.
static void checkLookUp(const Results &results, const LookUp &lookUp, Findings &out) {
  const llvm::StringRef name = lookUp.name;
  if (lookUp.symbol || name.empty() || name.starts_with("_Z"))
    return;
  if (const auto mangled = results.program.named(name.substr(name.rfind(':') + 1));
      !mangled.empty()) {
    out.add(lookUp.site.location(), mangled[0],
            text("C++ mangles the name of '{0}', so {1} fails with CUDA_ERROR_NOT_FOUND; declare "
                 "it at file scope or extern \"C\"",
                 mangled[0]->name(), lookUp.function))
        .note(mangled[0]->location(), "declared here");
    return;
  }
  // The module may be one that we have not seen, unless a symbol of ours is left unfilled.
  const auto unfilled = llvm::find_if(results.program.symbols, [&](const Symbol *each) {
    return each->isConstant() && results.readerOf(*each) && !(*each)->hasInitialiser &&
           !results.host.useOf(*each).mayBeSet;
  });
  if (unfilled != results.program.symbols.end())
    out.about(**unfilled, lookUp.site.location(),
              text("no file that was read has a symbol \"{0}\", so {1} fails with "
                   "CUDA_ERROR_NOT_FOUND; '{2}' may be meant",
                   name, lookUp.function, (*unfilled)->name()))
        .note((*unfilled)->location(), "nothing fills this symbol")
        .warning();
}

static void run(const Results &results, Findings &out) {
  for (const LookUp &lookUp : results.host.lookUps)
    checkLookUp(results, lookUp, out);
  for (const SymbolCall &call : results.host.symbolCalls) {
    const Pointer &string = call.address.kind == Pointer::String ? call.address : call.held;
    if (string.kind != Pointer::String || call.address.kind == Pointer::Unknown)
      continue;
    const Site argument = call.argument(Role::Symbol);
    const Symbol *symbol = resolve(results, call, string.name);
    Finding &finding = out.about(call, argument, string, symbol,
                                 text("\"{0}\" is a string, so {1} fails with "
                                      "cudaErrorInvalidSymbol; pass the variable itself",
                                      string.name, call.name));
    finding.symbol = string.name;
    const Location declared = symbol ? symbol->location() : Location{};
    const bool isInScope =
        declared && (declared.file != finding.where.file || declared < finding.where);
    const Spelling &spelled = argument.spelling();
    if (isInScope && spelled.text == '"' + string.name + '"' && !spelled.bare.empty())
      finding.addFix({argument.replace(spelled.bare)});
  }
}

extern const Check StringSymbol{"string-symbol",
                                Question::Calls,
                                "a symbol named by a string",
                                R"(
CUDA 4 could look a symbol up by its name. Since CUDA 5 the runtime goes by the variable's address
alone, so a string never matches. Old code still compiles, and often ignores the result.
)",
                                R"(
- The driver API's `cuModuleGetGlobal`, which does take a name, if that is the linker's.
)",
                                run};

} // namespace cuconst
