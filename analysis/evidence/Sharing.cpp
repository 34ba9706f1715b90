#include "analysis/evidence/Sharing.h"

#include "analysis/ir/Text.h"

namespace cuconst {
namespace {

/// An upload, and a launch of the same thread that reads it.
struct Staging {
  const Event *upload = nullptr;
  const Event *launch = nullptr;

  bool isLocked() const { return upload->lock && upload->lock == launch->lock; }
};

struct Stagings {
  std::vector<Staging> all;
  /// The launches that read a symbol which the trace has not set.
  std::vector<std::pair<const Symbol *, const Event *>> unprepared;
};

Stagings stagingsOf(const Evidence &evidence, const Trace &trace) {
  Stagings found;
  std::map<std::pair<const Symbol *, uint32_t>, const Event *> latest;
  VariableSet maybeSet;
  llvm::DenseSet<const Event *> used;
  for (const Event &event : trace.events) {
    if (const auto *upload = event.as<event::Upload>())
      latest[{upload->symbol, event.thread}] = &event;
    if (const auto *unseen = event.as<event::Unseen>())
      maybeSet |= unseen->sets;
    const auto *launch = event.as<event::Launch>();
    for (const SymbolRead &read :
         launch ? evidence.device.readsOf(launch->kernel) : llvm::ArrayRef<SymbolRead>()) {
      const Event *upload = latest[{read.symbol, event.thread}];
      if (upload && upload->device.identity == event.device.identity && used.insert(upload).second)
        found.all.push_back({upload, &event});
      else if (!upload && !maybeSet.test(read.symbol->index))
        found.unprepared.emplace_back(read.symbol, &event);
    }
  }
  return found;
}

void findInThreads(const Evidence &evidence, const Trace &trace, const Ordering &ordering,
                   llvm::ArrayRef<Staging> stagings, std::vector<Sharing> &found) {
  // For each symbol, the last staging of each thread.
  std::map<const Symbol *, std::map<uint32_t, Staging>> earlier;
  for (const Staging &mine : stagings) {
    const Event &event = *mine.upload;
    const event::Upload &upload = event.upload();
    // A team's body has run once. Its threads differ by their number, or by the trips of a loop.
    const auto &thread = trace.threads[event.thread];
    const bool keepsOwnDevice = thread.hasOwnDevices && event.device.chosenBy != event.thread;
    const bool isInTeam = thread.isTeam && !event.device.varies && !keepsOwnDevice;
    const bool sharesDevice = event.device.number || event.device.chosenBy != event.thread;
    const auto mayClash = [&](const Staging &other) {
      const event::Upload &theirs = other.upload->upload();
      const bool isOtherTrip = isInTeam && other.upload->thread == event.thread &&
                               other.upload->site == event.site && sharesDevice;
      return (isOtherTrip || ordering.areConcurrent(*other.launch, event)) &&
             other.upload->device.identity == event.device.identity &&
             theirs.bytes.overlaps(upload.bytes) && evidence.differForKernels(theirs, upload) &&
             !(mine.isLocked() && other.isLocked());
    };
    const auto clashes = [&](const Staging &other) {
      return mayClash(other) && other.upload->upload().data.surelyDiffersFrom(upload.data);
    };
    const auto mayClashFromElsewhere = [&](const Staging &other) {
      const event::Upload &theirs = other.upload->upload();
      return mayClash(other) &&
             (theirs.source != upload.source || theirs.sourceBytes != upload.sourceBytes);
    };
    const bool isPerThread =
        isInTeam && upload.data.isPerThread && upload.bytes.offset && !mine.isLocked();
    const auto others = llvm::make_second_range(earlier[upload.symbol]);
    if (isPerThread || llvm::any_of(others, clashes))
      found.push_back({Sharing::ByThreads, trace.root, mine.upload, mine.launch});
    else if (llvm::any_of(others, mayClashFromElsewhere))
      found.push_back(
          {Sharing::ByThreads,
           trace.root,
           mine.upload,
           mine.launch,
           {.site = event.site,
            .message = text("several threads upload to '{0}', and whether their values differ is "
                            "not known; upload once before they start, or hold a lock",
                            upload.symbol->name())}});
    earlier[upload.symbol][event.thread] = mine;
  }
}

/// Whether the lock of the launch is still held at some wait after it.
bool waitsUnderLock(const Trace &trace, const Event &launch) {
  const llvm::ArrayRef<Event> later = trace.eventsFrom(launch);
  return llvm::any_of(later.take_while([&](const Event &each) { return each.lock == launch.lock; }),
                      [](const Event &each) {
                        const auto *unseen = each.as<event::Unseen>();
                        return each.blocks || (unseen && (unseen->mayWait || !unseen->mayLock)) ||
                               each.is<event::WaitForDevice, event::WaitForEvent>();
                      });
}

/// A call that waits for its own kernel leaves nothing for the next call to overwrite.
bool waitsAfter(const Trace &trace, const Event &launch) {
  return llvm::any_of(trace.eventsFrom(launch), [](const Event &each) {
    return each.is<event::WaitForDevice>() || (each.blocks && each.stream.isCallers);
  });
}

template <class Kind> bool usesOwnEvent(const Event &event) {
  return event.is<Kind>() && !event.as<Kind>()->isCallers;
}

/// A call that first waits for the kernel of the call before it: for the whole device, or for an
/// event of the library's own that each call records after its launch.
bool waitsForEarlierCall(const Trace &trace, const Staging &staging) {
  const llvm::ArrayRef<Event> before(trace.events.data(), staging.upload);
  const auto after = trace.eventsFrom(*staging.launch);
  const bool recordsOwnEvent = llvm::any_of(after, usesOwnEvent<event::RecordEvent>);
  return llvm::any_of(before, [&](const Event &each) {
    const bool waitsForOwnEvent =
        usesOwnEvent<event::StreamWaitsForEvent>(each) || usesOwnEvent<event::WaitForEvent>(each);
    return each.lock == staging.upload->lock &&
           (each.is<event::WaitForDevice>() || (waitsForOwnEvent && recordsOwnEvent));
  });
}

/// A table that a kernel has just made on the caller's stream is taken to be that caller's own.
bool stagesCallersData(const Trace &trace, const Event &upload) {
  const Data &data = upload.upload().data;
  const Event *previous = &upload == trace.events.data() ? nullptr : &upload - 1;
  return data.isCallers || (data.isOnDevice && previous && previous->is<event::Launch>() &&
                            previous->stream.isCallers);
}

void findInStreams(const Trace &trace, llvm::ArrayRef<Staging> stagings,
                   std::vector<Sharing> &found) {
  for (const Staging &staging : stagings) {
    const Stream &stream = staging.launch->stream;
    // Handles have streams of their own so that several threads can each use one. A wait that holds
    // up only its own thread is no cure for that.
    const bool waits = waitsForEarlierCall(trace, staging) ||
                       (staging.isLocked() ? waitsUnderLock(trace, *staging.launch)
                                           : waitsAfter(trace, *staging.launch));
    const bool isCured = waits && (staging.isLocked() || !stream.isOfHandle);
    if (stream.isCallers && stagesCallersData(trace, *staging.upload) &&
        staging.upload->upload().bytes.offset && !isCured)
      found.push_back({stream.isOfHandle ? Sharing::ByHandles : Sharing::ByStreams, trace.root,
                       staging.upload, staging.launch});
  }
}

/// A constructor uploads its arguments, and a method of its class launches without an upload.
void findInObjects(const Trace &method, const Stagings &stagings, const Evidence &evidence,
                   std::vector<Sharing> &found) {
  for (const auto &[symbol, launch] : stagings.unprepared) {
    const Trace *other = evidence.otherUploader(*symbol, method);
    if (!other || other->root->kind != Function::Constructor ||
        other->root->scope != method.root->scope)
      continue;
    for (const Event &event : other->events)
      if (const auto *upload = event.as<event::Upload>();
          upload && upload->symbol == symbol && upload->data.isCallers && upload->bytes.offset)
        found.push_back({Sharing::ByObjects, other->root, &event, launch});
  }
}

/// Threads and handles may take turns by means of code that the run has not followed.
void doubtLocks(const Trace &trace, llvm::MutableArrayRef<Sharing> found) {
  if (found.empty())
    return;
  std::map<uint32_t, const Event *> firstLocks;
  for (const Event &event : trace.events)
    if (const auto *unseen = event.as<event::Unseen>(); unseen && unseen->mayLock)
      firstLocks.try_emplace(event.thread, &event);
  for (Sharing &sharing : found) {
    const bool isCuredByLock =
        sharing.kind == Sharing::ByThreads || sharing.kind == Sharing::ByHandles;
    if (const Event *lock = firstLocks[sharing.upload->thread];
        isCuredByLock && lock && lock < sharing.upload)
      sharing.doubt = {.site = lock->site,
                       .message = "whether this takes a lock that keeps other threads from the "
                                  "upload is not known; use std::lock_guard, or pass the data as a "
                                  "kernel parameter"};
  }
}

/// For each symbol that it stages, code that `main` hands to unseen code while two other threads
/// call unknown functions, as those of a pool do.
std::map<unsigned, Site> jobsForThreads(const Trace &trace, const HostFacts &facts) {
  std::map<unsigned, Site> jobs;
  std::set<uint32_t> workers;
  for (const Event &event : trace.events) {
    if (const auto *join = event.as<event::JoinThread>())
      workers.erase(join->thread);
    const auto *unseen = event.as<event::Unseen>();
    const Doubt &doubt = facts.doubts[unseen ? unseen->doubt : None];
    const bool isOfUnknownFunction = doubt.site && doubt.kind == Gap::UnseenCode && !doubt.name;
    if (!unseen || !isOfUnknownFunction)
      continue;
    if (event.thread && !event.device.chosenAt)
      workers.insert(event.thread);
    else if (!event.thread && workers.size() >= 2)
      for (const unsigned index : unseen->sets & unseen->reads)
        jobs.try_emplace(index, event.site);
  }
  return jobs;
}

/// The job has had a run of its own, in which it stages its arguments without a lock.
void findInJob(const Trace &trace, llvm::ArrayRef<Staging> stagings,
               const std::map<unsigned, Site> &jobs, std::vector<Sharing> &found) {
  for (const Staging &staging : stagings) {
    const event::Upload &upload = staging.upload->upload();
    const auto job = jobs.find(upload.symbol->index);
    if (job != jobs.end() && upload.data.isCallers && upload.bytes.offset && !staging.isLocked() &&
        !staging.upload->device.chosenAt)
      found.push_back({.entry = trace.root,
                       .upload = staging.upload,
                       .launch = staging.launch,
                       .doubt = {.site = job->second,
                                 .message = text("'{0}' is uploaded by code that several threads "
                                                 "may get from here; hold a lock from the upload "
                                                 "until the kernel is done",
                                                 upload.symbol->name())}});
  }
}

} // namespace

std::vector<Sharing> findSharing(const Evidence &evidence) {
  std::vector<Sharing> found;
  const auto foundSince = [&](size_t count) {
    return llvm::MutableArrayRef(found).drop_front(count);
  };
  std::map<unsigned, Site> jobs;
  for (const auto &[trace, ordering] : evidence.traces()) {
    const size_t before = found.size();
    const Stagings stagings = stagingsOf(evidence, trace);
    if (trace.threads.size() > 1) {
      findInThreads(evidence, trace, ordering, stagings.all, found);
      jobs.merge(jobsForThreads(trace, evidence.host));
    }
    if (trace.kind == Trace::Entry && !evidence.program.surroundings.hasMain) {
      findInStreams(trace, stagings.all, found);
      if (trace.root->hasThis)
        findInObjects(trace, stagings, evidence, found);
    }
    doubtLocks(trace, foundSince(before));
  }
  for (const Trace &trace : evidence.libraries.traces) {
    const size_t before = found.size();
    findInStreams(trace, stagingsOf(evidence, trace).all, found);
    doubtLocks(trace, foundSince(before));
  }
  for (const Trace &trace : evidence.host.traces)
    if (trace.kind != Trace::Main && !jobs.empty())
      findInJob(trace, stagingsOf(evidence, trace).all, jobs, found);
  std::ranges::stable_partition(found, [](const Sharing &each) { return !each.doubt.site; });
  std::set<Site> launches;
  std::erase_if(found,
                [&](const Sharing &each) { return !launches.insert(each.launch->site).second; });
  return found;
}

} // namespace cuconst
