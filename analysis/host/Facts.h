// What a program's host code does with symbols. Each use is classified once, here.
#pragma once

#include "analysis/events/EventGraph.h"
#include "analysis/link/Program.h"
#include "analysis/models/Registry.h"

#include <set>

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
  /// Names its target within one run.
  BufferId object = 0;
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
  bool isOneOfSeveral = false;

  bool isHostMemory() const { return kind == Variable || kind == Heap || kind == String; }
  bool isHandedOn() const { return route.size() > 1; }
};

struct Count {
  std::optional<int64_t> value;
  Meaning meaning = Meaning::None;
  /// The type in the `sizeof` that it is a multiple of, or the enumeration that it came from.
  const Type *type = nullptr;
  /// It is the number of elements that the copied buffer was made with.
  bool countsElements = false;
  /// For an unknown count: the most that the program's own tests let through.
  std::optional<int64_t> admitted;
  /// It is at most this, and a multiple of that.
  int64_t most = Unbounded;
  int64_t factor = 1;
};

/// A call of a library function as the source spells it.
struct ApiCall {
  const Api *api = nullptr;
  std::string name;
  Site site;
  Site statement;
  std::vector<Site> arguments;
  /// The calls that led here, innermost first.
  std::vector<Site> callers;
  bool isResultDropped = false;
  /// A run with unknown state made it: its arguments may be unknown for that reason alone.
  bool isOutOfContext = false;
  /// No run of the program reaches it, as far as we can tell.
  bool isInDeadCode = false;
  /// Set if it runs only behind a test that we could not evaluate, which may keep it from running.
  std::optional<Atom> unevaluatedGuard;

  /// Blank where the call leaves it out.
  Site argumentAt(model::At position) const;
};

struct StoredPointer {
  int64_t offset = 0;
  Pointer pointer;
};

/// What an argument of a SymbolCall is for.
enum class Role : uint8_t { Symbol, Data, Count, Offset, Kind };

struct SymbolCall : ApiCall {
  enum Purpose : uint8_t { Upload, Download, GetAddress, GetSize };
  Purpose purpose = Upload;
  /// By Role.
  std::array<model::At, 5> positions;
  /// It is a plain copy, to or from an address that the runtime gave for the symbol.
  bool isThroughAddress = false;
  /// What it gives for a count that is too large.
  llvm::StringRef failure = "cudaErrorInvalidValue";

  /// The address by which the runtime looks the symbol up.
  Pointer address;
  /// What the variable at that address holds.
  Pointer held;
  /// The other end of a copy, and the pointers among the bytes that are uploaded.
  Pointer data;
  std::vector<StoredPointer> pointers;
  /// The uploaded bytes that nothing has given a value, from the copy's start.
  std::vector<Bytes> uninitialised;
  Count count;
  Count offset;
  std::optional<int64_t> kind;

  bool takes(Role role) const { return static_cast<bool>(positions[static_cast<size_t>(role)]); }
  Site argument(Role role) const { return argumentAt(positions[static_cast<size_t>(role)]); }
  /// The symbol that the runtime finds, or null.
  const Symbol *found() const {
    return address.kind == Pointer::Shadow && address.offset == 0 ? address.symbol : nullptr;
  }
  /// The symbol that the call was meant for, whether or not it finds it.
  const Symbol *meant() const { return address.symbol ? address.symbol : held.symbol; }
  bool isUpload() const { return purpose == Upload; }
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
  Site resultArgument;
};

/// The driver API is asked for a symbol by its name.
struct LookUp {
  /// Empty if we cannot tell.
  std::string name;
  Site site;
  std::string function;
  /// Null if no module of the program has that name.
  const Symbol *symbol = nullptr;
};

struct KnownBytes {
  /// Counted from 0.
  uint32_t parameter = 0;
  int64_t offset = 0;
  int64_t size = 0;
  int64_t value = 0;

  auto operator<=>(const KnownBytes &) const = default;
  auto fields() { return std::tie(parameter, offset, size, value); }
};

/// The three sizes of a grid or block; 0 where one is unknown.
using Extent = std::array<int64_t, 3>;

struct Launch {
  /// For a library's algorithm, the functor that it runs.
  FunctionRef kernel;
  Site site;
  Extent grid{};
  Extent block{};
  std::vector<KnownBytes> arguments;
  /// The functor's first argument counts up from lane to lane.
  bool passesIndex = false;
  /// The pointers among the arguments that are not null. Their `value` means nothing.
  std::vector<KnownBytes> pointers;
  bool canRun = true;
  /// It goes through a pointer that we have lost, or happens in code that was handed the kernel.
  bool isGuessed = false;
  /// Why its sizes are unknown, and why its integer arguments are.
  ReasonId reason;
  std::vector<ReasonId> argumentReasons;
};

struct SymbolUse {
  /// An upload that stands in code which no run can reach.
  Site deadUpload;
  /// Host code that can run gives it to something other than a download or a size query.
  bool mayBeSet = false;
  bool shadowEscapes = false;
  /// The code that we cannot see and that was given the shadow, if there is any.
  ReasonId takenBy;
  bool shadowIsRead = false;
  bool shadowIsWritten = false;
  /// The shadow is the source of an upload to the symbol.
  bool shadowIsUploaded = false;
  /// Its device address is fetched; and something may write there unseen by us.
  bool addressIsFetched = false;
  bool addressIsLost = false;
  /// Indices of symbol calls.
  std::vector<size_t> uploads;
};

struct HostFacts {
  std::vector<SymbolCall> symbolCalls;
  std::vector<AddressUse> addressUses;
  std::vector<HostAccess> accesses;
  std::vector<Allocation> allocations;
  std::vector<LookUp> lookUps;
  std::vector<Launch> launches;
  std::vector<EventGraph> graphs;
  /// For the small symbols that have an initialiser and may also be uploaded.
  llvm::DenseMap<const Symbol *, Data> initialData;
  llvm::DenseMap<const Symbol *, SymbolUse> uses;

  Table<Reason> reasons;
  /// Those that reached an argument on which a check may depend.
  std::set<ReasonId> requested;
  /// Why runs ended early or lost a call, each with the symbols that the code left out can reach.
  std::vector<std::pair<ReasonId, VariableSet>> refusals;
  /// The calls whose arguments did not parse, each with the symbols that its callee uploads.
  std::vector<std::pair<ReasonId, VariableSet>> unparsedCalls;

  /// cudaHostRegister lets the device follow host pointers, perhaps ones that we have lost.
  bool registersMemory = false;
  /// Some copy goes to a device address that we cannot tell.
  bool copiesToUnknown = false;
  bool hasNonBlockingStream = false;
  /// They are of a real run, so no unread code has done anything else.
  bool isRecorded = false;
  /// A call by which a thread chooses a device that we cannot tell.
  Site threadChoosesDevice;
  /// A call that chooses the device by a value of a library's caller.
  Site callerChoosesDevice;
  /// The functions other than `main` at which a run has started, and that can run.
  std::vector<FunctionRef> roots;

  /// Blank for a symbol that host code does not touch.
  const SymbolUse &useOf(const Symbol &symbol) const;
};

/// A function of the user's that takes device pointers.
struct DeviceApi {
  std::string name;
  /// Counted from 1.
  std::vector<unsigned> parameters;

  auto fields() { return std::tie(name, parameters); }
};

/// What the user has said of code that the linter does not have.
struct HostOptions {
  std::vector<DeviceApi> deviceApis;
  std::vector<NamedContract> contracts;
  /// Nothing: as the library's signatures and code show.
  std::optional<Callers> callers;

  auto fields() { return std::tie(deviceApis, contracts, callers); }
};

/// Runs a program's host code from each entry point.
HostFacts gatherHostFacts(const Program &program, const EffectTable &effects,
                          const HostOptions &options);

} // namespace cuconst
