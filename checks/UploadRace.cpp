#include "analysis/evidence/Check.h"
#include "analysis/host/Ordering.h"

namespace cuconst {
namespace {

constexpr const char *Cure = "pass the data as a kernel parameter";

bool overlap(std::optional<int64_t> a, std::optional<int64_t> sizeA, std::optional<int64_t> b,
             std::optional<int64_t> sizeB) {
  return a && b && *a < *b + sizeB.value_or(1) && *b < *a + sizeA.value_or(1);
}

bool overlap(const Event &a, const Event &b) {
  return a.deviceIdentity == b.deviceIdentity &&
         overlap(a.symbolOffset, a.bytes, b.symbolOffset, b.bytes);
}

struct Reader {
  const Event *launch = nullptr;
  /// The upload that it is meant to see.
  const Event *upload = nullptr;
};

struct History {
  const Event *latest = nullptr;
  const Event *previous = nullptr;
  std::map<Id, const Event *> byStream;
  std::map<Id, const Event *> byOwner;
  std::map<Id, Reader> readers;
};

class RaceCheck {
public:
  RaceCheck(const Evidence &evidence, const Trace &trace, Findings &out)
      : evidence(evidence), trace(trace), ordering(trace), out(out) {}

  void run() {
    for (const Event &event : trace.events) {
      const Event *capture = ordering.captureAt(event);
      if (event.kind == Event::Unseen || event.kind == Event::Reset)
        histories.clear();
      else if (event.kind == Event::Upload && event.symbol && capture)
        checkCapture(event, *capture);
      else if (event.kind == Event::Upload && event.symbol)
        upload(event, histories[event.symbol]);
      else if (event.kind == Event::PinnedWrite)
        checkSource(event);
      else if (event.kind == Event::Launch && event.kernel && !capture)
        for (const SymbolRead &read : evidence.program.readsOf(event.kernel))
          launch(event, histories[read.symbol]);
    }
  }

private:
  bool races(const Event &earlier, const Event &later) const {
    return !ordering.finishesBefore(earlier, later) && ordering.leadsTo(earlier, later);
  }

  Finding &report(const Event &at, const Symbol &symbol, std::string message) {
    return out.add(at.site.location(), &symbol, std::move(message));
  }

  void checkCapture(const Event &event, const Event &capture) {
    if (event.blocks && event.stream.id == Stream::Legacy && capture.stream.isKnown &&
        capture.stream.isBlocking && ordering.leadsTo(capture, event))
      report(event, *event.symbol,
             text("a blocking upload to '{0}' during a stream capture fails with "
                  "cudaErrorStreamCaptureImplicit; {1}, or use cudaMemcpyToSymbolAsync on the "
                  "captured stream",
                  event.symbol->name(), Cure))
          .note(capture.site.location(), "the capture begins here");
  }

  void checkSource(const Event &write) {
    std::vector<const Event *> &pending = pinnedUploads[write.object];
    llvm::erase_if(pending,
                   [&](const Event *upload) { return ordering.finishesBefore(*upload, write); });
    for (const Event *upload : pending)
      if (overlap(upload->objectOffset, upload->bytes, write.objectOffset, write.bytes) &&
          races(*upload, write)) {
        report(write, *upload->symbol,
               text("this changes pinned memory that an upload to '{0}' may not have read yet, so "
                    "a kernel "
                    "can get the later value; {1}, or wait for the stream first",
                    upload->symbol->name(), Cure))
            .note(upload->site.location(), "the upload")
            .warning();
        return;
      }
  }

  void upload(const Event &event, History &history) {
    for (const Reader &reader : llvm::make_second_range(history.readers))
      if (reader.upload->data != event.data && overlap(*reader.upload, event) &&
          races(*reader.launch, event)) {
        report(event, *event.symbol,
               text("this upload can overwrite '{0}' before a kernel on another stream has read "
                    "it; {1}, "
                    "or order the streams with an event",
                    event.symbol->name(), Cure))
            .note(reader.launch->site.location(), "the launch on the other stream")
            .warning();
        break;
      }
    history.previous = std::exchange(history.latest, &event);
    history.byStream[event.stream.id] = history.byOwner[event.owner] = &event;
    if (event.object && !event.blocks)
      pinnedUploads[event.object].push_back(&event);
  }

  void launch(const Event &event, History &history) {
    const Event *latest = history.latest;
    if (!latest)
      return;
    // A stream that fills its own part of the symbol reads that part.
    const Event *own = history.byStream[event.stream.id];
    const Event *meant = own && !overlap(*own, *latest) ? own : latest;
    history.readers[event.stream.id] = {&event, meant};
    if (meant->deviceIdentity == event.deviceIdentity && meant->symbolOffset &&
        !(history.previous && history.previous->data == meant->data) && races(*meant, event))
      report(*meant, *meant->symbol,
             text("a kernel on another stream can read '{0}' before this upload has arrived; {1}, "
                  "or order "
                  "the streams with an event",
                  meant->symbol->name(), Cure))
          .note(event.site.location(), "the launch on the other stream")
          .warning();

    const Event *mine = event.owner ? history.byOwner[event.owner] : nullptr;
    if (mine && latest->owner && latest->owner != event.owner &&
        *latest->ownerClass == *mine->ownerClass && latest->ownerInput != mine->ownerInput &&
        latest->data != mine->data && !latest->dataIsGlobal && overlap(*mine, *latest) &&
        ordering.leadsTo(*latest, event))
      report(*latest, *latest->symbol,
             text("all '{0}' objects share '{1}', so one object's kernel reads what another "
                  "uploaded; {2}",
                  *latest->ownerClass, latest->symbol->name(), Cure))
          .note(mine->ownerCall.location(), "one object uploads here")
          .note(latest->ownerCall.location(), "another overwrites it here")
          .note(event.ownerCall.location(), "the first one's kernel reads it here");
  }

  const Evidence &evidence;
  const Trace &trace;
  Ordering ordering;
  Findings &out;
  std::map<const Symbol *, History> histories;
  std::map<Id, std::vector<const Event *>> pinnedUploads;
};

} // namespace

static void run(const Evidence &evidence, Findings &out) {
  for (const Trace &trace : evidence.host.traces)
    if (!trace.hasGaps)
      RaceCheck(evidence, trace, out).run();
}

extern const Check UploadRace{"upload-race",
                       "one symbol for two streams or two objects; a pinned source reused early; a "
                       "blocking upload in a capture",
                       R"(
A device has one copy of a symbol, whatever the number of streams or objects that use it. A second
upload can land before the first kernel has run. An asynchronous upload from pinned memory reads its
source only when its turn comes, and a blocking upload cannot be captured into a graph. Libraries cure
all of these in one way: they pass the data as a kernel parameter, which is copied at the launch.
)",
                       R"(
- Streams that an event or a synchronisation puts in order, or that each use their own part of the symbol.
- Objects that upload again before each launch.
- An asynchronous upload from ordinary host memory, which is staged before the call returns.
)",
                       run};

} // namespace cuconst
