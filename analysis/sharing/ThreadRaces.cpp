#include "analysis/sharing/Races.h"

namespace cuconst {
namespace {

class ThreadRaces {
public:
  ThreadRaces(const Results &results, const GraphState &state)
      : state(state), graph(state.graph), pool(poolOf(results)) {
    for (const Event &event : graph.events)
      if (const auto *unseen = event.as<event::Unseen>(); unseen && unseen->mayLock)
        possibleLocks.try_emplace(event.thread, &event);
  }

  std::vector<Race> find() {
    for (const Use &use : state.uses)
      for (const Definition &definition : use.definitions)
        if (definition.event && definition.event->is<event::Upload>()) {
          if (use.isLaunch() && graph.threads.size() > 1)
            checkThreads(use, definition);
          if (!state.startsProgram())
            checkCallers(use, *definition.event);
        }
    return std::move(races);
  }

private:
  /// For each symbol that it stages, code that `main` hands to unseen code while two other threads
  /// call unknown functions, as those of a pool do.
  static std::map<unsigned, Site> poolOf(const Results &results) {
    std::map<unsigned, Site> jobs;
    if (results.graphs.empty() || results.graphs.front().graph.threads.size() <= 2)
      return jobs;
    std::set<uint32_t> workers;
    for (const Event &event : results.graphs.front().graph.events) {
      if (const auto *join = event.as<event::JoinThread>())
        workers.erase(join->thread);
      const auto *unseen = event.as<event::Unseen>();
      const Reason &reason = results.host.reasons[unseen ? unseen->reason : None];
      if (!unseen || !reason.site || reason.kind != Gap::UnseenCode || reason.name)
        continue;
      if (event.thread && event.device.chosenBy != event.thread)
        workers.insert(event.thread);
      else if (!event.thread && workers.size() >= 2)
        for (const unsigned index : unseen->sets & unseen->reads)
          jobs.try_emplace(index, event.site);
    }
    return jobs;
  }

  /// The mutexes that are held from the upload until the launch.
  static uint64_t mutexesOver(const Event &upload, const Event &launch) {
    return upload.locks.hold == launch.locks.hold ? upload.locks.mutexes : 0;
  }

  void add(Race::Kind kind, const Use &use, const Event &upload, Certainty certainty) {
    if (const Event *lock = possibleLocks.lookup(upload.thread);
        lock && lock < &upload && certainty.isReal())
      certainty = {
          Certainty::Unknown,
          {Atom::Unknown, lock->site, None, "whether this call makes the threads take turns"}};
    races.push_back({kind, &use, &upload, nullptr, certainty});
  }

  void checkThreads(const Use &use, const Definition &definition) {
    const Event &mine = *definition.event;
    const Event &launch = *use.event;
    const event::Upload &upload = mine.upload();
    const uint64_t mutexes = mutexesOver(mine, launch);
    // A team's body has run once. Its threads differ by their number, or by the trips of a loop.
    const HostThread &thread = graph.threads[mine.thread];
    const bool keepsOwnDevice = thread.hasOwnDevices && mine.device.chosenBy != mine.thread;
    const bool isInTeam =
        thread.isTeam && mine.thread == launch.thread && !mine.device.isEach && !keepsOwnDevice;
    if (isInTeam && upload.data.isPerThread && upload.hasFixedOffset && !mutexes)
      return add(Race::Threads, use, mine, {Certainty::Certain});
    const bool sharesDevice = mine.device.value() || mine.device.chosenBy != mine.thread;
    for (const Event *other : state.states.uploadsOf(*use.symbol)) {
      const bool isOtherTrip =
          isInTeam && sharesDevice && other->thread == mine.thread && other->site == mine.site;
      const bool isUnderSameLock =
          other->locks.mutexes & (mine.thread == launch.thread ? mutexes : launch.locks.mutexes);
      if (other == &mine || isUnderSameLock ||
          !(isOtherTrip || graph.areConcurrent(*other, launch)))
        continue;
      const event::Upload &theirs = other->upload();
      const Bytes common = theirs.bytes & definition.bytes;
      const Condition paths =
          state.conditions.both(definition.condition, other->condition,
                                graph.sameDevice(other->device, launch.device, false));
      if (common.isEmpty() || !paths.isPossible() ||
          differenceOf(theirs.data, upload.data, {common}) == Difference::None)
        continue;
      const Difference difference =
          differenceOf(theirs.data, upload.data, state.readsOf(use).possibleIn(common));
      // Two buffers on the device, or their versions, are there to hold different data.
      const bool areOnDevice = !theirs.source && !upload.source && !theirs.data.pieces &&
                               difference == Difference::Likely;
      const bool hasSameSource = upload.source && theirs.source == upload.source &&
                                 theirs.sourceBytes == upload.sourceBytes;
      if (difference == Difference::None || (difference != Difference::Sure && hasSameSource))
        continue;
      Certainty certainty = graph.certaintyOf(paths, *std::max(other, &launch));
      // A thread that makes no upload of its own may wait for the other in some way.
      if (mine.thread != launch.thread)
        certainty = {
            Certainty::Unknown,
            {Atom::Unknown, other->site, None, "whether other threads wait for this upload"}};
      else if ((difference != Difference::Sure && !areOnDevice) || !theirs.hasFixedOffset ||
               !upload.hasFixedOffset)
        certainty = {
            Certainty::Unknown,
            {Atom::Unknown, other->site, None, "whether the threads upload different values here"}};
      add(Race::Threads, use, *std::max(other, &mine), certainty);
    }
  }

  /// The kernel may still be running when its thread lets go of the lock.
  bool outlivesLock(const Event &launch) const {
    bool outlives = false;
    state.ordering.forEachUnordered(launch, {}, [&](const Event &later, Condition paths) {
      outlives |= later.locks.hold != launch.locks.hold && graph.certaintyOf(paths, later).isReal();
    });
    return outlives;
  }

  void checkCallers(const Use &use, const Event &upload) {
    const Event &launch = *use.event;
    // What a kernel has just made on the device, on the caller's stream, is that caller's own too.
    const Event *previous = &upload == graph.events.data() ? nullptr : &upload - 1;
    const bool isMadeForCaller = !upload.upload().source && previous &&
                                 previous->is<event::Launch>() && previous->stream.isCallers();
    if (!(upload.upload().data.isCallers || isMadeForCaller) || !upload.upload().hasFixedOffset ||
        upload.call != launch.call)
      return;
    const Callers &callers = graph.callers;
    const bool isDriven = graph.kind == EventGraph::Entry;
    if (!use.isLaunch()) {
      if (isDriven && (callers.threads || (callers.streams && takesStream(graph.root))))
        add(Race::CallersThreads, use, upload,
            {Certainty::Unknown,
             {Atom::Unknown, launch.site, launch.as<event::Unseen>()->reason,
              "on which stream this call launches"}});
      return;
    }
    if (mutexesOver(upload, launch)) {
      if (isDriven && callers.threads && launch.stream.isPerThread() && outlivesLock(launch))
        add(Race::CallersThreads, use, upload, {Certainty::OnSomeInput});
      return;
    }
    // Handles have streams of their own so that several threads can each use one. A wait that holds
    // up only its own thread does not keep the others out.
    if ((isDriven && callers.threads) ||
        (launch.stream.origin == Handle::InCallersObject && callers.objects && callers.streams))
      add(Race::CallersThreads, use, upload, {Certainty::OnSomeInput});
    if (const auto job = pool.find(use.symbol->index);
        job != pool.end() && !upload.device.atom.site)
      add(Race::Threads, use, upload,
          {Certainty::Unknown,
           {Atom::Unknown, job->second, None,
            "whether several threads run the code that is handed over here"}});
  }

  const GraphState &state;
  const EventGraph &graph;
  const std::map<unsigned, Site> pool;
  /// For each thread, the first call that may take a lock unseen.
  llvm::DenseMap<uint32_t, const Event *> possibleLocks;
  std::vector<Race> races;
};

} // namespace

std::vector<Race> racesOfThreads(const Results &results, const GraphState &state) {
  return ThreadRaces(results, state).find();
}

} // namespace cuconst
