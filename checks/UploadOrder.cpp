#include "analysis/findings/Check.h"

namespace cuconst {
namespace {

constexpr Risk ReadsTooEarly{"a kernel may read the symbol before an upload to its device",
                             "upload on every path to the launch, or write an initialiser such as "
                             "'= {}' if zeros are meant"};

/// The flags that have been reported, each as a graph and a path condition in it.
using Flags = std::set<std::pair<const EventGraph *, uint32_t>>;

/// Checks a use that, on some paths, finds no byte of its symbol uploaded.
class BlankUse {
public:
  BlankUse(const Results &results, const GraphState &state, const Use &use, Flags &flags,
           Findings &out)
      : results(results), state(state), graph(state.graph), conditions(state.conditions), use(use),
        launch(*use.event), symbol(*use.symbol), uploads(state.states.uploadsOf(symbol)),
        flags(flags), out(out) {}

  void check(Condition blank) {
    const Condition wiped =
        conditions.both(blank, pathsOf(conditions, use.definitions, [](const Definition &each) {
                          return each.kind == Definition::Reset;
                        }));
    const Condition uploadedHere = uploadedBefore(true);
    const Condition uploadedElsewhere = uploadedBefore(false);
    const Condition lost = conditions.both(wiped, uploadedHere);
    const Condition astray = conditions.both(blank, !lost, uploadedElsewhere);
    if (graph.kind == EventGraph::OnTwoDevices)
      return checkSecondDevice(blank, astray);
    // An initialiser will do, unless an upload was meant to replace it.
    Condition faulty = symbol->hasInitialiser ? conditions.either(lost, astray) : blank;
    // What came before an entry point is its callers' concern. But a reset undoes all of that, and
    // an upload in this very call was meant for this launch.
    if (!state.startsProgram() && isLeftToCallers())
      faulty = conditions.both(faulty,
                               conditions.either(wiped, conditions.both(astray, uploadedInCall())));
    if (!faulty.isPossible() || state.readsOf(use).possible.empty() ||
        !confirm(faulty, conditions.either(uploadedHere, uploadedElsewhere)))
      return;
    const auto isCause = [&](Condition paths) {
      return graph.certaintyOf(conditions.both(paths, faulty), launch).isReal();
    };
    const bool isLost = isCause(lost);
    if (!isLost && isCause(astray))
      return reportDevice(conditions.both(astray, faulty));
    if (!isLost && mayWaitForUpload(faulty))
      return;
    if (isLost || (isCause(wiped) && !state.startsProgram()))
      reportReset(faulty);
    else
      reportOrder(faulty);
  }

private:
  /// The first call has uploaded, and the second surely skips that.
  void checkSecondDevice(Condition blank, Condition astray) {
    const Event *upload = nearestUpload(astray, true);
    if (!launch.call || !upload || uploads.back()->call ||
        flags.contains({&graph, upload->condition.handle}))
      return;
    certainty = graph.certaintyOf(blank, launch);
    if (certainty.level == Certainty::Certain && results.isSetOnlyByCalls(symbol) &&
        state.readsOf(use).isSurelyRead)
      reportOnce(*upload, results.driver.choice);
  }

  /// In `for (;;) { if (isReady()) launch(); else upload(); }`, the unknown test may be what holds
  /// the launch back until a later trip. That gives a gap.
  bool mayWaitForUpload(Condition faulty) {
    constexpr size_t Nearest = 4;
    const auto isRepeat = [&](const Use &other) {
      return other.event != &launch && other.event->site == launch.site;
    };
    if (state.startsProgram() && llvm::none_of(state.uses, isRepeat))
      return false;
    const llvm::ArrayRef<const Event *> writers = state.states.writersOf(symbol);
    const size_t before = llvm::lower_bound(writers, &launch) - writers.begin();
    for (const Event *writer :
         writers.drop_front(before - std::min(before, Nearest)).take_front(2 * Nearest)) {
      if (writer < &launch && conditions.meet(writer->condition, launch.condition))
        continue;
      const Certainty wider =
          certaintyOf(conditions, faulty, conditions.either(launch.condition, writer->condition));
      if (wider.level == Certainty::Unknown)
        return !out.confirms(symbol, wider, state.facts, ReadsTooEarly);
    }
    return false;
  }

  /// The paths with an upload before the launch: to its device, or to any other.
  Condition uploadedBefore(bool onSameDevice) const {
    Condition paths = Never;
    for (const Event *upload : uploads)
      if (upload < &launch && !graph.areConcurrent(*upload, launch)) {
        const Condition same = graph.sameDevice(upload->device, launch.device, true);
        paths = conditions.either(paths,
                                  conditions.both(upload->condition, onSameDevice ? same : !same));
      }
    return paths;
  }

  /// The last upload before the launch, or else the first after it, on any of those paths.
  const Event *nearestUpload(Condition paths, bool isBefore) const {
    const Event *found = nullptr;
    for (const Event *upload : uploads)
      if ((upload < &launch) == isBefore && (isBefore || !found) &&
          conditions.meet(upload->condition, paths))
        found = upload;
    return found;
  }

  /// Another function can make the upload first, so that is a precondition of this one.
  bool isLeftToCallers() const {
    return graph.kind == EventGraph::Isolated || &state.facts != &results.host ||
           !results.settersBefore(use, state).empty() ||
           (results.program.surroundings.hasMain && results.otherUploader(symbol, graph)) ||
           (!results.isSetOnlyByCalls(symbol) && !results.otherWayToSet(symbol));
  }

  /// In a run without context, only two known device numbers are sure to differ. A function that
  /// was too long to follow has a run of its own, which answers for the device that it chooses.
  Condition uploadedInCall() const {
    const auto isFollowed = [&](const Event &event) {
      return graph.kind == EventGraph::Entry
                 ? state.facts.reasons[event.device.atom.reason].kind != Gap::Budget
                 : event.device.value().has_value();
    };
    const auto *unseen = launch.as<event::Unseen>();
    Condition paths = Never;
    if (!isFollowed(launch) || (unseen && state.facts.reasons[unseen->reason].kind == Gap::Budget))
      return paths;
    for (const Event *upload : uploads)
      if (upload < &launch && upload->call == launch.call && isFollowed(*upload))
        paths = conditions.either(paths, upload->condition);
    return paths;
  }

  /// Why `main` was not seen to call a function that uploads the symbol.
  Reason whyNotCalled(FunctionRef uploader) const {
    for (const Event &event : graph.events) {
      const auto *unseen = event.as<event::Unseen>();
      if (unseen && unseen->sets.test(symbol.index) &&
          results.host.reasons[unseen->reason].kind == Gap::ParseError)
        return results.host.reasons[unseen->reason];
    }
    const bool hasOwnName =
        !uploader->name.starts_with("operator()") && !uploader->name.starts_with("std::");
    return {.site = uploader.site(),
            .message =
                text("{0} uploads '{1}', and when it is called is not known; review that, then add "
                     "NOLINT(unseen-code)",
                     hasOwnName ? text("'{0}'", uploader->name) : "this callable", symbol.name())};
  }

  /// Whether the evidence is enough for a finding. Where it is not, there is a gap.
  bool confirm(Condition faulty, Condition uploaded) {
    if (const auto *unseen = launch.as<event::Unseen>()) {
      // Code that both sets and reads it has had a run of its own.
      if (!unseen->sets.test(symbol.index) || !results.isPreparedAtEachLaunch(symbol))
        out.confirms(symbol,
                     {Certainty::Unknown,
                      {Atom::Unknown, launch.site, unseen->reason, "what this call launches"}},
                     state.facts, ReadsTooEarly);
      return false;
    }
    certainty = graph.certaintyOf(faulty, launch);
    if (!out.confirms(symbol, certainty, state.facts, ReadsTooEarly))
      return false;
    if (!results.isSetOnlyByCalls(symbol)) {
      if (std::optional<Reason> reason = results.otherWayToSet(symbol))
        out.leaveOpen(symbol, std::move(*reason));
      return false;
    }
    if (const EventGraph *other = results.otherUploader(symbol, graph);
        other && state.startsProgram()) {
      out.leaveOpen(symbol, whyNotCalled(other->root));
      return false;
    }
    // A test before a copy of run-time size mostly turns away bad input, or a size of zero.
    const auto hasRunTimeSize = [](const Event *upload) { return !upload->upload().hasFixedSize; };
    if (certainty.level != Certainty::Certain && !uploads.empty() &&
        llvm::all_of(uploads, hasRunTimeSize) &&
        !graph.certaintyOf(conditions.both(faulty, uploaded), launch).isReal())
      return out.confirms(symbol, {Certainty::Unknown, certainty.atom}, state.facts, ReadsTooEarly);
    // The kernel may test what the host has tested.
    if (!state.readsOf(use).isSurelyRead && certainty.level != Certainty::Certain) {
      out.unproven(symbol, launch.site,
                   {"this launch can come before an upload to its device, and its kernel reads the "
                    "symbol under a condition",
                    ReadsTooEarly.step});
      return false;
    }
    return out.seesAllHostUsesOf(symbol);
  }

  Finding &report(const Event &at, std::string message) {
    Finding &finding = out.about(symbol, at.site.location(), std::move(message));
    if (certainty.level != Certainty::Certain)
      finding.warning().note(certainty.atom.site.location(),
                             text("depending on {0}", certainty.atom.subject));
    else if (!state.readsOf(use).isSurelyRead)
      finding.assuming(
          {state.readsOf(use).where.location(), "assuming that the kernel comes to this read"});
    return finding;
  }

  void reportReset(Condition faulty) {
    const Event *upload = nearestUpload(faulty, true);
    const auto *reset = llvm::find_if(use.definitions, [&](const Definition &each) {
      return each.kind == Definition::Reset && conditions.meet(each.condition, faulty);
    });
    Finding &finding =
        report(
            *reset->event,
            text("this reset undoes the upload to '{0}', so the next kernel reads {1}; upload it "
                 "again after the reset",
                 symbol.name(), symbol->hasInitialiser ? "its initial value" : "zeros"))
            .note(upload ? upload->site.location() : Location(), "uploaded here")
            .note(launch.site.location(), "read by this launch");
    if (symbol->hasInitialiser)
      finding.warning();
  }

  /// One call has made both the upload and this launch, and a later one makes only the launch.
  bool skipsUpload(const Event &upload) const {
    return llvm::any_of(state.uses, [&](const Use &other) {
      return other.symbol == &symbol && other.event->site == launch.site && &upload < other.event &&
             other.event < &launch &&
             graph.commonContext(upload, *other.event) > graph.commonContext(upload, launch);
    });
  }

  /// Uploads with one path condition stand behind one flag, which is one mistake.
  void reportOnce(const Event &upload, Site choice = {}) {
    if (flags.emplace(&graph, upload.condition.handle).second)
      report(upload, text("'{0}' is uploaded only once for all devices, so kernels on a second "
                          "device do not see the data; keep the flag for each device",
                          symbol.name()))
          .note(launch.site.location(), "read here on another device")
          .note(choice.location(), "the device is chosen here")
          .warning();
  }

  void reportDevice(Condition paths) {
    const Event &upload = *nearestUpload(paths, true);
    const std::optional<int64_t> from = upload.device.value();
    const std::optional<int64_t> to = launch.device.value();
    const bool hasOneDevice = llvm::all_of(uploads, [&](const Event *each) {
      return each > &launch || each->device == upload.device;
    });
    if (!to && !hasOneDevice && from)
      return out.unproven(symbol, launch.device.atom.site,
                          {"this may choose a device that none of the uploads has gone to",
                           "upload after choosing the device"});
    if (skipsUpload(upload)) {
      reportOnce(upload);
      return;
    }
    const std::string fault =
        to >= 0 && from >= 0 && hasOneDevice
            ? text("this kernel runs on device {0}, but '{1}' was uploaded only to device {2}, so "
                   "it does not see the data",
                   *to, symbol.name(), *from)
        : to >= 0 && (from || certainty.level == Certainty::Certain)
            ? text("this kernel runs on device {0}, but '{1}' was uploaded only to other devices, "
                   "so it does not see the data",
                   *to, symbol.name())
            : text("this kernel can run on another device than the one that '{0}' was uploaded to",
                   symbol.name());
    report(launch, fault + "; upload it after each cudaSetDevice")
        .note(upload.site.location(), "uploaded here")
        .warning();
  }

  void reportOrder(Condition faulty) {
    constexpr const char *OrZeros = "or write '= {}' if zeros are meant";
    if (const Event *late = nearestUpload(faulty, false)) {
      // A later launch that gets the data shows that this one may be a warm-up.
      const bool isReadLater = llvm::any_of(state.uses, [&](const Use &other) {
        return other.symbol == &symbol && other.event > late;
      });
      Finding &finding =
          report(*late,
                 text("'{0}' is first uploaded after the launch that reads it, so that kernel "
                      "reads zeros{1}; upload it before the launch, {2}",
                      symbol.name(), state.startsProgram() ? "" : " in the first call", OrZeros))
              .note(launch.site.location(), "launched here")
              .assuming(results.assumptionOn(symbol));
      if (isReadLater || !state.startsProgram())
        finding.warning();
      return;
    }
    const SymbolUse &all = results.host.useOf(symbol);
    const Site upload = !uploads.empty()      ? uploads.front()->site
                        : all.uploads.empty() ? all.deadUpload
                                              : results.host.symbolCalls[all.uploads[0]].site;
    if (!upload)
      return out.unproven(symbol, launch.site,
                          {"host code names the symbol, but no upload is seen before this launch",
                           ReadsTooEarly.step});
    report(launch, text(uploads.empty() ? "no run reaches the upload of '{0}', so this kernel "
                                          "reads zeros; upload it on the way to the launch, {1}"
                                        : "a path to this launch misses the upload of '{0}', so "
                                          "the kernel reads zeros; upload it on every path, {1}",
                        symbol.name(), OrZeros))
        .note(upload.location(), "the upload")
        .assuming(results.assumptionOn(symbol))
        .warning();
  }

  const Results &results;
  const GraphState &state;
  const EventGraph &graph;
  Conditions &conditions;
  const Use &use;
  const Event &launch;
  const Symbol &symbol;
  const llvm::ArrayRef<const Event *> uploads;
  Flags &flags;
  Findings &out;
  Certainty certainty;
};

} // namespace

/// For an entry point that returns without its upload: the reset that undoes it, or else the
/// upload, after which it makes another device current. Null if a caller can rely on this function
/// to set the symbol.
static const Event *uploadInVain(const GraphState &state, const Symbol &symbol) {
  const auto end = llvm::find_if(state.graph.events, std::mem_fn(&Event::is<event::Return>));
  const llvm::ArrayRef<const Event *> uploads = state.states.uploadsOf(symbol);
  if (end == state.graph.events.end() || uploads.empty() || uploads.front() > &*end ||
      state.isExhausted())
    return nullptr;
  const auto leavesUnset = [&](const Event &event) {
    return !event.is<event::Return>() ||
           llvm::all_of(state.states.reaching(event, symbol, event.condition),
                        std::mem_fn(&Definition::isUnset));
  };
  if (!std::all_of(end, state.graph.events.end(), leavesUnset))
    return nullptr;
  const Event *reset = state.states.reaching(*end, symbol, end->condition).front().event;
  return reset ? reset : uploads.front();
}

/// A launch may leave the upload to its callers only if some function can make it for them.
static void checkPreconditions(const Results &results, Findings &out) {
  std::map<const Symbol *, const Use *> needs;
  for (const GraphState &state : results.graphs)
    for (const Use &use : state.uses)
      if (use.isLaunch() && state.graph.kind == EventGraph::Entry &&
          state.states.writersOf(*use.symbol).empty() && !(*use.symbol)->hasInitialiser &&
          results.isSetOnlyByCalls(*use.symbol))
        needs.try_emplace(use.symbol, &use);
  for (const auto &[symbol, use] : needs) {
    const Event *upload = nullptr;
    const bool isMet = llvm::any_of(results.graphs, [&](const GraphState &state) {
      return !state.states.uploadsOf(*symbol).empty() && !(upload = uploadInVain(state, *symbol));
    });
    if (!isMet && upload && out.seesAllHostUsesOf(*symbol))
      out.about(*symbol, upload->site.location(),
                text("each function that uploads '{0}' then resets the device or makes another one "
                     "current, so "
                     "a kernel that is launched next reads zeros; upload it last",
                     symbol->name()))
          .note(use->event->site.location(), "read by this launch")
          .warning();
  }
}

static void run(const Results &results, Findings &out) {
  Flags flags;
  const auto check = [&](const GraphState &state, const Use &use) {
    if (const Condition blank = state.blankPathsOf(use);
        blank.isPossible() && !out.hasReported(*use.symbol))
      BlankUse(results, state, use, flags, out).check(blank);
  };
  out.forEachGraph([&](const GraphState &state) {
    for (const Use &use : state.uses)
      check(state, use);
  });
  for (const GraphState &state : results.libraryGraphs)
    for (const Use &use : state.isExhausted() ? llvm::ArrayRef<Use>() : llvm::ArrayRef(state.uses))
      check(state, use);
  // In the order of the uploads, so that a flag is reported at the first one behind it.
  for (const GraphState &state : results.twoDeviceGraphs)
    for (const Event &event : state.graph.events)
      for (const Use &use :
           event.is<event::Upload>() ? llvm::ArrayRef(state.uses) : llvm::ArrayRef<Use>())
        if (use.symbol == event.upload().symbol)
          check(state, use);
  checkPreconditions(results, out);
}

extern const Check UploadOrder{"upload-order",
                               Question::Set,
                               "an upload that comes after the launch or on another path, is lost "
                               "to a reset, or reaches another device",
                               R"(
A kernel sees the uploads that were made before its launch, on its own device, since that device's
last reset. Each device has its own copy of every symbol, and `cudaDeviceReset` puts the initial value back.
)",
                               R"(
- A warm-up launch before the upload, if the symbol has an initialiser such as `= {}`.
- A launch whose arguments keep its kernel from reading the symbol.
- An upload and a launch that stand behind the same test.
- An upload to each device in a loop, and an upload that is repeated after the reset.
- A flag for each device, and a library whose caller can upload first.
)",
                               run};

} // namespace cuconst
