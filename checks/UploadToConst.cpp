#include "analysis/findings/Check.h"

namespace cuconst {

static void run(const Results &results, Findings &out) {
  for (const SymbolCall &call : results.uploads()) {
    const Symbol &symbol = *call.found();
    const SymbolOnDevice *view = &results.device.of(symbol);
    if (!symbol->isConst || !symbol->hasInitialiser || !view->foldedRead)
      continue;
    Finding &finding =
        out.about(call, Role::Symbol,
                  text("'{0}' is const, so {1}kernels keep its initial value and never see this "
                       "upload; "
                       "remove the const",
                       symbol.name(),
                       view->needsUnrolling ? "where the compiler unrolls their loops, " : ""))
            .note(symbol.location(), "declared const here")
            .note(view->foldedRead.location(),
                  "the compiler replaces this read by the initial value");
    if (view->needsUnrolling)
      finding.warning();
  }
}

extern const Check UploadToConst{
    "upload-to-const",
    Question::Calls,
    "an upload to a `const` symbol whose initialiser the compiler folds",
    R"(
`const` with an initialiser promises the compiler that the value never changes, so it puts the value
straight into the kernel's code. The upload succeeds and changes memory that the kernel no longer reads.
)",
    R"(
- A symbol with an initialiser and without `const`: the initialiser is then a default.
- A `const` table that is read only at indices known at run time.
)",
    run};

} // namespace cuconst
