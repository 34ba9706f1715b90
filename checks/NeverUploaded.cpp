// Reports a __constant__ variable (a "symbol") that a kernel reads but nothing initialises or
// uploads. Where the code does not settle this, `leaveOpen` records a gap ("not checked") instead.
#include "analysis/findings/Check.h"

namespace cuconst {

/// Finds an upload that was probably meant for `symbol`: it fills another instance of the same
/// variable template in the same translation unit, and no kernel reads that instance.
///   cudaMemcpyToSymbol(table<float>, host, size);  // the host fills table<float>
///   out[i] = table<double>[0];                     // but the kernel reads table<double>
static const SymbolCall *uploadOfSibling(const Results &results, const Symbol &symbol) {
  for (const SymbolCall &call : results.uploads())
    if (const Symbol &other = *call.found(); other.location() == symbol.location() &&
                                             other.name() != symbol.name() &&
                                             other.unit == symbol.unit && !results.readerOf(other))
      return &call;
  return nullptr;
}

/// Adds notes on how linking can lose an upload that the user sees in the source. Either a shared
/// library has its own copy of a static library's symbol and the upload fills another copy, or the
/// upload is in a static constructor of an archive member that the linker leaves out.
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
    // No upload was seen, but the symbol may be filled by name, through its address, or by a file
    // that was not linted.
    if (results.readerOf(*symbol) && !results.host.useOf(*symbol).mayBeSet)
      if (std::optional<Reason> reason = results.otherWayToSet(*symbol))
        out.leaveOpen(*symbol, std::move(*reason));
    if (!results.isNeverSet(*symbol)) {
      if (const FunctionRef kernel = results.indirectReaderOf(*symbol);
          kernel && kernel->side == Side::Kernel && !results.readerOf(*symbol))
        out.unproven(*symbol, kernel.site(),
                     {"code that was not read may launch this kernel",
                      "lint the code that launches it too, with its headers"});
      continue;
    }
    // Prefer a launch that can run. Failing that, take one in a function that nothing calls.
    const KernelRead reader =
        results.readerOf(*symbol) ? results.readerOf(*symbol) : results.idleReaderOf(*symbol);
    // A function that is reached only by a virtual call or a function pointer may never run,
    // so its read gives a gap rather than a finding.
    const FunctionRef hidden = reader ? FunctionRef() : results.indirectReaderOf(*symbol);
    if (hidden && out.seesAllHostUsesOf(*symbol))
      out.leaveOpen(*symbol, {.site = hidden.site(),
                              .message = text("'{0}' reads '{1}', which is never uploaded, and "
                                              "whether it runs is not known; upload it",
                                              hidden->name, symbol->name())});
    // Stay silent if the launch is uncertain and an upload exists in unreachable code: the two are
    // probably unused together, as when nothing calls either of these functions.
    //   void init() { cudaMemcpyToSymbol(table, host, size); }
    //   void step() { kernel<<<1, 32>>>(); }
    const bool isGuessAgainstCode = reader.isGuessed && results.host.useOf(*symbol).deadUpload;
    if (!reader || isGuessAgainstCode || !out.seesAllHostUsesOf(*symbol))
      continue;
    const SymbolCall *astray = uploadOfSibling(results, *symbol);
    const std::string advice =
        astray ? text("upload it in the place of '{0}'", astray->found()->name())
               : "fill it with cudaMemcpyToSymbol before the launch, or write '= "
                 "{}' if zeros are meant";
    // Each `assuming` with a non-blank note adds that note and lowers the error to a warning.
    Finding &finding =
        out.about(*symbol, symbol->location(),
                  text("'{0}' is never uploaded and has no initialiser, so kernels read zeros; {1}",
                       symbol->name(), advice))
            .note(reader.read.location(), "read here")
            .note(reader.launch.location(), "by the kernel launched here")
            .assuming(results.assumptionOn(*symbol));
    if (reader.isGuessed)
      finding.assuming(
          {reader.launch.location(), "assuming that this runs, and launches that kernel"});
    explainByLink(results.program, *symbol, finding);
    if (!astray)
      continue;
    // Instances of a template share a location; `mistake` keeps their findings from being merged.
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
