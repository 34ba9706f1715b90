// Writes a run's trace, and knows where the run stands: in which calls, thread and capture.
#pragma once

#include "analysis/host/HostMachine.h"

namespace cuconst {

class Timeline {
public:
  /// A call that is being followed.
  struct Step {
    Site site;
    const Function *callee = nullptr;
    uint32_t frame = 0;
    /// For a method: its object, and what else it was given.
    uint64_t object = 0;
    uint64_t input = 0;
    bool isTemporary = false;
    /// The variable or allocation that the object lies in.
    ObjectId storage = 0;
    /// 0 until an event needs it.
    uint32_t context = 0;
  };

  Timeline(HostMachine &machine, Routine root, Trace::Kind kind);

  /// Adds the event, or keeps it for a graph if its stream is being captured.
  void add(Event event);
  Stream streamOf(const Value &handle) const;
  void setDevice(const Value &device, Site site);
  Value device() { return machine.read(currentDevice, Int64); }

  /// Notes a write, or another use, of memory that an upload has had as its source.
  void noteWrite(const Value &address, std::optional<int64_t> size, Site site,
                 DoubtId doubt = None);
  /// The same for a store of a known value. One that changes nothing is no write.
  void noteStore(const Value &address, int64_t size, const Value &value, Site site);
  void noteOtherUse(const Value &address, Site site);

  /// As Step::object; 0 if we cannot tell it from other objects.
  uint64_t objectAt(const Value &address) const;
  /// Is of interest only if a method of `from` has made events.
  void noteAssignment(const Value &to, const Value &from, Site site);

  /// Runs `body` as a thread of its own, and gives its number.
  uint32_t runThread(Team team, Site site, llvm::function_ref<void()> body);
  /// Without a number, joins all.
  void join(std::optional<int64_t> thread, Site site);
  /// See model::Lock.
  void changeLocks(int64_t change, bool isPresumed = false);
  bool isInTeam() const { return trace.threads[thread].isTeam; }

  void beginCapture(Stream stream, Site site);
  bool captures(Stream stream) const;
  /// Gives a handle on the graph.
  Value endCapture();
  /// A node of `graph`, or of some graph.
  void addToGraph(const Value &graph, Event event);
  void launchGraph(const Value &graph, Stream stream, Site site);

  /// Takes back the events from that one on.
  void forgetAfter(size_t count);
  Trace finish(const std::deque<Decision> &decisions);

  std::vector<Step> stack;
  Trace trace;
  /// No graph has been changed after its capture, or has a node that tells the host how far it is.
  bool knowsGraphSources = true;

private:
  struct Capture {
    size_t begin = 0;
    /// The captured stream, and those that have joined it.
    std::vector<Stream> streams;
    ObjectId graph = 0;
  };
  struct Graph {
    std::vector<Event> nodes;
    /// Its nodes come from a capture, so they are in the order in which they run.
    bool isInOrder = false;
  };

  uint32_t context();
  bool holdsLock();
  bool isSource(const Value &address) const { return sources.contains(address.object); }
  bool isCaptured(const Event &event);
  void append(Event event);

  HostMachine &machine;
  Value currentDevice;
  Device lastChoice;
  /// OpenMP keeps its threads from one region to the next, and each keeps the device that it chose.
  bool teamHasChosenDevices = false;
  /// The numbers of plain and of presumed locks that the thread holds. They lie in memory, as they
  /// belong to the path.
  Value lockCount;
  Value presumedCount;
  uint32_t thread = 0;
  uint32_t lockings = 0;
  /// With what each held at its latest upload.
  llvm::DenseMap<ObjectId, Contents> sources;
  /// The objects whose methods have made events, and those that were assigned one.
  llvm::DenseSet<uint64_t> owners;
  std::optional<Capture> capture;
  std::map<ObjectId, Graph> graphs;
};

} // namespace cuconst
