#include "analysis/evidence/Check.h"
#include "analysis/host/Ordering.h"

#include "llvm/ADT/MapVector.h"

namespace cuconst {
namespace {

struct History {
  /// Since the last reset.
  std::vector<const Event *> uploads;
  const Event *lostUpload = nullptr;
  const Event *reset = nullptr;
  /// The first launch that read it before any upload, and the upload that came next.
  const Event *earlyLaunch = nullptr;
  const Event *lateUpload = nullptr;
  const Event *nextLaunch = nullptr;
  /// The first device on which a launch has read it.
  std::optional<int64_t> device;
};

class OrderCheck {
public:
  OrderCheck(const Evidence &evidence, const Trace &trace,
             const llvm::DenseSet<const Symbol *> &filledElsewhere, Findings &out)
      : evidence(evidence), trace(trace), ordering(trace), filledElsewhere(filledElsewhere),
        out(out) {}

  void run() {
    for (const Event &event : trace.events) {
      if (event.kind == Event::Unseen || (event.kind == Event::Launch && !event.kernel))
        lastUnseen = &event;
      else if (event.kind == Event::Upload && event.symbol)
        upload(event, histories[event.symbol]);
      else if (event.kind == Event::Reset)
        reset(event);
      else if (event.kind == Event::Launch && !ordering.captureAt(event))
        for (const SymbolRead &read : evidence.program.readsOf(event.kernel))
          if (!evidence.host.useOf(*read.symbol).addressIsFetched && !read.symbol->escapesOnDevice)
            launch(event, *read.symbol, histories[read.symbol]);
    }
    for (const auto &[symbol, history] : histories)
      checkLateUpload(*symbol, history);
  }

private:
  static void upload(const Event &event, History &history) {
    if (history.earlyLaunch && !history.lateUpload)
      history.lateUpload = &event;
    if (history.uploads.empty() || history.uploads.back()->deviceIdentity != event.deviceIdentity)
      history.uploads.push_back(&event);
    history.reset = nullptr;
  }

  void reset(const Event &event) {
    for (History &history : llvm::make_second_range(histories))
      if (history.uploads.size() == 1 &&
          history.uploads[0]->deviceIdentity == event.deviceIdentity &&
          (!history.reset || !ordering.leadsTo(*history.reset, event))) {
        history.lostUpload = history.uploads[0];
        history.reset = &event;
      }
  }

  /// Whether the trace, from `main` on, holds every upload that can precede `event`.
  bool seesAllUploads(const Symbol &symbol, const Event &upload) const {
    return trace.isMain && !filledElsewhere.contains(&symbol) && !symbol.unit->hasGaps &&
           evidence.host.namesLookedUp.empty() && (!lastUnseen || upload.isPrivate) &&
           (!symbol->isExternal || symbol.unit->build.rdc == Rdc::Off || evidence.program.isWhole);
  }

  void launch(const Event &event, const Symbol &symbol, History &history) {
    if (history.lateUpload && !history.nextLaunch)
      history.nextLaunch = &event;
    if (history.uploads.empty()) {
      if (!history.earlyLaunch && !symbol->hasInitialiser)
        history.earlyLaunch = &event;
      return;
    }
    if (history.reset && lastUnseen < history.reset &&
        history.reset->deviceIdentity == event.deviceIdentity &&
        ordering.leadsTo(*history.reset, event))
      out.about(
             symbol, history.reset->site.location(),
             text("this reset undoes the upload to '{0}', so the next kernel reads {1}; upload it "
                  "again after the reset",
                  symbol.name(), symbol->hasInitialiser ? "its initial value" : "zeros"))
          .note(history.lostUpload->site.location(), "uploaded here")
          .note(event.site.location(), "read by this launch");
    const Event &last = *history.uploads.back();
    if (event.device && seesAllUploads(symbol, last) &&
        llvm::all_of(history.uploads, [&](const Event *each) {
          return each->device && each->device != event.device;
        }))
      out.about(
             symbol, event.site.location(),
             text(
                 "this kernel runs on device {0}, but '{1}' was uploaded only to device {2}, so it "
                 "does not see the data; upload it after each cudaSetDevice",
                 *event.device, symbol.name(), *last.device))
          .note(last.site.location(), "uploaded here")
          .warning();
    else if (event.device && history.device.value_or(*event.device) != *event.device &&
             history.uploads.size() == 1 && seesAllUploads(symbol, last))
      out.about(symbol, event.site.location(),
                text("kernels read '{0}' on several devices, but it was uploaded to only one; "
                     "upload it after each cudaSetDevice",
                     symbol.name()))
          .note(last.site.location(), "uploaded here")
          .warning();
    if (!history.device)
      history.device = event.device;
  }

  void checkLateUpload(const Symbol &symbol, const History &history) {
    if (!history.lateUpload || !seesAllUploads(symbol, *history.lateUpload) ||
        !ordering.leadsTo(*history.earlyLaunch, *history.lateUpload))
      return;
    // Another launch after the upload makes the first a warm-up, unless a loop repeats it.
    const Event *next = history.nextLaunch;
    if (next ? next->site != history.earlyLaunch->site ||
                   next->context != history.earlyLaunch->context
             : lastUnseen > history.lateUpload)
      return;
    Finding &finding = out.about(symbol, history.lateUpload->site.location(),
                                 text("'{0}' is first uploaded after the launch that reads it, so "
                                      "that kernel reads zeros{1}; "
                                      "upload it before the launch",
                                      symbol.name(), next ? " on the loop's first trip" : ""))
                           .note(history.earlyLaunch->site.location(), "launched here");
    if (next)
      finding.warning();
  }

  const Evidence &evidence;
  const Trace &trace;
  Ordering ordering;
  const llvm::DenseSet<const Symbol *> &filledElsewhere;
  Findings &out;
  llvm::MapVector<const Symbol *, History> histories;
  const Event *lastUnseen = nullptr;
};

} // namespace

static void run(const Evidence &evidence, Findings &out) {
  llvm::DenseSet<const Symbol *> filledElsewhere;
  for (const Trace &trace : evidence.host.traces)
    for (const Event &event : trace.events)
      if (event.kind == Event::Upload && !trace.isMain)
        filledElsewhere.insert(event.symbol);
  // An upload whose symbol we cannot tell may be any of them.
  const bool isAllKnown = llvm::all_of(evidence.host.traces, [](const Trace &trace) {
    return llvm::none_of(trace.events, [](const Event &event) {
      return event.kind == Event::Upload && !event.symbol;
    });
  });
  for (const Trace &trace : evidence.host.traces)
    if (!trace.hasGaps && isAllKnown)
      OrderCheck(evidence, trace, filledElsewhere, out).run();
}

extern const Check UploadOrder{
    "upload-order",
    "an upload that comes after the launch, is lost to a reset, or reaches another device",
    R"(
A kernel sees the uploads that were made before its launch, on its own device, since that device's
last reset. Each device has its own copy of every symbol, and `cudaDeviceReset` puts the initial value back.
)",
    R"(
- A warm-up launch before the upload, when another launch follows it.
- An upload to each device in a loop, and an upload that is repeated after the reset.
- Any order that the code does not show.
)",
    run};

} // namespace cuconst
