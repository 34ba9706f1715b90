#include "analysis/evidence/Check.h"

namespace cuconst {

/// Whether anything but a kernel's own code may read it.
static bool mayBeReadOtherwise(const Evidence &evidence, const Symbol &symbol) {
  const SymbolUse &use = evidence.host.useOf(symbol);
  const bool isDownloaded = llvm::any_of(evidence.host.symbolCalls, [&](const SymbolCall &call) {
    return call.meant() == &symbol && call.purpose == SymbolCall::Download;
  });
  return isDownloaded || use.addressIsFetched || use.shadowIsRead || use.shadowEscapes ||
         !evidence.isSetOnlyByCalls(symbol);
}

static void run(const Evidence &evidence, Findings &out) {
  for (const Symbol *symbol : evidence.program.symbols) {
    if (!symbol->isConstant() || !symbol->variable->isDefined || symbol->isNamedOnDevice)
      continue;
    const std::vector<size_t> &uploads = evidence.host.useOf(*symbol).uploads;
    // A header's symbol is there for all who include it, so only an upload shows that it was meant
    // for us.
    const bool isInHeader = symbol->location().file != symbol->unit->build.file;
    const bool hasUsedTwin =
        llvm::any_of(evidence.twinsOf(*symbol), std::mem_fn(&Symbol::isNamedOnDevice));
    if ((isInHeader && uploads.empty()) || hasUsedTwin || mayBeReadOtherwise(evidence, *symbol) ||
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
      finding.note(evidence.host.symbolCalls[uploads[0]].site.location(), "uploaded here");
    finding.warning();
  }
}

extern const Check UnusedConstant{"unused-constant",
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
