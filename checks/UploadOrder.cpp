#include "analysis/evidence/Check.h"
#include "analysis/evidence/EarlyLaunch.h"
#include "analysis/host/Ordering.h"

#include "llvm/ADT/MapVector.h"

namespace cuconst {
namespace {

struct History {
  /// One for each change of device.
  std::vector<const Event *> uploads;
  const Event *latestUpload = nullptr;
  /// The first unseen code that may have set it, and the last.
  const Event *firstUnseenSet = nullptr;
  const Event *lastUnseenSet = nullptr;
  /// Since the last upload: a reset, and unseen code that may have made one.
  const Event *reset = nullptr;
  const Event *unseenReset = nullptr;
  /// The first launch, or unseen code, that reads it before any upload; the upload that comes
  /// next; and the reader after that.
  const Event *earlyReader = nullptr;
  const Event *lateUpload = nullptr;
  const Event *nextReader = nullptr;
  const Event *firstLaunch = nullptr;
  /// The upload that the next launch rests on: the first, or the first after a reset.
  const Event *awaitedUpload = nullptr;
  /// The call that chose a launch's device, if that may not be the upload's.
  Site unknownDevice;
};

DoubtId doubtOf(const Event *event) {
  const auto *unseen = event ? event->as<event::Unseen>() : nullptr;
  return unseen ? unseen->doubt : None;
}

class OrderCheck {
public:
  OrderCheck(const Evidence &evidence, const Trace &trace, const Ordering &ordering, Findings &out)
      : evidence(evidence), trace(trace), ordering(ordering), out(out) {}

  void run() {
    for (const Event &event : trace.events) {
      if (const auto *unseen = event.as<event::Unseen>())
        passUnseen(event, *unseen);
      else if (event.is<event::Upload>())
        upload(event);
      else if (event.is<event::Reset>())
        reset(event);
      else if (const auto *made = event.as<event::Launch>())
        for (const SymbolRead &read : evidence.device.readsOf(made->kernel))
          launch(event, *read.symbol, histories[read.symbol]);
    }
    for (const auto &[symbol, history] : histories) {
      checkLateUpload(*symbol, history);
      doubtDevice(*symbol, history);
    }
  }

private:
  static void noteReader(const Event &event, History &history) {
    // A launch that we see says more than code that may launch.
    Event const *&slot = history.lateUpload ? history.nextReader : history.earlyReader;
    const bool isDue = history.lateUpload || history.uploads.empty();
    if (isDue && (!slot || (slot->is<event::Unseen>() && event.is<event::Launch>())))
      slot = &event;
  }

  static void noteUnseenSet(const Event &event, History &history) {
    history.lastUnseenSet = &event;
    if (!history.firstUnseenSet)
      history.firstUnseenSet = &event;
  }

  void passUnseen(const Event &event, const event::Unseen &unseen) {
    if (unseen.mayReset)
      for (History &history : llvm::make_second_range(histories))
        history.unseenReset = &event;
    for (const unsigned index : unseen.sets)
      noteUnseenSet(event, histories[&evidence.program.variables[index]]);
    for (const unsigned index : unseen.reads)
      noteReader(event, histories[&evidence.program.variables[index]]);
  }

  void upload(const Event &event) {
    const Symbol *symbol = event.upload().symbol;
    if (!symbol) {
      for (const Symbol *each : evidence.program.symbols)
        if (evidence.host.useOf(*each).mayBeSet)
          noteUnseenSet(event, histories[each]);
      return;
    }
    History &history = histories[symbol];
    if (history.earlyReader && !history.lateUpload)
      history.lateUpload = &event;
    if (history.uploads.empty() || history.reset)
      history.awaitedUpload = &event;
    if (history.uploads.empty() || history.uploads.back()->device.identity != event.device.identity)
      history.uploads.push_back(&event);
    history.latestUpload = &event;
    history.reset = history.unseenReset = nullptr;
    checkOnceFlag(event, *symbol);
  }

  void reset(const Event &event) {
    for (History &history : llvm::make_second_range(histories)) {
      const bool losesUpload = history.uploads.size() == 1 &&
                               history.uploads[0]->device.identity == event.device.identity;
      if (losesUpload && (!history.reset || !ordering.leadsTo(*history.reset, event)))
        history.reset = &event;
    }
  }

  /// Unread code may decide whether the upload runs: by a condition, or by throwing before it.
  void wantDoubtsOnUpload(const Event &upload, const Event &launch) {
    out.want(ordering.leadsTo(upload, launch) ? None : ordering.doubtOnWay(upload, launch));
    if (upload.thrower > launch.thrower)
      out.want(upload.thrower);
  }

  /// A thread's events stand where it is started, but it may still be on its way to the upload.
  void doubtOtherThread(const Event &launch, const Symbol &symbol, const History &history) {
    if (trace.kind != Trace::Main || symbol->hasInitialiser || history.firstUnseenSet ||
        !ordering.areConcurrent(*history.uploads.front(), launch) ||
        !ordering.areConcurrent(*history.latestUpload, launch))
      return;
    out.doubt(symbol, {.site = launch.site,
                       .message = text("another thread uploads '{0}', and whether this launch "
                                       "waits for it is not known; join that thread first",
                                       symbol.name())});
  }

  void launch(const Event &event, const Symbol &symbol, History &history) {
    noteReader(event, history);
    if (!history.uploads.empty()) {
      if (const Event *upload = std::exchange(history.awaitedUpload, nullptr)) {
        wantDoubtsOnUpload(*upload, event);
        doubtOtherThread(event, symbol, history);
      }
      if (history.unseenReset > history.lastUnseenSet)
        out.doubt(symbol, doubtOf(history.unseenReset));
      checkReset(event, symbol, history);
      checkDevice(event, symbol, history);
      noteUnknownDevice(event, history);
    }
    if (!history.firstLaunch)
      history.firstLaunch = &event;
  }

  /// Whether nothing unseen can have set the symbol. If something can, that is a doubt.
  bool missesNoUpload(const Symbol &symbol, const Event *unseenSet) {
    if (unseenSet && unseenSet->is<event::Upload>())
      out.doubt(symbol,
                {.site = unseenSet->site,
                 .message = "which symbol this uploads is not known; name the symbol in the call"});
    out.doubt(symbol, doubtOf(unseenSet));
    return !unseenSet && out.seesAllHostUsesOf(symbol);
  }

  /// Why `main` was not seen to call a function that uploads the symbol.
  Doubt whyNotCalled(Routine uploader, const Symbol &symbol) const {
    for (const Event &event : trace.events) {
      const auto *unseen = event.as<event::Unseen>();
      if (unseen && unseen->sets.test(symbol.index) &&
          evidence.host.doubts[unseen->doubt].kind == Gap::ParseError)
        return evidence.host.doubts[unseen->doubt];
    }
    const bool hasOwnName =
        !uploader->name.starts_with("operator()") && !uploader->name.starts_with("std::");
    return {.site = uploader.site(),
            .message =
                text("{0} uploads '{1}', and when it is called is not known; call it from main",
                     hasOwnName ? text("'{0}'", uploader->name) : "this callable", symbol.name())};
  }

  /// Whether the trace holds every upload since the program's start.
  bool startsEmpty(const Symbol &symbol) {
    if (std::optional<Doubt> doubt = evidence.doubtOnOtherFolders(symbol);
        doubt && trace.kind == Trace::Main)
      out.doubt(symbol, std::move(*doubt));
    if (trace.kind == Trace::Alone || !evidence.isSetOnlyByCalls(symbol))
      return false;
    const Trace *other = evidence.otherUploader(symbol, trace);
    if (other && trace.kind == Trace::Main)
      out.doubt(symbol, whyNotCalled(other->root, symbol));
    // A library's caller may have used any of its functions before this one.
    return !other &&
           (trace.kind == Trace::Main || !evidence.isSetByOtherExport(symbol, trace.root));
  }

  /// Whether a run that reaches `later` has passed `earlier`, on the same thread or before it.
  bool surelyPrecedes(const Event &earlier, const Event &later) {
    out.want(ordering.doubtOnWay(earlier, later));
    out.want(ordering.doubtOnWay(later, earlier));
    return ordering.leadsTo(earlier, later) && !ordering.areConcurrent(earlier, later);
  }

  void checkReset(const Event &event, const Symbol &symbol, const History &history) {
    const Event *reset = history.reset;
    if (!reset || reset->device.identity != event.device.identity ||
        evidence.host.useOf(symbol).addressIsLost || !surelyPrecedes(*reset, event))
      return;
    if (!missesNoUpload(symbol, history.lastUnseenSet > reset ? history.lastUnseenSet : nullptr))
      return;
    out.about(symbol, reset->site.location(),
              text("this reset undoes the upload to '{0}', so the next kernel reads {1}; upload it "
                   "again after the reset",
                   symbol.name(), symbol->hasInitialiser ? "its initial value" : "zeros"))
        .note(history.uploads[0]->site.location(), "uploaded here")
        .note(event.site.location(), "read by this launch");
  }

  /// The program chose a device after the only upload, and we can tell just one of the two.
  void noteUnknownDevice(const Event &event, History &history) const {
    const Device &uploaded = history.uploads[0]->device;
    const bool isOnlyOneKnown = uploaded.number
                                    ? !event.device.number
                                    : event.device.number && uploaded.chosenAt && !uploaded.varies;
    if (!history.unknownDevice && trace.kind == Trace::Main && history.uploads.size() == 1 &&
        isOnlyOneKnown)
      history.unknownDevice = event.device.chosenAt;
  }

  void doubtDevice(const Symbol &symbol, const History &history) {
    if (history.unknownDevice && !out.hasReported(symbol))
      out.doubt(symbol, {.site = history.unknownDevice,
                         .message = "whether this chooses the device that got the upload is not "
                                    "known; upload after choosing the device"});
  }

  void checkDevice(const Event &event, const Symbol &symbol, const History &history) {
    const Event &last = *history.uploads.back();
    const Event *first = history.firstLaunch;
    const std::optional<int64_t> device = event.device.number;
    const bool missesDevice = device && llvm::all_of(history.uploads, [&](const Event *each) {
                                return each->device.number
                                           ? each->device.number != device
                                           : *device >= 0 && each->device.lowest > *device;
                              });
    const bool changesDevice =
        (event.device.varies && last.device.identity != event.device.identity) ||
        (device && first && first->device.number && first->device.number != device);
    const bool hasOtherDevice = changesDevice && !last.device.varies;
    if (!missesDevice && !(hasOtherDevice && history.uploads.size() == 1))
      return;
    if (!startsEmpty(symbol) || !missesNoUpload(symbol, history.firstUnseenSet))
      return;
    // One call made both the upload and this launch, and a later one has made only the launch.
    const bool skipsUpload = first && first->site == event.site && first > &last &&
                             trace.commonContext(last, *first) > trace.commonContext(last, event);
    if (skipsUpload)
      reportOnce(last, symbol).note(event.site.location(), "read here on another device");
    else if (missesDevice && !last.device.number)
      out.about(
             symbol, event.site.location(),
             text("this kernel runs on device {0}, but '{1}' was uploaded only to other devices, "
                  "so it does not see the data; upload it after each cudaSetDevice",
                  *device, symbol.name()))
          .note(last.site.location(), "uploaded here")
          .warning();
    else if (missesDevice && *device >= 0 && last.device.number >= 0)
      out.about(symbol, event.site.location(),
                text("this kernel runs on device {0}, but '{1}' was uploaded only to device {2}, "
                     "so it does not see the data; "
                     "upload it after each cudaSetDevice",
                     *device, symbol.name(), *last.device.number))
          .note(last.site.location(), "uploaded here")
          .warning();
    else
      out.about(symbol, event.site.location(),
                text("kernels read '{0}' on several devices, but it was uploaded to only one; "
                     "upload it after each cudaSetDevice",
                     symbol.name()))
          .note(last.site.location(), "uploaded here")
          .warning();
  }

  Finding &reportOnce(const Event &upload, const Symbol &symbol) {
    return out
        .about(symbol, upload.site.location(),
               text("'{0}' is uploaded only once for all devices, so kernels on a second device do "
                    "not see the data; "
                    "keep the flag for each device",
                    symbol.name()))
        .warning();
  }

  /// The upload stands behind a flag that all devices share.
  void checkOnceFlag(const Event &event, const Symbol &symbol) {
    // Code that picks its own devices behind the flag, as in a loop over all, serves every thread.
    const bool picksOwnDevice = trace.guards[event.device.chosenUnder].isOnce;
    const Site elsewhere = picksOwnDevice ? Site() : evidence.host.threadChoosesDevice;
    if (!trace.guards[event.guard].isOnce || !(event.device.varies || elsewhere) ||
        !evidence.readerOf(symbol))
      return;
    const uint32_t flag = flagOf(event);
    if (!flags.contains(flag) && !isReadBehindFlag(event, symbol) && flags.insert(flag).second)
      reportOnce(event, symbol)
          .note(event.device.varies ? trace.root.site().location() : elsewhere.location(),
                event.device.varies ? "the caller chooses the device"
                                    : "each thread chooses its device here");
  }

  /// The outermost of the event's guards that tests a flag, or 0.
  uint32_t flagOf(const Event &event) const {
    uint32_t flag = trace.guards[event.guard].isOnce ? event.guard : 0;
    while (trace.guards[trace.guards[flag].parent].isOnce)
      flag = trace.guards[flag].parent;
    return flag;
  }

  /// If the next reader stands behind the flag too, that flag is not about the upload.
  bool isReadBehindFlag(const Event &upload, const Symbol &symbol) const {
    const auto reads = [&](const Event &event) { return evidence.mayRead(event, symbol); };
    const auto later = trace.eventsFrom(upload);
    const Event *reader = llvm::find_if(later, reads);
    return reader != later.end() && flagOf(*reader) == flagOf(upload);
  }

  /// A launch under a condition may be waiting for a later trip or call. That cannot be if no
  /// launch at all gets the upload.
  bool isUploadInVain(const EarlyLaunch &early, const History &history) {
    const bool isOneThread = !early.launch.thread && !history.lateUpload->thread;
    if (trace.kind != Trace::Main || !isOneThread || history.nextReader || !early.surelyReads())
      return false;
    const EarlyLaunch::Others others = early.otherReaders();
    if (others == EarlyLaunch::Others::Unfollowed && startsEmpty(early.symbol))
      out.doubt(early.symbol,
                {Gap::Budget, early.launch.site,
                 text("this launch may come before the upload of '{0}', and whether a later one "
                      "gets it is not known; upload it before the launch",
                      early.symbol.name())});
    return others == EarlyLaunch::Others::None;
  }

  /// The program has an upload, but the values in `main` keep every run from it.
  void checkUnreachedUpload(const Symbol &symbol, const Event &reader) {
    const SymbolUse &use = evidence.host.useOf(symbol);
    const Site upload =
        use.uploads.empty() ? use.deadUpload : evidence.host.symbolCalls[use.uploads[0]].site;
    if (!reader.is<event::Launch>() || trace.kind != Trace::Main || !upload ||
        !EarlyLaunch{evidence, trace, symbol, reader}.surelyReads() || !startsEmpty(symbol) ||
        !missesNoUpload(symbol, nullptr))
      return;
    out.about(symbol, reader.site.location(),
              text("no run reaches the upload of '{0}', so this kernel reads zeros; upload it on "
                   "the way to the launch",
                   symbol.name()))
        .note(upload.location(), "the upload")
        .assuming(evidence.assumptionOn(symbol))
        .warning();
  }

  void checkLateUpload(const Symbol &symbol, const History &history) {
    const Event *early = history.earlyReader;
    if (!early || symbol->hasInitialiser || !symbol.isConstant() ||
        !evidence.host.useOf(symbol).mayBeSet)
      return;
    const Event *unseenSet = history.firstUnseenSet;
    const Event *late = history.lateUpload;
    if (!late && !unseenSet)
      return checkUnreachedUpload(symbol, *early);
    const Event *next = history.nextReader;
    // Another launch after the upload makes the first a warm-up, unless a loop repeats it.
    const bool isRepeated =
        next && next->is<event::Launch>() && next->site == early->site &&
        trace.contexts[next->context].route == trace.contexts[early->context].route;
    const EarlyLaunch launched{evidence, trace, symbol, *early};
    const bool isFollowed = next && next->is<event::Launch>() && !isRepeated;
    const bool isLeftBehind =
        isFollowed && early->is<event::Launch>() && launched.onlyEverGetsZeros(*late);
    const bool isWarmUp = isFollowed && !isLeftBehind;
    // Code that both sets and reads it, and that we did not follow here, had a run of its own.
    const bool isSelfContained = early->is<event::Unseen>() && unseenSet && unseenSet <= early &&
                                 evidence.isPreparedAtEachLaunch(symbol);
    if (isWarmUp || isSelfContained)
      return;
    const bool isConditional = late && early->is<event::Launch>() && !surelyPrecedes(*early, *late);
    if ((isConditional && !isUploadInVain(launched, history)) || !startsEmpty(symbol))
      return;
    if (!missesNoUpload(symbol, !late || unseenSet <= early ? unseenSet : nullptr))
      return;
    if (early->is<event::Unseen>() || (next && next->is<event::Unseen>()))
      return out.doubt(symbol, doubtOf(early->is<event::Unseen>() ? early : next));
    const char *when = isRepeated                   ? " on the loop's first trip"
                       : trace.kind == Trace::Entry ? " in the first call"
                       : isConditional              ? " whenever it runs"
                                                    : "";
    Finding &finding = out.about(symbol, late->site.location(),
                                 text("'{0}' is first uploaded after the launch that reads it, so "
                                      "that kernel reads zeros{1}; upload it before the launch",
                                      symbol.name(), when))
                           .note(early->site.location(), "launched here")
                           .assuming(evidence.assumptionOn(symbol));
    if (isLeftBehind)
      finding.assuming({early->site.location(),
                        "assuming that this is no warm-up, as its kernel is not launched again"});
    if (*when)
      finding.warning();
  }

  const Evidence &evidence;
  const Trace &trace;
  const Ordering &ordering;
  Findings &out;
  llvm::MapVector<const Symbol *, History> histories;
  /// The guards that have been reported.
  llvm::DenseSet<uint32_t> flags;
};

} // namespace

static void run(const Evidence &evidence, Findings &out) {
  for (const auto &[trace, ordering] : evidence.traces())
    OrderCheck(evidence, trace, ordering, out).run();
}

extern const Check UploadOrder{
    "upload-order",
    "an upload that comes after the launch, is lost to a reset, or reaches another device",
    R"(
A kernel sees the uploads that were made before its launch, on its own device, since that device's
last reset. Each device has its own copy of every symbol, and `cudaDeviceReset` puts the initial value back.
)",
    R"(
- A warm-up launch before the upload: its kernel runs again after it, or is named like `warmUp` or `dummy`.
- A first launch that gets zero, where the symbol is then uploaded several times for another kernel.
- An upload to each device in a loop, and an upload that is repeated after the reset.
- A flag for each device, and a library whose caller can upload first.
)",
    run};

} // namespace cuconst
