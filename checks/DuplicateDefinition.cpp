#include "analysis/evidence/Check.h"
#include "analysis/host/Ordering.h"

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

static void checkUnfilledCopy(const Evidence &evidence, const Symbol &copy, Findings &out) {
  const SymbolUse &use = evidence.host.useOf(copy);
  if (!use.launch || !copy->isDefined || !evidence.isNeverSet(copy))
    return;
  for (const Symbol *twin : evidence.twinsOf(copy)) {
    const std::vector<size_t> &uploads = evidence.host.useOf(*twin).uploads;
    // A copy with an initialiser is fine, unless an update was meant for it and went nowhere.
    if (uploads.empty() || (copy->hasInitialiser &&
                            (twin->isMentionedOnDevice || twin->location() != copy.location())))
      continue;
    Finding &finding =
        out.about(copy, copy.location(),
                  text("{0} has its own copy of '{1}', which is never uploaded, so its kernels "
                       "read {2}; {3}",
                       shortName(copy.unit->build.file), copy.name(),
                       copy->hasInitialiser ? "the initial value" : "zeros", CuresForCopies))
            .note(evidence.host.symbolCalls[uploads[0]].site.location(),
                  text("this fills only the copy in {0}", shortName(twin->unit->build.file)))
            .note(use.read, text("this reads the copy in {0}", shortName(copy.unit->build.file)));
    if (twin->location() != copy.location())
      finding.note(twin->location(), "the other definition");
    return;
  }
}

/// An update goes to a copy that nothing reads, and a kernel then reads older data in another.
static void checkLostUpdates(const Evidence &evidence, const Trace &trace, Findings &out) {
  const Ordering ordering(trace);
  llvm::DenseMap<const Symbol *, const Event *> latest;
  llvm::StringMap<const Event *> unread;
  for (const Event &event : trace.events) {
    if (event.kind == Event::Unseen)
      unread.clear();
    if (event.kind == Event::Upload && event.symbol) {
      latest[event.symbol] = &event;
      if (!event.symbol->isMentionedOnDevice)
        unread[event.symbol->name()] = &event;
    }
    if (event.kind != Event::Launch || !event.kernel || unread.empty())
      continue;
    for (const SymbolRead &read : evidence.program.readsOf(event.kernel)) {
      const Event *update = unread.lookup(read.symbol->name());
      const Event *older = latest.lookup(read.symbol);
      if (!update || !older || older > update || older->data == update->data ||
          update->symbol->location() != read.symbol->location() ||
          !ordering.leadsTo(*update, event) ||
          (!(older->dataIsKnown && update->dataIsKnown) &&
           older->site.location() == update->site.location()))
        continue;
      Finding &finding =
          out.about(*update->symbol, update->site.location(),
                    text("this updates only the copy of '{0}' in {1}, which nothing reads, while "
                         "kernels in {2} "
                         "keep the old value; {3}",
                         read.symbol->name(), shortName(update->symbol->unit->build.file),
                         shortName(read.symbol->unit->build.file), CuresForCopies))
              .note(older->site.location(), "the other copy was last filled here")
              .note(read.where, "and is read here");
      if (!older->dataIsKnown || !update->dataIsKnown)
        finding.warning();
    }
  }
}

static void run(const Evidence &evidence, Findings &out) {
  for (const Symbol *symbol : evidence.program.symbols)
    if (symbol->isConstant()) {
      checkLink(*symbol, out);
      checkUnfilledCopy(evidence, *symbol, out);
    }
  for (const Trace &trace : evidence.host.traces)
    if (!trace.hasGaps)
      checkLostUpdates(evidence, trace, out);
}

extern const Check DuplicateDefinition{
    "duplicate-definition",
    "one name, several variables: one is uploaded and another is read, or the link will fail",
    R"(
Each file that defines a symbol, or includes a header that does, has a copy of its own. An upload
fills only the copy of the file that it is written in, and nothing warns of the others. With
relocatable device code, two definitions that are not `static` stop the device linker instead.
)",
    R"(
- A `static` symbol in a header, where each file uploads its own copy, has an initialiser for it, or never reads it.
- The same name in two programs.
)",
    run};

} // namespace cuconst
