#include "analysis/findings/Check.h"

namespace cuconst {

/// Device code is linked before the host's, and never across shared libraries.
static void checkDeviceLink(const Program &program, const Symbol &symbol, Findings &out) {
  const Unit &home = *symbol.unit;
  for (const Declaration &declared : symbol.declarations)
    if (symbol->isDefined && !declared->isDefined && declared->isNamedOnDevice &&
        declared.unit->binary != home.binary)
      out.about(symbol, declared.location(),
                text("'{0}' is extern in {1} and defined in {2}, but device code is not linked "
                     "across shared libraries, so nvlink fails with an undefined reference; move "
                     "the kernel into {2}, or define the symbol in a static library",
                     symbol.name(), program.binaryOf(*declared.unit).name,
                     program.binaryOf(home).name))
          .note(symbol.location(), "defined here");
}

static void run(const Results &results, Findings &out) {
  for (const Symbol *symbol : results.program.symbols) {
    if (symbol->isConstant())
      checkDeviceLink(results.program, *symbol, out);
    const Build &build = symbol->unit->build;
    const Variable &variable = *symbol->variable;
    if (!symbol->isConstant() || build.rdc != Rdc::Off || !variable.externPlace)
      continue;
    // If nvcc would refuse a project that people build, it is our assumption that is wrong.
    const bool isRejected = variable.isDefined && variable.externPlace != variable.place &&
                            !build.isByClang && !build.isRdcAssumed;
    const bool usesOwnCopy =
        !variable.isDefined && (symbol->isNamedOnDevice || results.host.useOf(*symbol).mayBeSet);
    if (!isRejected && !usesOwnCopy)
      continue;
    Finding &finding = out.about(
        *symbol, symbol->site(variable.externPlace).location(),
        text("'{0}' is extern, but its file is built without relocatable device code, so {1}; {2}",
             symbol->name(),
             variable.isDefined ? "nvcc rejects its definition"
                                : "that file gets a copy of its own that holds zeros",
             fixesForCopies(*symbol, *symbol)));
    for (const Symbol *twin : results.twinsOf(*symbol))
      if (const SymbolUse &use = results.host.useOf(*twin); !use.uploads.empty())
        finding.note(results.host.symbolCalls[use.uploads[0]].site.location(),
                     text("this fills the copy in {0}", shortName(twin->unit->build.file)));
    finding.note(results.readerOf(*symbol).read.location(),
                 text("this reads the copy in {0}", shortName(build.file)));
  }
}

extern const Check ExternWithoutRdc{"extern-without-rdc",
                                    Question::Set,
                                    "`extern __constant__` in a unit without relocatable device "
                                    "code, or defined in another shared library",
                                    R"(
Without relocatable device code there is no device linker, so nvcc turns the declaration into a
definition of its own, with a warning that is easily lost. The kernel reads that copy, and the upload
fills another. With relocatable device code, the definition must be in the same device link: in the
program or a static library, and not in a shared one.
)",
                                    R"(
- `extern` with `-rdc=true`, `-dc` or `-dlto` on every unit.
- A declaration in a header, in a unit that does not use it.
)",
                                    run};

} // namespace cuconst
