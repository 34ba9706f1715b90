#include "analysis/evidence/Check.h"
#include "analysis/evidence/Sharing.h"

namespace cuconst {
namespace {

/// Whether two uploads write the same bytes of one device's copy.
bool overlap(const Event &a, const Event &b) {
  return a.device.identity == b.device.identity && a.upload().bytes.overlaps(b.upload().bytes);
}

struct Reading {
  const Event *launch = nullptr;
  /// The upload that it is meant to see.
  const Event *upload = nullptr;
};

struct History {
  const Event *latest = nullptr;
  const Event *previous = nullptr;
  std::map<uint32_t, const Event *> byStream;
  std::map<uint64_t, const Event *> byOwner;
  /// The last launch on each stream.
  std::map<uint32_t, Reading> readings;
};

/// Races between the streams and the objects of one trace.
class RaceCheck {
public:
  RaceCheck(const Evidence &evidence, const Trace &trace, const Ordering &ordering, Findings &out)
      : evidence(evidence), trace(trace), ordering(ordering), out(out) {}

  void run() {
    for (const Event &event : trace.events)
      if (event.is<event::Launch>())
        launchers.insert(trace.ownerOf(event).object);
    for (const Event &event : trace.events) {
      if (event.is<event::WaitForDevice, event::WaitForEvent>() ||
          (event.is<event::Work>() && event.blocks))
        lastWait = &event;
      if (const auto *unseen = event.as<event::Unseen>())
        passUnseen(event, *unseen);
      else if (const auto *made = event.as<event::Upload>(); made && made->symbol)
        upload(event, histories[made->symbol]);
      else if (event.is<event::Reset>())
        histories.clear();
      else if (const auto *assignment = event.as<event::Assignment>())
        assign(*assignment);
      else if (const auto *write = event.as<event::HostWrite>())
        checkSource(event, *write);
      else if (const auto *started = event.as<event::Launch>())
        for (const SymbolRead &read : evidence.device.readsOf(started->kernel))
          launch(event, histories[read.symbol]);
    }
  }

private:
  bool races(const Event &earlier, const Event &later, const Symbol &symbol) {
    // A wait under a condition counts, so we would like to know whether that holds.
    if (lastWait > &earlier && earlier.stream.id != later.stream.id)
      out.want(ordering.doubtOnWay(*lastWait, later));
    if (ordering.finishesBefore(earlier, later))
      return false;
    out.want(ordering.doubtOnWay(earlier, later));
    out.want(ordering.doubtOnWay(later, earlier));
    if (!ordering.leadsTo(earlier, later))
      return false;
    const event::Unseen *unseen = ordering.unseenBetween(earlier, later);
    if (unseen)
      out.doubt(symbol, unseen->doubt);
    return !unseen;
  }

  /// One missing wait shows in every symbol that its kernel reads, and in every later trip.
  bool isNewMistake(const Symbol &symbol, const Event &partner, const Event &now) {
    if (lastReport && ordering.hasBarrierBetween(*lastReport, now)) {
      reportedSymbols.clear();
      reportedPartners.clear();
    }
    lastReport = &now;
    const bool isNewSymbol = reportedSymbols.insert(&symbol).second;
    return reportedPartners.insert(partner.site).second && isNewSymbol;
  }

  Finding &report(const Event &at, const Symbol &symbol, std::string message) {
    return out.add(at.site.location(), &symbol, std::move(message));
  }

  /// Once it is read, it may turn out to set nothing, or to give up the lock that is held.
  void passUnseen(const Event &event, const event::Unseen &unseen) {
    bool endsHistory = false;
    for (const unsigned index : unseen.sets)
      endsHistory |= histories.erase(&evidence.program.variables[index]);
    if ((endsHistory && trace.kind == Trace::Main) || (event.lock && event.thread))
      out.want(unseen.doubt);
  }

  void assign(const event::Assignment &assignment) {
    for (History &history : llvm::make_second_range(histories))
      if (const auto given = history.byOwner.find(assignment.from); given != history.byOwner.end())
        history.byOwner[assignment.to] = given->second;
  }

  void checkCapture(const Event &event, const Event &capture) {
    const Symbol &symbol = *event.upload().symbol;
    const bool touchesCapture =
        event.stream.id == Stream::Legacy && capture.stream.isKnown && capture.stream.isBlocking;
    // An upload under a condition, which has run before the capture, is one that a warm-up makes.
    const bool isDoneByWarmUp =
        !ordering.leadsTo(event, capture) && firstUploads.at(event.site) < &capture;
    if (event.blocks && touchesCapture && ordering.leadsTo(capture, event) && !isDoneByWarmUp)
      report(event, symbol,
             text("a blocking upload to '{0}' during a stream capture fails with "
                  "cudaErrorStreamCaptureImplicit; "
                  "{1}, or use cudaMemcpyToSymbolAsync on the captured stream",
                  symbol.name(), fixWithoutSymbol(symbol)))
          .note(capture.site.location(), "the capture begins here");
  }

  void checkSource(const Event &event, const event::HostWrite &write) {
    std::vector<const Event *> &pending = pinnedUploads[write.object];
    if (lastWait && !pending.empty())
      out.want(ordering.doubtOnWay(*lastWait, event));
    llvm::erase_if(pending,
                   [&](const Event *upload) { return ordering.finishesBefore(*upload, event); });
    for (const Event *upload : pending) {
      const Symbol &symbol = *upload->upload().symbol;
      const bool changesData =
          upload->upload().sourceBytes.overlaps(write.bytes) &&
          evidence.device.mayRead(symbol, upload->upload().targetOf(write.bytes));
      if (!changesData || !races(*upload, event, symbol))
        continue;
      if (write.doubt)
        out.doubt(symbol, write.doubt);
      else if (isNewMistake(symbol, *upload, event))
        report(event, symbol,
               text("this changes pinned memory that an upload to '{0}' may not have read yet, so "
                    "a kernel "
                    "can get the later value; {1}, or wait for the stream first",
                    symbol.name(), fixWithoutSymbol(symbol)))
            .note(upload->site.location(), "the upload")
            .warning();
      return;
    }
  }

  void upload(const Event &event, History &history) {
    const event::Upload &made = event.upload();
    const Symbol &symbol = *made.symbol;
    firstUploads.try_emplace(event.site, &event);
    if (made.capture)
      checkCapture(event, trace.events[*made.capture]);
    if (made.sourceHasEnded)
      report(event, symbol,
             text("a graph reads the source of this upload to '{0}' at each launch, when that "
                  "local has ended; "
                  "{1}, or upload from memory that outlives the graph",
                  symbol.name(), fixWithoutSymbol(symbol)));
    for (const Reading &reading : llvm::make_second_range(history.readings)) {
      const bool changesData = overlap(*reading.upload, event) &&
                               evidence.differForKernels(reading.upload->upload(), made);
      if (!changesData || !races(*reading.launch, event, symbol))
        continue;
      if (isNewMistake(symbol, *reading.launch, event))
        report(event, symbol,
               text("this upload can overwrite '{0}' before a kernel on another stream has read "
                    "it; {1}, "
                    "or order the streams with an event",
                    symbol.name(), fixWithoutSymbol(symbol)))
            .note(reading.launch->site.location(), "the launch on the other stream")
            .warning();
      break;
    }
    history.previous = std::exchange(history.latest, &event);
    history.byStream[event.stream.id] = history.byOwner[trace.ownerOf(event).object] = &event;
    if (made.source && made.sourceIsPinned && !event.blocks)
      pinnedUploads[made.source].push_back(&event);
  }

  void launch(const Event &event, History &history) {
    const Event *latest = history.latest;
    if (!latest)
      return;
    // A stream that fills its own part of the symbol reads that part.
    const Event *own = history.byStream[event.stream.id];
    const Event *meant = own && !overlap(*own, *latest) ? own : latest;
    history.readings[event.stream.id] = {&event, meant};
    const event::Upload &upload = meant->upload();
    const bool changesData =
        !history.previous || evidence.differForKernels(history.previous->upload(), upload);
    if (meant->device.identity == event.device.identity && upload.bytes.offset && changesData &&
        races(*meant, event, *upload.symbol) && isNewMistake(*upload.symbol, event, event))
      report(*meant, *upload.symbol,
             text("a kernel on another stream can read '{0}' before this upload has arrived; {1}, "
                  "or order the streams with an event",
                  upload.symbol->name(), fixWithoutSymbol(*upload.symbol)))
          .note(event.site.location(), "the launch on the other stream")
          .warning();
    if (const uint64_t owner = trace.ownerOf(event).object; owner && history.byOwner[owner])
      checkOwners(*history.byOwner[owner], *latest, event);
  }

  void checkOwners(const Event &mine, const Event &latest, const Event &launch) {
    const Context &me = trace.ownerOf(mine);
    const Context &other = trace.ownerOf(latest);
    const bool isSibling =
        other.object && other.object != me.object && other.callee->scope == me.callee->scope;
    const event::Upload &upload = latest.upload();
    // Objects that upload one global are meant to share it, whatever it holds by then.
    const bool picksOtherTable = other.callee == me.callee &&
                                 (upload.source != mine.upload().source ||
                                  !upload.sourceBytes.overlaps(mine.upload().sourceBytes)) &&
                                 upload.data.isKnown && mine.upload().data.isKnown;
    const bool hasOwnData = other.input != me.input &&
                            evidence.differForKernels(upload, mine.upload()) &&
                            (!upload.data.isGlobal || picksOtherTable);
    if (!isSibling || !hasOwnData || !overlap(mine, latest) || !ordering.leadsTo(latest, launch))
      return;
    // As in `replace(filter, Filter(2))`: it was made only to be handed on.
    if (other.isTemporary && !launchers.contains(other.object))
      return out.doubt(*upload.symbol,
                       {.site = other.site,
                        .message = "which object takes over this temporary and its upload is not "
                                   "known; upload before each launch"});
    Finding &finding =
        report(latest, *upload.symbol,
               text("all '{0}' objects share '{1}', so one object's kernel reads what another "
                    "uploaded; {2}",
                    me.callee->scope, upload.symbol->name(), fixWithoutSymbol(*upload.symbol)))
            .note(me.site.location(), "one object uploads here")
            .note(other.site.location(), "another overwrites it here")
            .note(trace.ownerOf(launch).site.location(), "the first one's kernel reads it here");
    // To pick a table for all objects may be what the program means.
    if (upload.data.isGlobal)
      finding.warning();
  }

  const Evidence &evidence;
  const Trace &trace;
  const Ordering &ordering;
  Findings &out;
  std::map<const Symbol *, History> histories;
  std::map<ObjectId, std::vector<const Event *>> pinnedUploads;
  std::map<Site, const Event *> firstUploads;
  /// The objects that launch some kernel.
  llvm::DenseSet<uint64_t> launchers;
  const Event *lastWait = nullptr;
  const Event *lastReport = nullptr;
  std::set<const Symbol *> reportedSymbols;
  std::set<Site> reportedPartners;
};

} // namespace

static std::string describe(const Sharing &sharing, const Symbol &symbol) {
  switch (sharing.kind) {
  case Sharing::ByThreads:
    return text("several threads upload their own values to '{0}', so one thread's kernel can "
                "read another's; {1}, or hold a lock from the upload until the kernel is done",
                symbol.name(), fixWithoutSymbol(symbol));
  case Sharing::ByStreams:
    return text("'{0}' stages its data in '{1}', so if it is called with two streams, one "
                "call's kernel can read the other's data; {2}",
                sharing.entry->name, symbol.name(), fixWithoutSymbol(symbol));
  case Sharing::ByHandles:
    return text("'{0}' stages a handle's own data in '{1}', so if two handles are in use at once, "
                "one's kernel can read the other's data; {2}",
                sharing.entry->name, symbol.name(), fixWithoutSymbol(symbol));
  case Sharing::ByObjects:
    return text("'{0}' keeps an object's own data in '{1}', so if there are two such objects, "
                "one's kernel reads the other's data; {2}",
                sharing.entry->name, symbol.name(), fixWithoutSymbol(symbol));
  }
  llvm_unreachable("every kind has a message");
}

static void run(const Evidence &evidence, Findings &out) {
  const size_t before = out.all.size();
  for (const auto &[trace, ordering] : evidence.traces())
    RaceCheck(evidence, trace, ordering, out).run();
  std::set<Location> raced;
  for (const Finding &finding : llvm::drop_begin(out.all, before))
    raced.insert(finding.declaration);
  for (const Sharing &sharing : findSharing(evidence)) {
    const Symbol &symbol = *sharing.upload->upload().symbol;
    if (raced.contains(symbol.location()))
      continue;
    if (sharing.doubt.site) {
      out.doubt(symbol, sharing.doubt);
      continue;
    }
    raced.insert(symbol.location());
    Finding &finding = out.add(sharing.upload->site.location(), &symbol, describe(sharing, symbol));
    finding.note(sharing.launch->site.location(), "read by this launch").warning();
    finding.restsOnCallers = sharing.kind != Sharing::ByThreads;
  }
}

extern const Check UploadRace{
    "upload-race",
    "one symbol for two streams, threads or objects; a source reused early; a "
    "blocking upload in a capture",
    R"(
A device has one copy of a symbol, whatever the number of streams or objects that use it. A second
upload can land before the first kernel has run. An asynchronous upload from pinned memory reads its
source only when its turn comes, and a blocking upload cannot be captured into a graph. Libraries cure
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
