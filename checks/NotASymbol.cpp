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

static void run(const Results &results, Findings &out) {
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
)",
                              R"(
- `__device__` and `__managed__` variables.
- A reference or `const void *` whose target the linter cannot see.
)",
                              run};

} // namespace cuconst
