// What a program's host code does with symbols. Each use is classified once, here.
#pragma once

#include "analysis/models/Apis.h"
#include "analysis/link/Program.h"

namespace cuconst {

/// What an expression points to.
struct Pointer {
  enum Kind : uint8_t {
    Unknown,
    Shadow,     ///< the host's stand-in for `symbol`
    ShadowCopy, ///< not a pointer to it, but a value read from it
    Variable,   ///< a host variable, or a temporary if it has no name
    Heap,
    Pinned, ///< or managed: the device can follow it
    Device,
    String,
    HostFunction,
  };
  Kind kind = Unknown;
  const Symbol *symbol = nullptr;
  std::optional<int64_t> offset;
  /// Of the whole object; negative if unknown.
  int64_t size = -1;
  const Type *objectType = nullptr;
  /// The type that it pointed to before it became `void *`.
  const Type *pointee = nullptr;
  /// The variable's name, or the string.
  std::string name;
  Site origin;
  /// The call that hands it on from the function that made it, and the calls after that one.
  std::vector<Site> route;
  /// It is one of several things that may arrive, and not all are alike.
  bool isConditional = false;

  bool isHostMemory() const { return kind == Variable || kind == Heap || kind == String; }
};

struct Count {
  std::optional<int64_t> value;
  Meaning meaning = Meaning::None;
  /// The type in the `sizeof` that it is a multiple of, or the enumeration that it came from.
  const Type *type = nullptr;
  /// It is the number of elements that the copied buffer was made with.
  bool countsElements = false;
};

/// A call of a library function as the source spells it.
struct ApiCall {
  const Api *api = nullptr;
  Site site;
  Site statement;
  std::vector<Site> arguments;
  /// The calls that led here, innermost first.
  std::vector<Site> callers;

  Site argument(Role role) const;
  std::string name() const;
};

struct StoredPointer {
  int64_t offset = 0;
  Pointer pointer;
};

struct SymbolCall : ApiCall {
  /// The address by which the runtime looks the symbol up.
  Pointer address;
  /// What the variable at that address holds.
  Pointer held;
  /// The other end of a copy, and the pointers among the bytes that are uploaded.
  Pointer data;
  std::vector<StoredPointer> pointers;
  Count count;
  Count offset;
  std::optional<int64_t> kind;

  /// The symbol that the runtime finds, or null.
  const Symbol *found() const {
    return address.kind == Pointer::Shadow && address.offset == 0 ? address.symbol : nullptr;
  }
  /// The symbol that the call was meant for, whether or not it finds it.
  const Symbol *meant() const { return address.symbol ? address.symbol : held.symbol; }
  bool isUpload() const { return api->effect == Effect::Upload; }
};

/// A shadow's address where only a device address works.
struct AddressUse : ApiCall {
  Pointer pointer;
  /// The kernel or function that gets it.
  std::string receiver;
  size_t position = 0;
  const Type *argumentType = nullptr;
  /// It is the argument itself, and not inside a structure.
  bool isDirect = false;
  std::optional<int64_t> kind;
};

struct HostAccess : ApiCall {
  Pointer pointer;
  bool isWrite = false;
};

struct Allocation : ApiCall {
  Pointer result;
};

struct KnownBytes {
  uint32_t parameter = 0;
  int64_t offset = 0;
  int64_t size = 0;
  int64_t value = 0;
  auto operator<=>(const KnownBytes &) const = default;
};

/// The three sizes of a grid or block; 0 where one is unknown.
using Extent = std::array<int64_t, 3>;

struct Launch {
  /// For a library's algorithm, the functor that it runs.
  Routine kernel;
  Site site;
  Extent grid{};
  Extent block{};
  std::vector<KnownBytes> arguments;
  /// The functor's first argument counts up from lane to lane.
  bool passesIndex = false;
  bool canRun = true;
};

/// A side of a branch that the code does not decide. Index 0 is "always".
struct Guard {
  Id parent = 0;
  uint64_t condition = 0;
  bool truth = false;
  /// The other side leaves, as after a failed call.
  bool isWayOn = false;
};

struct Stream {
  static constexpr Id Legacy = 0;
  static constexpr Id PerThread = ~Id{0};
  Id id = Legacy;
  bool isKnown = true;
  /// It waits for the legacy default stream, and that waits for it.
  bool isBlocking = true;
};

/// One step of a trace.
struct Event {
  enum Kind : uint8_t {
    Upload,
    Launch,
    Work, ///< anything else on a stream
    PinnedWrite,
    Reset,
    WaitForDevice,
    WaitForEvent,
    RecordEvent,
    StreamWaitsForEvent,
    BeginCapture,
    EndCapture,
    Unseen, ///< code of the user's that we did not follow
  };
  Kind kind = Work;
  Site site;
  /// Equal for events that the same calls lead to.
  uint64_t context = 0;
  Id guard = 0;
  Stream stream;
  /// The host waits for it.
  bool blocks = false;
  std::optional<int64_t> device;
  uint64_t deviceIdentity = 0;
  /// The CUDA event, or the pinned buffer that is written or uploaded; 0 if unknown.
  Id object = 0;
  std::optional<int64_t> objectOffset;
  std::optional<int64_t> bytes;

  const Symbol *symbol = nullptr;
  std::optional<int64_t> symbolOffset;
  /// Equal for two uploads of the same data.
  uint64_t data = 0;
  bool dataIsKnown = false;
  bool dataIsGlobal = false;
  /// Every function that led here is one that only this trace can call.
  bool isPrivate = true;
  Routine kernel;

  /// The object whose method this happens in, its class, and what that call was given.
  Id owner = 0;
  const std::string *ownerClass = nullptr;
  uint64_t ownerInput = 0;
  Site ownerCall;
};

/// The events of one entry point in source order, with loops unrolled a few times.
struct Trace {
  bool isMain = false;
  /// It ran through broken code, or was cut short.
  bool hasGaps = false;
  std::vector<Event> events;
  std::vector<Guard> guards{1};
};

struct SymbolUse {
  /// Host code that can run gives it to something other than a download or a size query.
  bool mayBeSet = false;
  bool shadowEscapes = false;
  bool shadowIsRead = false;
  bool shadowIsWritten = false;
  /// The shadow is the source of an upload to the symbol, or its device address is fetched.
  bool shadowIsUploaded = false;
  bool addressIsFetched = false;
  std::vector<size_t> uploads;
  /// A launch whose kernel reads it.
  std::optional<size_t> launch;
  Location read;
};

struct HostFacts {
  std::vector<SymbolCall> symbolCalls;
  std::vector<AddressUse> addressUses;
  std::vector<HostAccess> accesses;
  std::vector<Allocation> allocations;
  std::vector<Launch> launches;
  std::vector<Trace> traces;
  llvm::DenseMap<const Symbol *, SymbolUse> uses;
  /// The names that the driver API looks up; an empty one could be any.
  llvm::StringSet<> namesLookedUp;
  /// cudaHostRegister lets the device follow host pointers, perhaps ones that we have lost.
  bool registersMemory = false;

  const SymbolUse &useOf(const Symbol &symbol) const;
};

/// A function of the user's that takes device pointers.
struct DeviceApi {
  std::string name;
  /// Counted from 1.
  std::vector<unsigned> parameters;
  auto fields() { return std::tie(name, parameters); }
};

HostFacts gatherHostFacts(const Program &program, llvm::ArrayRef<DeviceApi> deviceApis);

} // namespace cuconst
