#include "analysis/findings/Check.h"

namespace cuconst {

/// An upload in its own unit to another instance of the same variable template, which nothing
/// reads: it was meant for this one.
static const SymbolCall *uploadOfSibling(const Results &results, const Symbol &symbol) {
  for (const SymbolCall &call : results.uploads())
    if (const Symbol &other = *call.found(); other.location() == symbol.location() &&
                                             other.name() != symbol.name() &&
                                             other.unit == symbol.unit && !results.readerOf(other))
      return &call;
  return nullptr;
}

/// The sources may well have an upload, which the linker has put elsewhere or nowhere.
static void explainByLink(const Program &program, const Symbol &symbol, Finding &finding) {
  if (const Binary &binary = program.binaryOf(*symbol.unit);
      symbol.unit->isFromArchive && binary.isSharedObject())
    finding.note(symbol.location(),
                 text("{0} takes its own copy of '{1}' from a static library; an upload through "
                      "another library fills another copy",
                      binary.name, symbol.name()));
  for (const Path &member : llvm::ArrayRef(program.surroundings.leftOut).take_front(3))
    finding.note({member, 1, 1},
                 "this file's static constructors do not run: nothing refers to it, so the linker "
                 "leaves it in its static library");
}

static void run(const Results &results, Findings &out) {
  for (const Symbol *symbol : results.program.symbols) {
    if (!symbol->isConstant() || !symbol->variable->isDefined || symbol->variable->hasInitialiser)
      continue;
    if (results.readerOf(*symbol) && !results.host.useOf(*symbol).mayBeSet)
      if (std::optional<Reason> reason = results.otherWayToSet(*symbol))
        out.leaveOpen(*symbol, std::move(*reason));
    if (!results.isNeverSet(*symbol))
      continue;
    const KernelRead reader =
        results.readerOf(*symbol) ? results.readerOf(*symbol) : results.idleReaderOf(*symbol);
    const FunctionRef hidden = reader ? FunctionRef() : results.indirectReaderOf(*symbol);
    if (hidden && out.seesAllHostUsesOf(*symbol))
      out.leaveOpen(*symbol,
                    {.site = hidden.site(),
                     .message = text("'{0}' reads '{1}', which is never uploaded, and whether a "
                                     "kernel calls it is not known; upload it",
                                     hidden->name, symbol->name())});
    // Whatever keeps an upload from running may well keep the kernel from it too.
    const bool isGuessAgainstCode = reader.isGuessed && results.host.useOf(*symbol).deadUpload;
    if (!reader || isGuessAgainstCode || !out.seesAllHostUsesOf(*symbol))
      continue;
    const SymbolCall *astray = uploadOfSibling(results, *symbol);
    const std::string flagFix =
        astray ? text("upload it in the place of '{0}'", astray->found()->name())
               : "fill it with cudaMemcpyToSymbol before the launch, or write '= "
                 "{}' if zeros are meant";
    Finding &finding =
        out.about(*symbol, symbol->location(),
                  text("'{0}' is never uploaded and has no initialiser, so kernels read zeros; {1}",
                       symbol->name(), flagFix))
            .note(reader.read.location(), "read here")
            .note(reader.launch.location(), "by the kernel launched here")
            .assuming(results.assumptionOn(*symbol));
    if (reader.isGuessed)
      finding.assuming(
          {reader.launch.location(), "assuming that this runs, and launches that kernel"});
    explainByLink(results.program, *symbol, finding);
    if (!astray)
      continue;
    finding.mistake = astray->found()->name();
    finding.note(astray->site.location(),
                 text("this fills '{0}', which is another variable", finding.mistake));
  }
}

extern const Check NeverUploaded{
    "never-uploaded",
    Question::Set,
    "read by a launched kernel, with no initialiser and no upload in the program",
    R"(
A symbol without an initialiser starts as zeros. If nothing uploads it, every kernel reads zeros, and
no call fails. Where code that the linter could not read may name the symbol, there is a gap instead
of a finding. Where only a library's header is missing, the finding is a warning.
)",
    R"(
- A symbol with an initialiser, or one that no launched kernel reads.
- A symbol that a library's header offers, that the driver API looks up by name, or whose address is fetched.
)",
    run};

} // namespace cuconst
