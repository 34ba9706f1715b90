// Builds a run's event graph, and knows where the run stands: in which calls, thread and capture.
#pragma once

#include "analysis/host/HostMachine.h"

#include "llvm/ADT/MapVector.h"

namespace cuconst {

class Timeline {
public:
  /// A call that is being followed.
  struct Step {
    Site site;
    const Function *callee = nullptr;
    uint32_t frame = 0;
    /// For a method: its object, and a fingerprint of what else it was given.
    uint64_t object = 0;
    uint64_t input = 0;
    bool isTemporary = false;
    /// The variable or allocation that the object lies in.
    ObjectId storage = 0;
    /// 0 until an event needs it.
    uint32_t context = 0;
  };

  /// An event, and for an upload the address of its source, which a CUDA graph reads at each
  /// launch.
  struct Operation {
    Event event;
    Value source;
    /// In a CUDA graph that is built node by node: the node that it belongs to.
    ObjectId node = 0;
  };

  Timeline(HostMachine &machine, FunctionRef root, EventGraph::Kind kind);

  /// Adds the event on the present paths, or keeps it for a CUDA graph if its stream is captured.
  void add(Event event, const Value &source = {});
  Handle handleOf(const Value &value) const;
  Stream streamOf(const Value &handle) const;
  /// A stream that may be any other.
  Stream unknownStream() { return {{machine.freshTerm(), Handle::Unknown}, std::nullopt}; }
  void setDevice(const Value &device, Site site);
  /// The events of `work` belong to that device, whichever is current.
  void onDevice(const Value &other, llvm::function_ref<void()> work);
  Value device() { return machine.read(currentDevice, Int64); }

  /// These are of interest only for memory that an upload has had as its source.
  void noteWrite(const Value &address, std::optional<int64_t> size, Site site);
  void notePossibleWrite(const Value &address, Site site, ReasonId reason);
  /// A store of a known value. One that changes nothing is no write.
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
  /// See model::Lock. `mutex` is its address.
  void changeLocks(int64_t change, const Value &mutex, bool isPresumed = false);
  bool isInTeam() const { return graph.threads[thread].isTeam; }

  // CudaGraphs.cpp
  void beginCapture(Stream stream, Site site);
  bool captures(Stream stream) const;
  /// Gives a handle on the CUDA graph.
  Value endCapture(Site site);
  Value createGraph(Site site);
  /// Gives a handle on a new node of the graph. The operations that follow belong to that node.
  Value beginNode(const Value &cudaGraph, Site site);
  /// `to` runs after `from`. With a value that is no node, the graph's order is no longer known.
  void addEdge(const Value &cudaGraph, const Value &from, const Value &to);
  /// An operation of that CUDA graph, or of some graph.
  void addNode(const Value &cudaGraph, Operation node);
  void addChildGraph(const Value &cudaGraph, const Value &child);
  /// Gives an executable graph with the present nodes of this one.
  Value instantiate(const Value &cudaGraph, Site site);
  void updateGraph(const Value &executable, const Value &cudaGraph);
  void launchGraph(const Value &cudaGraph, Stream stream, Site site);

  /// Takes back the events from that one on.
  void forgetAfter(size_t count);

  std::vector<Step> stack;
  EventGraph graph;
  uint64_t changesOfSymbols = 0;
  /// As Event::call.
  uint32_t call = 0;
  /// For memory that the device can use: the number of events before its allocation.
  llvm::DenseMap<ObjectId, size_t> allocations;
  /// No CUDA graph has been changed after its capture, or has a node that tells the host how far it
  /// is.
  bool knowsGraphSources = true;

private:
  struct Capture {
    size_t begin = 0;
    /// The paths on which it is open.
    Condition condition;
    /// The captured stream, and those that have joined it.
    std::vector<Stream> streams;
    ObjectId cudaGraph = 0;
    /// The CUDA events that it has recorded.
    std::vector<uint64_t> events;
  };
  struct CudaGraph {
    std::vector<Operation> nodes;
    /// For a captured graph: the streams that have joined the one that began it.
    std::vector<uint64_t> sideStreams;
    /// For a built one: each node in the order of its making, with those that it runs after.
    llvm::MapVector<ObjectId, std::vector<ObjectId>> edges;
    bool isOrderKnown = true;
  };

  /// Null if the value is no graph that the run has seen being made.
  CudaGraph *find(const Value &cudaGraph);
  /// The operations of one launch on that stream, with the events that put them in order.
  std::vector<Operation> schedule(const CudaGraph &cudaGraph, Stream stream);
  uint32_t context();
  Locks locks();
  bool isSource(const Value &address) const { return sources.contains(address.object); }
  /// The paths on which the event goes into the open capture.
  Condition capturedPaths(const Event &event);
  void append(Event event);

  HostMachine &machine;
  Conditions &conditions;
  // These lie in memory, as they belong to the path.
  Value currentDevice;
  /// The numbers of plain and of presumed locks that the thread holds, and as Locks::mutexes.
  Value lockCount;
  Value presumedCount;
  Value heldMutexes;
  /// For each unknown device number, by its term, the call that first chose it.
  llvm::DenseMap<uint64_t, Site> deviceChoices;
  /// The thread that last chose a device.
  uint32_t chooser = 0;
  /// OpenMP keeps its threads from one region to the next, and each keeps the device that it chose.
  bool teamHasChosenDevices = false;
  uint32_t thread = 0;
  uint32_t holds = 0;
  /// The bit that each mutex has, by its address.
  llvm::DenseMap<uint64_t, unsigned> mutexBits;
  /// With what each held at its latest upload.
  llvm::DenseMap<ObjectId, Contents> sources;
  /// The objects whose methods have made events, and those that were assigned one.
  llvm::DenseSet<uint64_t> owners;
  std::optional<Capture> capture;
  std::map<ObjectId, CudaGraph> cudaGraphs;
  /// The symbols that their nodes upload.
  VariableSet setByCudaGraphs;
};

} // namespace cuconst
