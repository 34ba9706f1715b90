// What one run of host code asks of the GPU. An event says what happened, not what a check makes of
// it.
//
// The events stand in an order that agrees with every path, each with its path condition. One event
// can follow another if it stands later and their conditions can both hold. So branches join, and
// an event on a path that exits has no successor.
#pragma once

#include "analysis/events/Data.h"
#include "analysis/link/Effects.h"
#include "analysis/paths/Certainty.h"

#include <variant>

namespace cuconst {

/// Names a buffer, a variable or an allocation; 0 if it is not known.
using BufferId = uint32_t;

/// It holds within one process only.
inline uint64_t fingerprintOf(Site site) {
  return combine(reinterpret_cast<uintptr_t>(site.module), site.place.index);
}

/// One call that was followed. Index 0 is outside the run.
struct Context {
  uint32_t parent = 0;
  Site site;
  const Function *callee = nullptr;
  /// The context in which the present object was first called, that object, and a fingerprint of
  /// that call's arguments.
  uint32_t owner = 0;
  uint64_t object = 0;
  uint64_t input = 0;
  bool isTemporary = false;
};

/// A stream or a CUDA event. Two with the same id are the same.
struct Handle {
  enum Origin : uint8_t {
    /// The run saw it being made, or it is a default stream. It differs from all others of its
    /// kind.
    Made,
    /// The unknown caller of an entry point has passed it.
    Passed,
    /// That caller keeps it in an object or a handle of the library's.
    InCallersObject,
    Unknown,
  };

  uint64_t id = 0;
  Origin origin = Made;

  bool isCallers() const { return origin == Passed || origin == InCallersObject; }
};

struct Stream : Handle {
  static constexpr uint64_t Legacy = 0;

  /// It waits for the legacy default stream, and that waits for it. Nothing if that is not known.
  std::optional<bool> isBlocking = true;

  /// The default stream of one thread, under `--default-stream per-thread`.
  static Stream ofThread(uint32_t thread) { return {{UINT32_MAX - thread}}; }
  bool isPerThread() const { return origin == Made && id > INT32_MAX && id <= UINT32_MAX; }
};

/// A device, or with a negative number a context of the driver API.
struct Device {
  Symbolic number;
  /// Describes the comparisons of this number.
  Atom atom;
  /// A loop's counter or a thread's number picks it, so it stands for each device in its range.
  bool isEach = false;
  /// The thread that chose it.
  uint32_t chosenBy = 0;

  std::optional<int64_t> value() const {
    return number.term ? std::nullopt : std::optional(number.offset);
  }
  bool operator==(const Device &other) const {
    return number.term == other.number.term && number.offset == other.number.offset;
  }
};

namespace event {

struct Upload {
  /// A pointer among the uploaded bytes.
  struct StoredPointer {
    /// In the symbol.
    int64_t offset = 0;
    BufferId target = 0;
    /// The number of events before its target was allocated.
    size_t allocatedAt = 0;
  };

  /// Null if we cannot tell which.
  const Symbol *symbol = nullptr;
  /// With a run-time offset or size, all that it may write.
  Bytes bytes;
  bool hasFixedOffset = true;
  bool hasFixedSize = true;
  Data data;
  /// The bytes that the host had not given a value.
  std::vector<Bytes> uninitialised;
  std::vector<StoredPointer> pointers;
  /// The host memory that it reads.
  BufferId source = 0;
  Bytes sourceBytes;
  /// The copy reads it when its turn comes, and not during the call.
  bool sourceIsPinned = false;
  bool sourceIsGlobal = false;
  /// It is a local number, or the symbol's own shadow.
  bool sourceIsScratch = false;
  /// It is a member of an object whose method makes the upload.
  bool sourceIsMember = false;
  /// A graph replays the upload, and its source was a local of a function that has returned.
  bool sourceHasEnded = false;
  /// Its index among the program's symbol calls.
  size_t call = 0;

  /// Where it puts these bytes of its source.
  Bytes targetOf(Bytes inSource) const {
    return hasFixedOffset
               ? (inSource & sourceBytes).movedBy(bytes.begin - sourceBytes.begin) & bytes
               : bytes;
  }
};

struct Launch {
  FunctionRef kernel;
  /// Its index among the program's launches.
  size_t index = 0;
  /// If a CUDA graph makes it: the call that has put it there.
  Site node;
};

/// Anything else on a stream.
struct Work {};

/// The host changes memory that an upload has had as its source.
struct HostWrite {
  BufferId buffer = 0;
  Bytes bytes;
  /// Code that we did not follow may or may not write there; `reason` says which, if it is the
  /// user's.
  bool isPossibleOnly = false;
  ReasonId reason;
  /// It puts back what the latest upload from there has found.
  bool restores = false;
  /// It is an assignment, and not of zero.
  bool setsValue = false;
};

/// Such memory goes to the GPU in some other way.
struct OtherUse {
  BufferId buffer = 0;
};

/// Memory that the device can use is freed.
struct Free {
  BufferId buffer = 0;
};

/// One object takes over another's data, and so its uploads. Both are as Context::object.
struct Assignment {
  uint64_t to = 0;
  uint64_t from = 0;
};

struct Reset {};
struct WaitForDevice {};
struct WaitForEvent {
  Handle event;
};
struct RecordEvent {
  Handle event;
};
struct StreamWaitsForEvent {
  Handle event;
};
struct BeginCapture {};
struct EndCapture {};
struct StartThread {
  uint32_t thread = 0;
};
struct JoinThread {
  uint32_t thread = 0;
};

/// An entry point that has uploaded returns to its caller.
struct Return {};

/// Code that we did not follow, and what it may do.
struct Unseen {
  ReasonId reason;
  VariableSet sets;
  VariableSet reads;
  bool mayWait = false;
  bool mayReset = false;
  bool mayLock = false;
};

} // namespace event

struct Locks {
  /// Equal for the events between which the thread holds some lock; 0 if it holds none.
  uint32_t hold = 0;
  /// One bit for each mutex. A mutex that is not known has all of them.
  uint64_t mutexes = 0;
};

struct Event {
  std::variant<event::Upload, event::Launch, event::Work, event::HostWrite, event::OtherUse,
               event::Free, event::Assignment, event::Reset, event::WaitForDevice,
               event::WaitForEvent, event::RecordEvent, event::StreamWaitsForEvent,
               event::BeginCapture, event::EndCapture, event::StartThread, event::JoinThread,
               event::Return, event::Unseen>
      what;
  Site site;
  Stream stream;
  /// The host waits for it.
  bool blocks = false;
  Condition condition;
  Device device;
  uint32_t context = 0;
  uint32_t thread = 0;
  Locks locks;
  /// Which of the driver's calls of an entry point makes it, from 0.
  uint32_t call = 0;
  /// It stands for many later trips of a loop, so its numbers and its condition are only bounds.
  bool isSummary = false;

  template <class Kind> const Kind *as() const { return std::get_if<Kind>(&what); }
  template <class... Kinds> bool is() const { return (std::holds_alternative<Kinds>(what) || ...); }
  const event::Upload &upload() const { return std::get<event::Upload>(what); }
  bool isOnStream() const {
    return is<event::Upload, event::Launch, event::Work, event::RecordEvent,
              event::StreamWaitsForEvent>();
  }
};

/// A thread's events stand where it is started, one after the other.
struct HostThread {
  uint32_t parent = 0;
  /// All threads of an OpenMP team run its events.
  bool isTeam = false;
  /// The threads of an earlier team have chosen a device each.
  bool hasOwnDevices = false;
  /// The number of events before it was joined, and before it first took a lock.
  size_t joinedAt = SIZE_MAX;
  size_t firstLockAt = SIZE_MAX;
};

/// What a library's callers may use several of.
struct Callers {
  bool objects = true;
  bool streams = true;
  bool threads = false;
  bool devices = false;
};

struct EventGraph {
  enum Kind : uint8_t {
    Main,
    /// Code that we do not have may call its root. A driver calls it twice, with different data.
    Entry,
    /// Its root was run with unknown state, because its callers' runs could not follow it.
    Isolated,
    /// The program's threads or the library's callers choose their devices, so its root was called
    /// on device 0 and then, with the same arguments, on device 1.
    OnTwoDevices,
  };

  Kind kind = Main;
  FunctionRef root;
  std::shared_ptr<Conditions> conditions = std::make_shared<Conditions>();
  /// For an entry point: what the driver has varied, and the class or handle that it works on.
  Callers callers;
  std::string owner;
  std::vector<Event> events;
  std::vector<Context> contexts{1};
  std::vector<HostThread> threads{1};
  /// No stream in the program is non-blocking, so neither is one that we have lost.
  bool hasOnlyBlockingStreams = false;
  /// The symbols of one launch mostly share their conditions.
  mutable std::map<std::pair<uint32_t, uint32_t>, Certainty> certainties;

  size_t indexOf(const Event &event) const { return &event - events.data(); }
  llvm::ArrayRef<Event> eventsAfter(const Event &event) const {
    return llvm::ArrayRef(events).drop_front(indexOf(event) + 1);
  }
  /// How sure it is that `event` is reached on one of those paths.
  Certainty certaintyOf(Condition paths, const Event &event) const;
  /// The paths on which both have the same device. `ifEach` is the answer where that depends on
  /// which trip or thread picks which device: loops over devices are taken to cover them all.
  Condition sameDevice(const Device &a, const Device &b, bool ifEach) const;
  /// They run on two threads, and nothing that we know of makes one wait for the other.
  bool areConcurrent(const Event &a, const Event &b) const;
  /// The innermost call that both events happen in.
  uint32_t commonContext(const Event &a, const Event &b) const;
  /// The event as it stands in an enclosing call: itself, or the call that leads to it.
  Site siteIn(uint32_t outer, const Event &event) const;
  /// Equal for the events that one statement makes, reached by the same calls.
  uint64_t statementOf(const Event &event) const;
  /// The calls by which each object on the way to the event was entered, innermost first.
  llvm::SmallVector<const Context *> ownersOf(const Event &event) const;
};

} // namespace cuconst
