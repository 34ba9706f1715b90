// What one run of host code asks of the GPU, step by step.
#pragma once

#include "analysis/link/Effects.h"
#include "analysis/machine/Memory.h"

#include <variant>

namespace cuconst {

/// A stretch of a symbol or of a host buffer.
struct Bytes {
  std::optional<int64_t> offset;
  std::optional<int64_t> size;

  bool operator==(const Bytes &) const = default;
  Bytes movedBy(int64_t distance) const {
    return {offset ? std::optional(*offset + distance) : std::nullopt, size};
  }
  /// Whether they surely have a byte in common.
  bool overlaps(const Bytes &other) const {
    return offset && other.offset && *offset < *other.offset + other.size.value_or(1) &&
           *other.offset < *offset + size.value_or(1);
  }
};

/// A side of a branch that the code does not decide. Index 0 is "always".
struct Guard {
  uint32_t parent = 0;
  uint64_t condition = 0;
  bool truth = false;
  /// The other side leaves, as after a failed call.
  bool isWayOn = false;
  /// This or an enclosing guard tests a flag that an earlier call may have set.
  bool isOnce = false;
  DoubtId doubt;
};

/// One call that was followed. Index 0 is outside the run.
struct Context {
  uint32_t parent = 0;
  Site site;
  const Function *callee = nullptr;
  /// Equal for contexts that the same calls lead to.
  uint64_t route = 0;
  /// The context in which the present object was first called, that object, and its arguments.
  uint32_t owner = 0;
  uint64_t object = 0;
  uint64_t input = 0;
  bool isTemporary = false;
};

struct Stream {
  static constexpr uint32_t Legacy = 0;
  static uint32_t perThread(uint32_t thread) { return UINT32_MAX - 2 - thread; }

  uint32_t id = Legacy;
  bool isKnown = true;
  /// It waits for the legacy default stream, and that waits for it.
  bool isBlocking = true;
  /// The unknown caller of an entry point has chosen it.
  bool isCallers = false;
  /// That caller keeps it in an object or a handle.
  bool isOfHandle = false;
};

struct Device {
  std::optional<int64_t> number;
  /// The number is no less than this.
  int64_t lowest = 0;
  uint64_t identity = 0;
  /// The caller of an entry point, or the number of a thread, picks it.
  bool varies = false;
  /// The guard and the thread of the latest call that chose a device.
  uint32_t chosenUnder = 0;
  uint32_t chosenBy = 0;
  /// That call; blank if code that we did not follow may have made it.
  Site chosenAt;
};

/// The bytes of an upload.
struct Data {
  /// Equal for two uploads of the same data.
  uint64_t print = 0;
  /// The stretches that the run has told apart, each with a print of its own. Those that hold zero
  /// are left out. Nothing where the run does not know the contents.
  std::optional<std::vector<std::pair<Bytes, uint64_t>>> pieces;
  bool isKnown = false;
  /// Where two prints differ, so does the data. A table that a loop has filled is not told apart
  /// from the same table, made again.
  bool isTold = false;
  bool isGlobal = false;
  /// It depends on the arguments of an entry point, or on the number of a thread.
  bool isCallers = false;
  bool isPerThread = false;
  /// It is in device memory, where we do not see what kernels make of it.
  bool isOnDevice = false;

  /// Whether these bytes of it are zero, or have not been given a value.
  bool isBlankAt(Bytes bytes) const {
    return pieces &&
           llvm::none_of(*pieces, [&](const auto &piece) { return piece.first.overlaps(bytes); });
  }
  bool surelyDiffersFrom(const Data &other) const {
    return print != other.print && isTold && other.isTold;
  }
};

namespace event {

struct Upload {
  /// Null if we cannot tell which.
  const Symbol *symbol = nullptr;
  Bytes bytes;
  Data data;
  /// The host memory that it reads; 0 if unknown.
  ObjectId source = 0;
  Bytes sourceBytes;
  bool sourceIsPinned = false;
  /// The source is a variable that holds the data for good, and no temporary or scratch value.
  bool sourceIsMaster = false;
  /// It is a member of an object whose method makes the upload.
  bool sourceIsMember = false;
  /// It is replayed by a graph, and its source was a local of a function that has returned.
  bool sourceHasEnded = false;
  /// The capture that is open, although this upload is no part of it.
  std::optional<size_t> capture;

  /// Where it puts these bytes of its source.
  Bytes targetOf(Bytes inSource) const {
    return bytes.offset && sourceBytes.offset
               ? inSource.movedBy(*bytes.offset - *sourceBytes.offset)
               : Bytes{};
  }
};
struct Launch {
  Routine kernel;
};
/// Anything else on a stream.
struct Work {};
/// The host changes memory that an upload has had as its source.
struct HostWrite {
  ObjectId object = 0;
  Bytes bytes;
  /// Set where code that we did not follow may or may not write there.
  DoubtId doubt;
  /// It puts back what the latest upload from there has found.
  bool restores = false;
  /// It is an assignment, and not of zero.
  bool setsValue = false;
};
/// Such memory goes to the GPU in some other way.
struct OtherUse {
  ObjectId object = 0;
};
/// One object takes over another's data, and so its uploads. Both are as Context::object.
struct Assignment {
  uint64_t to = 0;
  uint64_t from = 0;
};
struct Reset {};
struct WaitForDevice {};
/// Their `event` is 0 if we cannot tell which. `isCallers` is as for a Stream.
struct WaitForEvent {
  ObjectId event = 0;
  bool isCallers = false;
};
struct RecordEvent {
  ObjectId event = 0;
  bool isCallers = false;
};
struct StreamWaitsForEvent {
  ObjectId event = 0;
  bool isCallers = false;
};
struct BeginCapture {};
struct StartThread {
  uint32_t thread = 0;
};
struct JoinThread {
  uint32_t thread = 0;
};
/// Code that we did not follow, and what it may do.
struct Unseen {
  DoubtId doubt;
  VariableSet sets;
  VariableSet reads;
  bool mayWait = false;
  bool mayReset = false;
  bool mayLock = false;
};

} // namespace event

struct Event {
  std::variant<event::Upload, event::Launch, event::Work, event::HostWrite, event::OtherUse,
               event::Assignment, event::Reset, event::WaitForDevice, event::WaitForEvent,
               event::RecordEvent, event::StreamWaitsForEvent, event::BeginCapture,
               event::StartThread, event::JoinThread, event::Unseen>
      what;
  Site site;
  Stream stream;
  /// The host waits for it.
  bool blocks = false;
  Device device;
  uint32_t context = 0;
  uint32_t guard = 0;
  uint32_t thread = 0;
  /// Equal for events between which the thread holds a lock; 0 if it holds none.
  uint32_t lock = 0;
  /// Unseen code that may throw, and so pass over this event.
  DoubtId thrower;

  template <class Kind> const Kind *as() const { return std::get_if<Kind>(&what); }
  template <class... Kinds> bool is() const { return (std::holds_alternative<Kinds>(what) || ...); }
  const event::Upload &upload() const { return std::get<event::Upload>(what); }
};

/// A thread's events stand where it is started, one after the other.
struct HostThread {
  uint32_t parent = 0;
  /// All threads of an OpenMP team run its events.
  bool isTeam = false;
  /// The threads of an earlier team have chosen a device each.
  bool hasOwnDevices = false;
  /// The number of events before it was joined.
  size_t joinedAt = SIZE_MAX;
};

/// The events of one entry point in source order, with loops unrolled a few times.
struct Trace {
  enum Kind : uint8_t {
    Main,
    /// Code that we do not have may start it.
    Entry,
    /// It was run alone, with unknown state, to check what its callers' runs left out.
    Alone,
  };
  Kind kind = Main;
  Routine root;
  std::vector<Event> events;
  std::vector<Guard> guards{1};
  std::vector<Context> contexts{1};
  std::vector<HostThread> threads{1};

  /// That event, and all that follow it.
  llvm::ArrayRef<Event> eventsFrom(const Event &first) const {
    return llvm::ArrayRef(events).drop_front(&first - events.data());
  }
  /// The innermost call that both events happen in. A context comes after its parent.
  uint32_t commonContext(const Event &a, const Event &b) const {
    uint32_t first = a.context;
    uint32_t second = b.context;
    while (first != second) {
      uint32_t &inner = first > second ? first : second;
      inner = contexts[inner].parent;
    }
    return first;
  }
  /// The event as it stands in an enclosing call: itself, or the call that leads to it.
  Site siteIn(uint32_t outer, const Event &event) const {
    Site site = event.site;
    for (uint32_t context = event.context; context > outer; context = contexts[context].parent)
      site = contexts[context].site ? contexts[context].site : site;
    return site;
  }
  const Context &ownerOf(const Event &event) const {
    return contexts[contexts[event.context].owner];
  }
};

} // namespace cuconst
