#include "analysis/evidence/Check.h"

namespace cuconst {

static void run(const Evidence &evidence, Findings &out) {
  for (const Symbol *symbol : evidence.program.symbols) {
    const SymbolUse &use = evidence.host.useOf(*symbol);
    if (!symbol->isConstant() || !use.launch || !symbol->variable->isDefined ||
        symbol->variable->hasInitialiser || !evidence.isNeverSet(*symbol))
      continue;
    out.about(*symbol, symbol->location(),
              text("'{0}' is never uploaded and has no initialiser, so kernels read zeros; fill it "
                   "with "
                   "cudaMemcpyToSymbol before the launch",
                   symbol->name()))
        .note(use.read, "read here")
        .note(evidence.host.launches[*use.launch].site.location(), "by the kernel launched here");
  }
}

extern const Check NeverUploaded{
    "never-uploaded", "read by a launched kernel, with no initialiser and no upload in the program",
    R"(
A symbol without an initialiser starts as zeros. If nothing uploads it, every kernel reads zeros, and
no call fails. The check needs proof: it is silent when anything that it cannot see could set the symbol.
)",
    R"(
- A symbol with an initialiser, or one that no launched kernel reads.
- A symbol that a library exports, that the driver API looks up by name, or whose address is fetched.
)",
    run};

} // namespace cuconst
