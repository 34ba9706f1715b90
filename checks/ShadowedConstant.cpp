#include "analysis/findings/Check.h"

namespace cuconst {

static void run(const Results &results, Findings &out) {
  for (const Unit &unit : results.program.units)
    for (const HidingLocal &hiding : unit.code.hidingLocals) {
      const Symbol *symbol = &results.program.symbolOf(unit.code, hiding.variable);
      const SymbolUse &use = results.host.useOf(*symbol);
      if (!symbol->isNamedOnDevice && !use.uploads.empty() && !use.addressIsFetched &&
          out.seesAllUsesOf(*symbol))
        out.add(Site{&unit.code, hiding.place}.location(), symbol,
                text("this local hides the constant '{0}', so kernels use its fixed value and "
                     "never see "
                     "the upload; remove the local",
                     symbol->name()))
            .note(symbol->location(), "nothing reads this symbol")
            .note(results.host.symbolCalls[use.uploads[0]].site.location(), "it is uploaded here");
    }
}

extern const Check ShadowedConstant{
    "shadowed-constant",
    Question::Set,
    "an uploaded symbol that nothing reads, because a local of the same name hides it",
    R"(
A local with the symbol's name hides the symbol. When the local is a leftover with fixed values, the
kernel keeps using those, and the upload has no effect.
)",
    R"(
- A local of the same name, when other device code reads the symbol.
- A local whose value is computed at run time, and a parameter.
)",
    run};

} // namespace cuconst
