#include "analysis/findings/Check.h"
#include "analysis/ir/ListAt.h"
#include "analysis/sharing/LaggingCopies.h"

namespace cuconst {
namespace {

constexpr Risk GoesStale{
    "the source of an upload may change before a kernel reads the old values",
    "upload again after the change, or upload from a copy that nothing changes"};

const event::HostWrite &changeOf(const Event &write) { return *write.as<event::HostWrite>(); }

/// Compares each use with what the host has written to the sources of its definitions.
class StaleCheck {
public:
  StaleCheck(const Results &results, const GraphState &state, Findings &out)
      : results(results), state(state), graph(state.graph), out(out) {
    for (const Event &event : graph.events)
      if (const auto *write = event.as<event::HostWrite>()) {
        writes[write->buffer].push_back(&event);
        ++repeats[{event.site, write->bytes.begin}];
      } else if (const auto *use = event.as<event::OtherUse>()) {
        staging.insert(use->buffer);
      } else if (const auto *upload = event.as<event::Upload>(); upload && upload->source) {
        noteSource(*upload);
      } else if (const auto *unseen = event.as<event::Unseen>()) {
        for (const unsigned index : unseen->sets)
          lastUnseenSet[index] = &event;
      }
  }

  void check(const Use &use) {
    const Symbol &symbol = *use.symbol;
    for (const Definition &definition : use.definitions) {
      if (definition.kind != Definition::Uploaded)
        continue;
      const event::Upload &upload = definition.event->upload();
      firstUses.try_emplace(definition.event, use.event);
      if (upload.sourceIsScratch || staging.contains(upload.source) ||
          !writes.contains(upload.source) || results.otherUploader(symbol, graph))
        continue;
      const std::vector<const Event *> &last = lastWrites(symbol, upload.source, use.event->device);
      for (auto write = llvm::upper_bound(last, definition.event);
           write != last.end() && *write < use.event && !out.hasReported(symbol); ++write)
        checkWrite(use, definition, **write);
    }
  }

private:
  /// A buffer whose bytes also go to another symbol is no mirror of either.
  void noteSource(const event::Upload &upload) {
    std::vector<const event::Upload *> &earlier = bySource[upload.source];
    const auto isOtherUse = [&](const event::Upload *other) {
      const bool isTwin =
          upload.symbol && other->symbol && other->symbol->name() == upload.symbol->name();
      return !isTwin && other->sourceBytes.overlaps(upload.sourceBytes);
    };
    if (llvm::any_of(earlier, isOtherUse))
      staging.insert(upload.source);
    llvm::erase_if(earlier,
                   [&](const event::Upload *other) { return other->symbol == upload.symbol; });
    earlier.push_back(&upload);
  }

  /// The writes to the buffer that no upload of the symbol to that device can follow. Any other
  /// statement is the program's way of preparing an upload, on its last trip too.
  const std::vector<const Event *> &lastWrites(const Symbol &symbol, BufferId buffer,
                                               const Device &device) {
    const auto [known, isNew] =
        unrefreshed.try_emplace({&symbol, buffer, device.number.term, device.number.offset});
    if (!isNew)
      return known->second;
    const llvm::ArrayRef<const Event *> uploads = state.states.uploadsOf(symbol);
    std::set<uint64_t> refreshed;
    for (const Event *write : listAt(writes, buffer)) {
      const auto follows = [&](const Event *upload) {
        return upload->call == write->call &&
               state.conditions
                   .both(write->condition, upload->condition,
                         graph.sameDevice(upload->device, device, true))
                   .isPossible();
      };
      const uint64_t statement = graph.statementOf(*write);
      if (!refreshed.contains(statement) &&
          (lastUnseenSet.lookup(symbol.index) > write ||
           std::any_of(llvm::upper_bound(uploads, write), uploads.end(), follows)))
        refreshed.insert(statement);
    }
    llvm::copy_if(
        listAt(writes, buffer), std::back_inserter(known->second), [&](const Event *write) {
          return !changeOf(*write).restores && !refreshed.contains(graph.statementOf(*write));
        });
    return known->second;
  }

  /// The paths on which a write before the launch puts the uploaded value back.
  Condition restoredPaths(const Event &write, const Event &launch) const {
    const llvm::ArrayRef<const Event *> all = listAt(writes, changeOf(write).buffer);
    Condition paths = Never;
    for (const auto *later = llvm::upper_bound(all, &write); later != all.end() && *later < &launch;
         ++later)
      if (changeOf(**later).restores && changeOf(**later).bytes == changeOf(write).bytes)
        paths = state.conditions.either(paths, (*later)->condition);
    return paths;
  }

  /// Whether the program keeps the data in that buffer. If not, it may have put the buffer to
  /// another use.
  bool isMirror(const Event &uploaded, const Event &write) {
    const event::Upload &upload = uploaded.upload();
    const event::HostWrite &change = changeOf(write);
    const Type &type = upload.symbol->type();
    const bool isStructure = !type.isArray && !type.members.empty();
    const bool isFilledLate =
        upload.data.isBlankAt(isStructure ? upload.targetOf(change.bytes) : Bytes());
    const bool isSetByOtherMethod =
        upload.sourceIsMember && change.setsValue &&
        graph.commonContext(uploaded, write) < graph.contexts[uploaded.context].owner;
    return upload.sourceIsGlobal || upload.sourceIsPinned || firstUses[&uploaded] < &write ||
           repeats[{write.site, change.bytes.begin}] > 1 || isSetByOtherMethod || isFilledLate;
  }

  void checkWrite(const Use &use, const Definition &definition, const Event &write) {
    const Symbol &symbol = *use.symbol;
    const event::Upload &upload = definition.event->upload();
    const event::HostWrite &change = changeOf(write);
    const Bytes changed = upload.targetOf(change.bytes) & definition.bytes;
    if (!upload.sourceBytes.overlaps(change.bytes) || changed.isEmpty() ||
        !results.device.mayRead(symbol, changed) ||
        leftOpen.contains({&symbol, write.site, use.event->site}))
      return;
    const Condition paths = state.conditions.both(definition.condition, write.condition,
                                                  !restoredPaths(write, *use.event));
    if (!paths.isPossible() || state.readsOf(use).possibleIn(changed).empty())
      return;
    Certainty certainty = graph.certaintyOf(paths, *use.event);
    // Of a table, a kernel is taken to read any element. Of a structure, it has to be seen to.
    const bool isRead = symbol.type().members.empty() ||
                        llvm::any_of(state.readsOf(use).sure, [&](const SureRead &read) {
                          return read.bytes.overlaps(changed);
                        });
    if (change.isPossibleOnly)
      certainty = {Certainty::Unknown,
                   {Atom::Unknown, write.site, change.reason, "whether this call writes to it"}};
    else if (!use.isLaunch() || !isRead || results.host.useOf(symbol).addressIsLost)
      certainty = {Certainty::Unknown,
                   {Atom::Unknown, write.site, None, "whether the kernel reads what this changes"}};
    else if (!isMirror(*definition.event, write))
      certainty = {Certainty::Unknown,
                   {Atom::Unknown, write.site, None, "whether this value is meant for the symbol"}};
    if (certainty.atom.site == write.site)
      leftOpen.emplace(&symbol, write.site, use.event->site);
    if (!out.confirms(symbol, certainty, state.facts, GoesStale) || !out.seesAllHostUsesOf(symbol))
      return;
    const Site place = graph.siteIn(graph.commonContext(write, *use.event), write);
    Finding &finding = out.about(symbol, place.location(),
                                 text("this changes the data that '{0}' was uploaded from, but the "
                                      "next kernel still reads the old values; upload it again",
                                      symbol.name()));
    finding.rootCauses = {changeTo(symbol, write.site)};
    if (place != write.site)
      finding.note(write.site.location(), "changed here");
    finding.note(definition.event->site.location(), "last uploaded here")
        .note(use.event->site.location(), "read by this launch")
        .warning();
  }

  const Results &results;
  const GraphState &state;
  const EventGraph &graph;
  Findings &out;
  llvm::DenseMap<BufferId, std::vector<const Event *>> writes;
  std::map<std::pair<Site, int64_t>, unsigned> repeats;
  /// For each buffer, the last upload from it to each symbol.
  std::map<BufferId, std::vector<const event::Upload *>> bySource;
  /// The buffers that serve more than one purpose.
  std::set<BufferId> staging;
  llvm::DenseMap<unsigned, const Event *> lastUnseenSet;
  llvm::DenseMap<const Event *, const Event *> firstUses;
  std::map<std::tuple<const Symbol *, BufferId, uint64_t, int64_t>, std::vector<const Event *>>
      unrefreshed;
  std::set<std::tuple<const Symbol *, Site, Site>> leftOpen;
};

} // namespace

/// Two units' copies held the same data, and only one has been given the new data.
static void checkCopies(const Results &results, const LaggingCopy &lag, Findings &out) {
  const event::Upload &older = lag.older->upload();
  const event::Upload &update = lag.update->upload();
  if (lag.wereEqual && update.symbol->isNamedOnDevice && lag.difference == Difference::Sure)
    out.about(*older.symbol, lag.update->site.location(),
              text("this updates only the copy of '{0}' in {1}, so kernels in {2} keep the old "
                   "value; {3}",
                   older.symbol->name(), results.holderOf(*update.symbol, *older.symbol),
                   results.holderOf(*older.symbol, *update.symbol),
                   fixesForCopies(*older.symbol, *update.symbol)))
        .note(lag.older->site.location(), "the other copy was last filled here")
        .note(lag.read.location(), "and is read here")
        .warning();
}

static void run(const Results &results, Findings &out) {
  out.forEachGraph([&](const GraphState &state) {
    StaleCheck stale(results, state, out);
    for (const Use &use : state.uses)
      stale.check(use);
    for (const LaggingCopy &lag : findLaggingCopies(state))
      checkCopies(results, lag, out);
  });
}

extern const Check StaleUpload{
    "stale-upload",
    Question::Fresh,
    "a launch after the host's data, or another unit's copy, has changed and this copy has not",
    R"(
An upload is a copy, not a link. When the host later changes the array or structure that it came
from, kernels go on reading the old values until it is uploaded again. The same holds for each
file's own copy of a symbol from a header.
)",
    R"(
- A staging buffer that is filled again for another symbol or copy.
- A change that prepares the next upload, and a change of a field that the kernel does not read.
- A field that is changed and put back before the next launch.
- A local number that is used for something else after its upload.
- A local buffer or a member that is filled anew before any launch. It gives a gap, as the new values may be meant for the symbol.
)",
    run};

} // namespace cuconst
