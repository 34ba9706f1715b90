#include "analysis/findings/Check.h"
#include "analysis/sharing/Races.h"

namespace cuconst {
namespace {

class RaceReport {
public:
  RaceReport(const Results &results, Findings &out) : results(results), out(out) {}

  /// `hasCallers` is false for code that no library's caller can start.
  void check(const GraphState &state, bool hasCallers) {
    lastReport = nullptr;
    partners.clear();
    symbols.clear();
    checkCaptures(state);
    if (hasCallers)
      for (const Race &race : racesOfCallersObjects(results, state))
        if (raced.insert(race.upload->upload().symbol->location()).second)
          reportObjects(state.graph, race).warning().restsOnCallers = true;
    for (const std::vector<Race> &races :
         {racesOfObjects(state), racesOfThreads(results, state), racesOfStreams(state)})
      for (const Race &race : races) {
        const bool isCallers = restsOnCallers(race);
        const Symbol &symbol = *race.use->symbol;
        const Risk risk{"an upload may change the symbol while a kernel is to read other data",
                        fixWithoutSymbol(symbol)};
        if ((isCallers &&
             (!hasCallers || !isInvited(state.graph, race) || raced.contains(symbol.location()))) ||
            !out.confirms(symbol, race.certainty, state.facts, risk) ||
            !isNewMistake(state.graph, race))
          continue;
        raced.insert(symbol.location());
        Finding &finding =
            isCallers ? reportForCallers(state.graph, race) : report(state.graph, race);
        finding.warning().restsOnCallers = isCallers;
        addAssumption(state, race, finding);
        if (race.kind == Race::SourceChanges)
          finding.explains.push_back(changeTo(symbol, race.other->site));
      }
  }

private:
  static bool restsOnCallers(const Race &race) {
    const Event &launch = *race.use->event;
    return race.kind == Race::CallersThreads || race.upload->call != launch.call ||
           (race.kind < Race::SourceChanges &&
            (launch.stream.isCallers() || race.upload->stream.isCallers()));
  }

  /// Callers are taken to wait between two calls, unless the function lets them choose a stream.
  static bool isInvited(const EventGraph &graph, const Race &race) {
    const Event &launch = *race.use->event;
    return race.kind == Race::CallersThreads ||
           ((graph.callers.streams || race.upload->call == launch.call) &&
            (launch.stream.isCallers() || race.upload->stream.isCallers()));
  }

  /// A function without a body is taken not to wait or lock, unless it is given a stream.
  static void addAssumption(const GraphState &state, const Race &race, Finding &finding) {
    const auto [first, last] = std::minmax({race.use->event, race.upload});
    for (const Event &event : llvm::ArrayRef(first, last))
      if (const auto *unseen = event.as<event::Unseen>();
          unseen && !unseen->mayWait && state.facts.reasons[unseen->reason].name) {
        finding.note(event.site.location(),
                     "assuming that this call does not wait; if it does, say "
                     "so under 'functions' in the configuration");
        return;
      }
  }

  /// One missing wait shows in every symbol that its kernel reads, and in every later trip.
  bool isNewMistake(const EventGraph &graph, const Race &race) {
    const Event *now = std::max({race.use->event, race.upload, race.other});
    const auto isBarrier = [](const Event &event) {
      return event.is<event::WaitForDevice, event::Reset>();
    };
    const bool isOfStreams = race.kind <= Race::SourceChanges;
    if (isOfStreams && lastReport && lastReport < now && !graph.areConcurrent(*lastReport, *now) &&
        std::any_of(lastReport, now, isBarrier)) {
      symbols.clear();
      partners.clear();
    }
    lastReport = std::max(lastReport, now);
    const bool isNewSymbol = symbols.insert(race.use->symbol).second;
    return (partners.insert(race.use->event->site).second || race.kind == Race::Objects) &&
           isNewSymbol;
  }

  void checkCaptures(const GraphState &state) {
    const Event *capture = nullptr;
    Condition capturing = Never;
    for (const Event &event : state.graph.events) {
      if (event.is<event::BeginCapture>() && event.stream.isBlocking == true) {
        capture = &event;
        capturing = state.conditions.either(capturing, event.condition);
      } else if (event.is<event::EndCapture>()) {
        capturing = state.conditions.both(capturing, !event.condition);
      }
      if (!event.is<event::Upload>() || !event.upload().symbol)
        continue;
      const Symbol &symbol = *event.upload().symbol;
      if (event.upload().sourceHasEnded)
        out.add(event.site.location(), &symbol,
                text("a graph reads the source of this upload to '{0}' at each launch, when that "
                     "local has ended; {1}, or upload from memory that outlives the graph",
                     symbol.name(), fixWithoutSymbol(symbol)));
      if (!capture || event.stream.id != Stream::Legacy)
        continue;
      // The test before an upload that has run before the capture may be there to skip it now.
      const bool isWarmedUp =
          llvm::any_of(state.states.uploadsOf(symbol), [&](const Event *earlier) {
            return earlier < capture && earlier->site == event.site;
          });
      const Certainty certainty = state.graph.certaintyOf(
          state.conditions.both(capturing, event.condition), isWarmedUp ? *capture : event);
      if (!out.confirms(symbol, certainty, state.facts,
                        {"a blocking upload may run during a stream capture",
                         "use cudaMemcpyToSymbolAsync on the captured stream"}))
        continue;
      Finding &finding =
          out.add(event.site.location(), &symbol,
                  text("{2} upload to '{0}' during a stream capture fails with "
                       "cudaErrorStreamCaptureImplicit; {1}, or use cudaMemcpyToSymbolAsync on the "
                       "captured stream",
                       symbol.name(), fixWithoutSymbol(symbol),
                       event.blocks ? "a blocking" : "a default-stream"))
              .note(capture->site.location(), "the capture begins here");
      if (certainty.level != Certainty::Certain)
        finding.warning();
    }
  }

  /// The call in the owner's method that leads to the upload; blank if it makes the upload itself.
  static Location throughCall(const EventGraph &graph, const Context &owner, const Event &upload) {
    const Site site = graph.siteIn(&owner - graph.contexts.data(), upload);
    return site == upload.site ? Location() : site.location();
  }

  Finding &reportObjects(const EventGraph &graph, const Race &race) {
    const Symbol &symbol = *race.upload->upload().symbol;
    const llvm::StringRef owner = graph.owner;
    return out
        .add(
            race.upload->site.location(), &symbol,
            text(
                "'{0}' keeps one object's data in '{1}', which all '{2}' objects share, so after "
                "a call of it for a second object, {3} reads the wrong data for the first; {4}, or "
                "give each object a buffer",
                graph.root->name, symbol.name(), owner.substr(owner.rfind(':') + 1),
                race.reader ? text("'{0}'", race.reader->name) : "device code",
                fixWithoutSymbol(symbol)))
        .note(graph.root.site().location(), "each object calls this function")
        .note(race.use ? race.use->event->site.location() : Location(), "read by this launch");
  }

  Finding &reportForCallers(const EventGraph &graph, const Race &race) {
    const Symbol &symbol = *race.use->symbol;
    const Event &launch = *race.use->event;
    const char *fault =
        launch.stream.origin == Handle::InCallersObject
            ? "'{0}' stages a handle's own data in '{1}', so if two handles are in use at once, "
              "one's kernel can read the other's data; {2}, or give each handle a buffer"
        : race.kind == Race::CallersThreads
            ? "'{0}' stages its data in '{1}', so if two threads call it, one's kernel can read "
              "the other's data; {2}, or hold a lock from the upload until the kernel is done"
        : race.kind == Race::ArrivesLate
            ? "'{0}' uploads '{1}' on one stream and launches on another, so with a non-blocking "
              "stream the kernel can read old data; {2}, or use one stream for both"
            : "'{0}' stages its data in '{1}', so if it is called with two streams, one call's "
              "kernel can read the other's data; {2}, or wait for the kernel before returning";
    return out
        .add(race.upload->site.location(), &symbol,
             text(fault, graph.root->name, symbol.name(), fixWithoutSymbol(symbol)))
        .note(launch.site.location(), "read by this launch");
  }

  Finding &report(const EventGraph &graph, const Race &race) {
    const Symbol &symbol = *race.use->symbol;
    const Location launch = race.use->event->site.location();
    const auto add = [&](const Event &at, const char *message) -> Finding & {
      return out.add(at.site.location(), &symbol,
                     text(message, symbol.name(), fixWithoutSymbol(symbol)));
    };
    switch (race.kind) {
    case Race::ArrivesLate:
      return add(*race.upload, "a kernel on another stream can read '{0}' before this upload has "
                               "arrived; {1}, or order the streams with an event")
          .note(launch, "the launch on the other stream")
          .note(race.use->event->as<event::Launch>()->node.location(), "the graph's kernel node");
    case Race::Overwrites:
      return add(*race.upload, "this upload can overwrite '{0}' before a kernel on another stream "
                               "has read it; {1}, or order the streams with an event")
          .note(launch, "the launch on the other stream");
    case Race::Overtaken:
      return add(*race.other, "an earlier upload to '{0}' on another stream can arrive after this "
                              "one; {1}, or order the streams with an event")
          .note(race.upload->site.location(), "the earlier upload")
          .note(launch, "read by this launch");
    case Race::SourceChanges:
      return add(*race.other,
                 "this changes pinned memory that an upload to '{0}' may not have read yet, so a "
                 "kernel can get the later value; {1}, or wait for the stream first")
          .note(race.upload->site.location(), "the upload");
    case Race::Objects:
      return out
          .add(race.upload->site.location(), &symbol,
               text("all '{0}' objects share '{1}', so one object's kernel reads what another "
                    "uploaded; {2}, or give each object a buffer",
                    race.owners[0]->callee->scope, symbol.name(), fixWithoutSymbol(symbol)))
          .note(race.owners[0]->site.location(), "one object uploads here")
          .note(race.owners[1]->site.location(), "another overwrites it here")
          .note(throughCall(graph, *race.owners[1], *race.upload), "through this call")
          .note(race.owners[2]->site.location(), "the first one's kernel reads it here");
    default:
      return add(*race.upload,
                 "several threads upload their own values to '{0}', so one thread's kernel can "
                 "read another's; {1}, or hold a lock from the upload until the kernel is done")
          .note(launch, "read by this launch");
    }
  }

  const Results &results;
  Findings &out;
  std::set<Location> raced;
  /// What has been reported since the host last waited for the device.
  const Event *lastReport = nullptr;
  std::set<const Symbol *> symbols;
  std::set<Site> partners;
};

} // namespace

static void run(const Results &results, Findings &out) {
  RaceReport report(results, out);
  out.forEachGraph([&](const GraphState &state) {
    report.check(state,
                 state.graph.kind == EventGraph::Entry && !results.program.surroundings.hasMain);
  });
  for (const GraphState &state : results.libraryGraphs)
    report.check(state, true);
}

extern const Check UploadRace{
    "upload-race",
    Question::Ordered,
    "one symbol for two streams, threads or objects; a source reused early; a "
    "blocking upload in a capture",
    R"(
A device has one copy of a symbol, whatever the number of streams or objects that use it. A second
upload can land before the first kernel has run. An asynchronous upload from pinned memory reads its
source only when its turn comes, and a blocking upload cannot be captured into a graph. Libraries fix
all of these in one way: they pass the data as a kernel parameter, which is copied at the launch.
)",
    R"(
- Streams that an event or a synchronisation puts in order, or that each use their own part of the symbol.
- Objects that upload again before each launch, and the same table uploaded again.
- Data that differs only in a field that no kernel reads.
- An object that is assigned another, whose constructor has uploaded.
- Threads that hold a lock from the upload until the kernel is done.
- A function that waits for its earlier call's kernel before it uploads.
- A blocking upload that a warm-up before the capture has made, and that a condition then skips.
- An asynchronous upload from ordinary host memory, which is staged before the call returns.
)",
    run};

} // namespace cuconst
