#include "analysis/findings/Check.h"

namespace cuconst {

static std::string describe(const Overrun &read) {
  const Type &type = read.symbol->deviceType();
  if (type.isArray && read.size <= type.elementSize && type.elementSize > 0)
    return text("element {0} of '{1}', which has {2}",
                llvm::divideFloorSigned(read.offset, type.elementSize), read.symbol->name(),
                counted(type.elements(), "element"));
  return text("bytes {0} to {1} of '{2}', which has {3}", read.offset, read.offset + read.size - 1,
              read.symbol->name(), counted(type.size, "byte"));
}

static void run(const Results &results, Findings &out) {
  std::set<std::pair<const Symbol *, Site>> reported;
  const auto report = [&](const Overrun &read, Site launch) {
    if (!reported.emplace(read.symbol, read.where).second)
      return;
    Finding &finding =
        out.add(read.where.location(), read.symbol,
                text("this reads {0}, so it gets whatever lies {1} it in constant memory; keep the "
                     "index inside, or enlarge the symbol",
                     describe(read), read.offset < 0 ? "before" : "after"))
            .note(read.symbol->location(), "declared here")
            .note(launch.location(), "launched here");
    if (read.isConditional)
      finding.warning();
  };
  for (const bool isConditional : {false, true})
    for (const Overrun &read : results.device.overruns)
      if (read.isConditional == isConditional)
        report(read, read.launch);
  // A count or an index may itself come from a symbol.
  const auto mayOverrun = [&](const SymbolRead &read) {
    return results.device.mayOverrun(*read.symbol);
  };
  std::set<std::pair<Site, const Function *>> tried;
  for (const GraphState &state : results.graphs)
    for (const Event &event : state.graph.events)
      if (const auto *launch = event.as<event::Launch>();
          launch && llvm::any_of(results.device.readsOf(launch->kernel), mayOverrun) &&
          tried.emplace(event.site, launch->kernel.function).second &&
          !state.valuesAt(event).empty() && state.graph.certaintyOf(Always, event).isReal())
        for (const Overrun &read : state.readsOf(event).overruns)
          report(read, event.site);
}

extern const Check ReadBounds{"read-bounds",
                              Question::Bounds,
                              "a device read past the end of a symbol",
                              R"(
Constant symbols lie next to each other in one bank. A read outside one does not fault: it gives the bytes
of a neighbour, and compute-sanitizer says nothing. The check follows loops with known bounds, the block's
shape, the launch's arguments and the values that were uploaded before it.
)",
                              R"(
- An index that depends on data, or on a count or a block size that is not known.
- A read behind a test that may keep it inside, such as `if (k < n)`.
- An index that leaves one row or member, but stays in the symbol.
)",
                              run};

} // namespace cuconst
