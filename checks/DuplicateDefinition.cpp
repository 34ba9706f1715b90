#include "analysis/findings/Check.h"
#include "analysis/sharing/LaggingCopies.h"

namespace cuconst {

static void checkLink(const Symbol &symbol, Findings &out) {
  std::vector<Declaration> definitions;
  for (const Declaration &declared : symbol.declarations)
    if (declared->isDefined && !declared->isInline && declared.unit->build.rdc == Rdc::On &&
        (definitions.empty() || definitions[0].unit->build.file != declared.unit->build.file))
      definitions.push_back(declared);
  if (definitions.size() < 2)
    return;
  Finding &finding = out.about(symbol, definitions[1].location(),
                               text("'{0}' is defined in both {1} and {2}, so nvlink fails with a "
                                    "multiple definition; keep one "
                                    "definition and declare it extern elsewhere",
                                    symbol.name(), shortName(definitions[0].unit->build.file),
                                    shortName(definitions[1].unit->build.file)));
  if (definitions[0].location() != finding.where)
    finding.note(definitions[0].location(), "also defined here");
}

static void checkUnfilledCopy(const Results &results, const Symbol &copy, Findings &out) {
  const KernelRead reader = results.readerOf(copy);
  if (!reader || !copy->isDefined || !results.isNeverSet(copy))
    return;
  for (const Symbol *twin : results.twinsOf(copy)) {
    const std::vector<size_t> &uploads = results.host.useOf(*twin).uploads;
    // A copy with an initialiser is fine, unless an update was meant for it and went nowhere.
    if (uploads.empty() ||
        (copy->hasInitialiser && (twin->isNamedOnDevice || twin->location() != copy.location())))
      continue;
    if (!out.seesAllHostUsesOf(copy))
      return;
    Finding &finding =
        out.about(copy, copy.location(),
                  text("{0} has its own copy of '{1}', which is never uploaded, so its kernels "
                       "read {2}; {3}",
                       results.holderOf(copy, *twin), copy.name(),
                       copy->hasInitialiser ? "the initial value" : "zeros",
                       fixesForCopies(copy, *twin)))
            .note(results.host.symbolCalls[uploads[0]].site.location(),
                  text("this fills only the copy in {0}", results.holderOf(*twin, copy)))
            .note(reader.read.location(),
                  text("this reads the copy in {0}", results.holderOf(copy, *twin)))
            .assuming(results.assumptionOn(copy));
    if (twin->location() != copy.location())
      finding.note(twin->location(), "the other definition");
    return;
  }
}

/// An update goes to a copy that nothing reads, and a kernel then reads older data in another.
static void reportLostUpdate(const Results &results, const LaggingCopy &lag, Findings &out) {
  const event::Upload &update = lag.update->upload();
  const Symbol &stale = *lag.older->upload().symbol;
  const bool areKnown = lag.older->upload().data.isKnown && update.data.isKnown;
  if (update.symbol->isNamedOnDevice ||
      (!areKnown && lag.older->site.location() == lag.update->site.location()))
    return;
  Finding &finding = out.about(*update.symbol, lag.update->site.location(),
                               text("this updates only the copy of '{0}' in {1}, which nothing "
                                    "reads, while kernels in {2} keep the old value; {3}",
                                    stale.name(), results.holderOf(*update.symbol, stale),
                                    results.holderOf(stale, *update.symbol),
                                    fixesForCopies(stale, *update.symbol)))
                         .note(lag.older->site.location(), "the other copy was last filled here")
                         .note(lag.read.location(), "and is read here");
  if (!areKnown)
    finding.warning();
}

/// The host's linker keeps one unit's instance of a kernel template, and so one unit's symbols.
static void checkWeakStubs(const Results &results, const GraphState &state, Findings &out) {
  // For each kernel and declaration, the upload that its first launch was meant to see.
  std::map<std::pair<llvm::StringRef, Location>, const Event *> meant;
  for (const Use &read : state.uses) {
    const auto *launch = read.event->as<event::Launch>();
    if (!launch || !launch->kernel->isExternal ||
        !results.program.unitOf(*launch->kernel.module).build.hasWeakStubs ||
        read.definitions.front().kind != Definition::Uploaded)
      continue;
    const Event *mine = read.definitions.front().event;
    const Event *other =
        meant.try_emplace({launch->kernel->key, read.symbol->location()}, mine).first->second;
    if (other->upload().symbol != read.symbol &&
        differenceOf(other->upload().data, mine->upload().data, {Bytes()}) == Difference::Sure)
      out.about(*read.symbol, read.symbol->location(),
                text("{0} and {1} each fill a copy of '{2}', but the linker keeps one '{3}' for "
                     "both, so one upload is never read; "
                     "make the kernel static, or build with -static-global-template-stub=true",
                     shortName(other->upload().symbol->unit->build.file),
                     shortName(read.symbol->unit->build.file), read.symbol->name(),
                     launch->kernel->name))
          .note(other->site.location(), "one copy is filled here")
          .note(mine->site.location(), "and the other here");
  }
}

static void run(const Results &results, Findings &out) {
  for (const Symbol *symbol : results.program.symbols)
    if (symbol->isConstant()) {
      checkLink(*symbol, out);
      checkUnfilledCopy(results, *symbol, out);
    }
  for (const GraphState &state : results.graphs) {
    for (const LaggingCopy &lag : findLaggingCopies(state))
      reportLostUpdate(results, lag, out);
    checkWeakStubs(results, state, out);
  }
}

extern const Check DuplicateDefinition{
    "duplicate-definition",
    Question::Set,
    "one name, several variables: one is uploaded and another is read, or the link will fail",
    R"(
Each file that defines a symbol, or includes a header that does, has a copy of its own. An upload
fills only the copy of the file that it is written in, and nothing warns of the others. With
relocatable device code, two definitions that are not `static` stop the device linker instead.

A static library that is linked into two shared libraries has a copy of its symbols in each. If its
functions are hidden, or the two are modules such as Python extensions, each calls its own code: an
upload through one library does not reach the kernels of the other.
)",
    R"(
- A `static` symbol in a header, where each file uploads its own copy, has an initialiser for it, or never reads it.
- The same name in two programs.
- A static library in a program and in its shared library, with default visibility: the program's functions replace the library's.
)",
    run};

} // namespace cuconst
