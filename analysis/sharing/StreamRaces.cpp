#include "analysis/ir/ListAt.h"
#include "analysis/sharing/Races.h"

namespace cuconst {
namespace {

/// So many uploads of the same data are looked through, to what the symbol held before them.
constexpr unsigned MaxRepeats = 16;

struct Unordered {
  const Event *event = nullptr;
  Condition paths;
};

class StreamRaces {
public:
  explicit StreamRaces(const GraphState &state)
      : state(state), graph(state.graph), conditions(state.conditions) {}

  std::vector<Race> find() {
    llvm::DenseMap<BufferId, const Event *> lastWrites;
    for (const Event &event : graph.events) {
      if (const auto *write = event.as<event::HostWrite>())
        lastWrites[write->buffer] = &event;
      const auto isSame = [&](const Event *each) {
        return each->stream.id == event.stream.id && each->device == event.device;
      };
      if (event.is<event::Upload, event::Launch>() && llvm::none_of(streams, isSame))
        streams.push_back(&event);
    }
    // The default streams of two devices are not in order, but they share no copy.
    if (llvm::all_of(streams,
                     [&](const Event *each) { return each->stream.id == streams[0]->stream.id; }))
      streams.clear();
    for (const Event &event : graph.events)
      if (const auto *upload = event.as<event::Upload>(); upload && upload->symbol) {
        const bool mayLoseSource =
            upload->sourceIsPinned && lastWrites.lookup(upload->source) > &event;
        if (mayLoseSource || !streams.empty())
          followUpload(event, mayLoseSource);
      }
    if (streams.empty() && sourceWrites.empty())
      return {};
    for (const Event &event : graph.events)
      if (event.is<event::Launch>()) {
        for (const Use &use : state.usesAt(event))
          checkArrivals(use);
        checkLaterUploads(event);
      }
    return std::move(races);
  }

private:
  void followUpload(const Event &first, bool mayLoseSource) {
    const event::Upload &upload = first.upload();
    const auto isOfSymbol = [&](const Use &use) { return use.symbol == upload.symbol; };
    state.ordering.forEachUnordered(
        first, mayLoseSource ? llvm::ArrayRef<const Event *>() : llvm::ArrayRef(streams),
        [&](const Event &later, Condition paths) {
          if (const auto *write = later.as<event::HostWrite>()) {
            if (mayLoseSource && write->buffer == upload.source &&
                write->bytes.overlaps(upload.sourceBytes))
              sourceWrites[&first].push_back({&later, paths});
          } else if (later.is<event::Upload>()
                         ? later.upload().symbol == upload.symbol
                         : later.is<event::Launch>() &&
                               llvm::any_of(state.usesAt(later), isOfSymbol)) {
            const Condition same =
                conditions.both(paths, graph.sameDevice(first.device, later.device, false));
            if (same.isPossible() && !isLeftToThreads(first, later))
              pending[&later].push_back({&first, same});
          }
        });
  }

  /// Without a lock, the order in which the events of two threads stand means nothing.
  bool isLeftToThreads(const Event &a, const Event &b) const {
    return graph.areConcurrent(a, b) && !(a.locks.mutexes & b.locks.mutexes);
  }

  /// Whether the launch can tell the upload's bytes from those of the definition.
  Difference differenceFor(const Use &use, const Event &upload,
                           const Definition &definition) const {
    const Bytes common = upload.upload().bytes & definition.bytes;
    if (common.isEmpty())
      return Difference::None;
    const Data &data = upload.upload().data;
    const bool isUploaded = definition.kind == Definition::Uploaded;
    if (isUploaded &&
        differenceOf(data, definition.event->upload().data, {common}) == Difference::None)
      return Difference::None;
    const std::vector<Bytes> read = state.readsOf(use).possibleIn(common);
    if (read.empty())
      return Difference::None;
    // An offset that is chosen at run time may well give each stream a part of its own.
    if (!upload.upload().hasFixedOffset ||
        (isUploaded && !definition.event->upload().hasFixedOffset))
      return Difference::Unknown;
    if (isUploaded)
      return differenceOf(data, definition.event->upload().data, read);
    // A recording has the bytes, so it shows whether they are more than the zeros of a new symbol.
    if (state.facts.isRecorded)
      return definition.isUnset() && !(*use.symbol)->hasInitialiser && data.pieces
                 ? differenceOf(data, {.pieces = std::vector<Data::Piece>()}, read)
                 : Difference::Unknown;
    const auto initial = state.facts.initialData.find(use.symbol);
    if (definition.isUnset() && initial != state.facts.initialData.end())
      return differenceOf(data, initial->second, read);
    return definition.isUnset() ? Difference::Likely : Difference::Unknown;
  }

  void add(Race race, Condition paths, Difference difference) {
    if (difference == Difference::None || !paths.isPossible())
      return;
    const Event &last = *std::max({race.use->event, race.upload, race.other});
    race.certainty = graph.certaintyOf(paths, last);
    if (race.certainty.isReal() && difference == Difference::Unknown)
      race.certainty = {Certainty::Unknown,
                        {Atom::Unknown, race.upload->site, None,
                         "whether this upload changes what the kernel reads"}};
    races.push_back(race);
  }

  void checkSource(const Use &use, const Event &upload, Bytes bytes, Condition paths) {
    for (const auto &[write, unordered] : listAt(sourceWrites, &upload)) {
      const event::HostWrite &change = *write->as<event::HostWrite>();
      const Condition both = conditions.both(paths, unordered);
      if (!both.isPossible() ||
          state.readsOf(use).possibleIn(upload.upload().targetOf(change.bytes) & bytes).empty())
        continue;
      const Race race{
          Race::SourceChanges,
          &use,
          &upload,
          write,
          {Certainty::Unknown,
           {Atom::Unknown, write->site, change.reason, "whether this call writes to the source"}}};
      if (change.isPossibleOnly)
        races.push_back(race);
      else
        add(race, both, Difference::Likely);
    }
  }

  Condition unorderedPaths(const Event &upload, const Event &later) const {
    const llvm::ArrayRef<Unordered> open = listAt(pending, &later);
    const auto *found =
        llvm::partition_point(open, [&](const Unordered &each) { return each.event < &upload; });
    return found != open.end() && found->event == &upload ? found->paths : Never;
  }

  /// The paths on which another upload of those bytes surely comes between this one and the launch.
  Condition replacedPaths(const Use &use, const Event &upload, Bytes bytes) const {
    const llvm::ArrayRef<const Event *> all = state.states.uploadsOf(*use.symbol);
    Condition paths = Never;
    for (const auto *next = llvm::upper_bound(all, &upload);
         next != all.end() && *next < use.event && paths != Always; ++next)
      if (const Event &other = **next; other.upload().hasFixedOffset &&
                                       other.upload().bytes.contains(bytes & upload.upload().bytes))
        paths = conditions.either(
            paths,
            conditions.both(conditions.both(other.condition,
                                            graph.sameDevice(other.device, upload.device, true)),
                            !unorderedPaths(upload, other), !unorderedPaths(other, *use.event)));
    return paths;
  }

  /// On the paths where the definition has not arrived, the launch reads what was there before it.
  void checkArrival(const Use &use, const Definition &definition, unsigned repeats) {
    const Event &upload = *definition.event;
    checkSource(use, upload, definition.bytes, definition.condition);
    for (const auto &[earlier, paths] : listAt(pending, &upload)) {
      Condition both = conditions.both(paths, definition.condition);
      if (!both.isPossible())
        continue;
      const Difference difference = differenceFor(use, *earlier, definition);
      if (difference != Difference::None)
        both = conditions.both(both, !replacedPaths(use, *earlier, definition.bytes));
      add({Race::Overtaken, &use, earlier, &upload}, both, difference);
      checkSource(use, *earlier, definition.bytes, both);
    }
    const Condition late =
        conditions.both(unorderedPaths(upload, *use.event), definition.condition);
    if (!late.isPossible())
      return;
    for (Definition before : state.states.reaching(upload, *use.symbol, late)) {
      before.bytes = before.bytes & definition.bytes;
      const Difference difference = differenceFor(use, upload, before);
      add({Race::ArrivesLate, &use, &upload}, before.condition, difference);
      if (difference == Difference::None && before.kind == Definition::Uploaded &&
          !before.bytes.isEmpty() && repeats)
        checkArrival(use, before, repeats - 1);
    }
  }

  void checkArrivals(const Use &use) {
    for (const Definition &definition : use.definitions)
      if (definition.kind == Definition::Uploaded)
        checkArrival(use, definition, MaxRepeats);
  }

  void checkLaterUploads(const Event &launch) {
    const llvm::ArrayRef<Use> uses = state.usesAt(launch);
    const auto isUploadedLater = [&](const Use &use) {
      const llvm::ArrayRef<const Event *> uploads = state.states.uploadsOf(*use.symbol);
      return !uploads.empty() && uploads.back() > &launch;
    };
    if (streams.empty() || llvm::none_of(uses, isUploadedLater))
      return;
    state.ordering.forEachUnordered(launch, streams, [&](const Event &later, Condition paths) {
      const auto *use = llvm::find_if(uses, [&](const Use &each) {
        return later.is<event::Upload>() && later.upload().symbol == each.symbol;
      });
      if (use == uses.end() || isLeftToThreads(launch, later))
        return;
      const Condition same =
          conditions.both(paths, graph.sameDevice(launch.device, later.device, false));
      for (const Definition &definition : use->definitions) {
        const Condition both = conditions.both(same, definition.condition);
        // A launch that comes too early is a fault of its own.
        if (!both.isPossible() ||
            (definition.isUnset() && !(*use->symbol)->hasInitialiser && state.startsProgram()))
          continue;
        add({Race::Overwrites, use, &later}, both, differenceFor(*use, later, definition));
        checkSource(*use, later, definition.bytes, both);
      }
    });
  }

  const GraphState &state;
  const EventGraph &graph;
  Conditions &conditions;
  /// One event on each stream that uploads or launches; empty if there is just one stream.
  std::vector<const Event *> streams;
  /// For an upload or a launch, the earlier uploads of its symbols that it does not wait for.
  llvm::DenseMap<const Event *, std::vector<Unordered>> pending;
  /// For an upload, the writes to its source that do not wait for it.
  llvm::DenseMap<const Event *, std::vector<Unordered>> sourceWrites;
  std::vector<Race> races;
};

} // namespace

std::vector<Race> racesOfStreams(const GraphState &state) { return StreamRaces(state).find(); }

} // namespace cuconst
