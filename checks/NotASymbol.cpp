#include "analysis/findings/Check.h"

namespace cuconst {

static std::string adviceFor(const Results &results, const SymbolCall &call) {
  if (call.data.kind == Pointer::Shadow)
    return "the two arguments are swapped";
  if (call.address.kind == Pointer::Device || call.held.kind == Pointer::Device)
    return "use cudaMemcpy for device memory";
  if (const auto hidden = results.program.named(call.argument(Role::Symbol).spelling().bare);
      !hidden.empty())
    return text("it hides the symbol, so write '::{0}'", hidden.front()->name());
  return "pass a variable that is declared __constant__ or __device__";
}

/// Each copy of the static runtime knows only the symbols of its own binary.
static void checkRuntime(const Program &program, const SymbolCall &call, Findings &out) {
  const Symbol *symbol = call.found();
  if (!symbol || !symbol->isConstant() || call.isThroughAddress)
    return;
  const Binary &caller = program.binaryOf(program.unitOf(*call.site.module));
  const Binary &home = program.binaryOf(*symbol->unit);
  if (&caller != &home && (caller.hasOwnRuntime || home.hasOwnRuntime))
    out.about(
        call, Role::Symbol,
        text("'{0}' belongs to {1}, and {2} has another copy of the CUDA runtime, so {3} fails "
             "with cudaErrorInvalidSymbol; make this call inside {1}, or link both with "
             "'-cudart shared'",
             symbol->name(), home.name, caller.name, call.name));
}

static void run(const Results &results, Findings &out) {
  for (const SymbolCall &call : results.host.symbolCalls)
    checkRuntime(results.program, call, out);
  // A wrapper that some caller gives a symbol has another fault, and has been told so.
  std::set<Site> wrappers;
  for (const SymbolCall &call : results.host.symbolCalls)
    if (!call.found() && (call.meant() || call.held.kind == Pointer::String))
      wrappers.insert(call.site);
  for (const SymbolCall &call : results.host.symbolCalls) {
    const Pointer::Kind kind = call.address.kind;
    if (kind == Pointer::Unknown || kind == Pointer::String || call.meant() ||
        wrappers.contains(call.site))
      continue;
    // A name that hides a symbol is wrong where it stands, whoever made the object.
    Pointer blamed = call.address;
    if (!results.program.named(call.argument(Role::Symbol).spelling().bare).empty())
      blamed.route = {call.site};
    const std::string spelled =
        blamed.route.size() == 1 ? call.argument(Role::Symbol).spelling().text : "";
    const std::string name = spelled.empty() ? call.address.name : spelled;
    out.about(call, call.argument(Role::Symbol), blamed, nullptr,
              text("{0} is not a device symbol, so {1} fails with cudaErrorInvalidSymbol; {2}",
                   name.empty() ? "this" : "'" + name + "'", call.name, adviceFor(results, call)))
        .symbol = name;
  }
}

extern const Check NotASymbol{"not-a-symbol",
                              Question::Calls,
                              "a host variable or a run-time pointer as the symbol",
                              R"(
The symbol APIs accept only variables declared `__constant__`, `__device__` or `__managed__`.
Anything else is unknown to the runtime: a host variable, a member that hides the symbol's name, a
pointer from `cudaMalloc`, or the other argument when the two are swapped.

nvcc links the runtime statically by default, so each shared library has a runtime of its own. That
runtime does not know the symbols of the program or of another library.
)",
                              R"(
- `__device__` and `__managed__` variables.
- Another library's symbol, where both link the shared runtime.
- A reference or `const void *` whose target the linter cannot see.
)",
                              run};

} // namespace cuconst
