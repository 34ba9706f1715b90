#include "analysis/findings/Check.h"

namespace cuconst {

/// Whether anything but a kernel's own code may read it.
static bool mayBeReadOtherwise(const Results &results, const Symbol &symbol) {
  const SymbolUse &use = results.host.useOf(symbol);
  const bool isDownloaded = llvm::any_of(results.host.symbolCalls, [&](const SymbolCall &call) {
    return call.meant() == &symbol && call.purpose == SymbolCall::Download;
  });
  return isDownloaded || use.addressIsFetched || use.shadowIsRead || use.shadowEscapes ||
         !results.isSetOnlyByCalls(symbol);
}

static void run(const Results &results, Findings &out) {
  for (const Symbol *symbol : results.program.symbols) {
    if (!symbol->isConstant() || !symbol->variable->isDefined || symbol->isNamedOnDevice)
      continue;
    const std::vector<size_t> &uploads = results.host.useOf(*symbol).uploads;
    // A header's symbol is there for all who include it, so only an upload shows that it was meant
    // for us.
    const bool isInHeader = symbol->location().file != symbol->unit->build.file;
    const bool hasUsedTwin =
        llvm::any_of(results.twinsOf(*symbol), std::mem_fn(&Symbol::isNamedOnDevice));
    if ((isInHeader && uploads.empty()) || hasUsedTwin || mayBeReadOtherwise(results, *symbol) ||
        !out.seesAllUsesOf(*symbol))
      continue;
    Finding &finding = out.add(
        symbol->location(), symbol,
        uploads.empty()
            ? text("nothing reads '{0}', which takes {1} bytes of constant memory; remove it",
                   symbol->name(), symbol->type().size)
            : text("'{0}' is uploaded, but no kernel reads it; use it, or remove it and its upload",
                   symbol->name()));
    if (!uploads.empty())
      finding.note(results.host.symbolCalls[uploads[0]].site.location(), "uploaded here");
    finding.warning();
  }
}

extern const Check UnusedConstant{"unused-constant",
                                  Question::Cost,
                                  "a symbol that takes space or uploads and that nothing reads",
                                  R"(
A symbol counts against the 64 KiB of its file whether or not it is read. One that is still uploaded
is often a setting that a kernel was meant to use and no longer does. The check is off by default,
as most unused symbols do no harm.
)",
                                  R"(
- A symbol that the host downloads, or whose address is fetched.
- A header's symbol that this program does not upload, and one that a library exports.
)",
                                  run,
                                  false};

} // namespace cuconst
