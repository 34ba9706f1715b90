// What a program's device code does with constant memory, over the launches of all its units.
#pragma once

#include "analysis/host/Facts.h"
#include "analysis/link/Effects.h"
#include "analysis/machine/Budget.h"

#include <map>
#include <set>

namespace cuconst {

/// The extra requests of an average warp in one launch: the ways less one, summed over the reads
/// that run.
struct Requests {
  double min = 0;
  /// Infinite where no bound is known.
  double max = 0;
  /// With varied data, guards that let the warp pass, and a few trips of each unknown loop.
  double likely = 0;

  Requests &operator+=(const Requests &other);
  Cost rounded() const;
  auto fields() { return std::tie(min, max, likely); }
};

/// Where in a grid of several blocks the lanes of a read differ.
enum class Spread : uint8_t { Nowhere, FirstBlock, Edges, Boundaries, Anywhere };

/// One place that reads constant memory, in one launch.
struct DeviceRead {
  /// Null for a kernel parameter.
  const Symbol *symbol = nullptr;
  llvm::StringRef name;
  Site declaration;
  Site where;
  Site function;
  /// Where a callee does the reading, if one does.
  Site load;
  /// Where the index began to differ among lanes.
  Site cause;
  Ways ways;
  /// The most ways where we see all that picks the element. `ways.max` covers the rest too.
  unsigned seenWays = 1;
  /// The offset of each lane in the worst warp (-1: inactive), where that is known.
  std::vector<int64_t> lanes;
  Requests requests;
  /// The likely number of times that a warp gains from constant memory here: its lanes agree, or
  /// the compiler can keep the value from an earlier read.
  double broadcasts = 0;
  /// The share of the warps in which every lane can have an address of its own.
  double scatteredShare = 0;
  Spread spread = Spread::Nowhere;
  bool isByData = false;
  /// That data is a label, such as an atom's element, of which a warp mostly has very few.
  bool isByLabel = false;
  bool isInLoop = false;
  bool isCopiedToShared = false;
  /// In a loop of unknown length: its lanes differ anew on each trip, or it is a broadcast.
  bool divergesOnEachTrip = false;
  bool broadcastsOnEachTrip = false;

  bool hasKnownWays() const { return seenWays == ways.max; }
  /// Orders reads by their ways.
  auto rank() const { return std::pair(seenWays, ways.min); }
  /// The name follows from the symbol.
  auto fields() {
    return std::tie(symbol, declaration, where, function, load, cause, ways, seenWays, lanes,
                    requests, broadcasts, scatteredShare, spread, isByData, isByLabel, isInLoop,
                    isCopiedToShared, divergesOnEachTrip, broadcastsOnEachTrip);
  }
};

/// One launch of a kernel or functor, or a run of a function that no known launch reaches.
struct DeviceRun {
  FunctionRef entry;
  /// Blank if none is known.
  Site launch;
  /// As in "8x8"; empty if the block had to be assumed.
  std::string shape;
  /// The likely number of operations in an average warp.
  double work = 0;
  /// The places at which each lane needs a sector of global memory to itself, or that call through
  /// a pointer.
  unsigned slowPlaces = 0;
  std::vector<DeviceRead> reads;
};

/// What a kernel does with one symbol, over all its launches.
struct SymbolRead {
  const Symbol *symbol = nullptr;
  /// The worst read.
  Site where;
  /// Nothing where code that we cannot see picks the element.
  std::optional<Ways> ways;
  Cost cost;
};

struct DeviceWriteFact {
  const Symbol *symbol = nullptr;
  Site where;
  /// Where the pointer was taken.
  Site origin;
  auto fields() { return std::tie(symbol, where, origin); }
};

struct Misalignment {
  const Symbol *symbol = nullptr;
  Site where;
  Site cast;
  int64_t width = 0;
  int64_t remainder = 0;
  /// It holds wherever the symbol starts.
  bool isCertain = false;
  auto fields() { return std::tie(symbol, where, cast, width, remainder, isCertain); }
};

/// A read outside its symbol.
struct Overrun {
  const Symbol *symbol = nullptr;
  Site where;
  /// The farthest one that we saw.
  int64_t offset = 0;
  int64_t size = 0;
  /// A test stands before it, or only the distance between the lanes' addresses is known.
  bool isConditional = false;
  /// Blank if none is known.
  Site launch;
  /// Another launch with the same sizes and arguments has the same overrun.
  auto fields() { return std::tie(symbol, where, offset, size, isConditional); }
};

/// Why we cannot tell how device code reads a symbol.
struct UnknownRead {
  const Symbol *symbol = nullptr;
  Reason reason;
  auto fields() { return std::tie(symbol, reason); }
};

/// The bytes that are read, as the ends of ranges by their beginnings.
struct ReadBytes {
  const Symbol *symbol = nullptr;
  std::map<int64_t, int64_t> ranges;

  void add(int64_t begin, int64_t end);
  bool overlaps(int64_t begin, int64_t end) const;
  auto fields() { return std::tie(symbol, ranges); }
};

/// What some bytes of a symbol hold at a launch. Floats are held as the bits of a double.
struct KnownValue {
  unsigned symbol = 0;
  Bytes bytes;
  int64_t value = 0;

  auto operator<=>(const KnownValue &) const = default;
};
using KnownValues = std::vector<KnownValue>;

struct SymbolOnDevice {
  /// Its address goes where we cannot follow it, or device code writes to it.
  bool escapes = false;
  /// A read whose address the compiler knows, and whether that needs a loop to be unrolled.
  Site foldedRead;
  bool needsUnrolling = false;
  /// The offsets of the pointers in it that a read may cover.
  std::set<int64_t> pointersRead;
  /// The types other than that of its elements as which it is read.
  std::set<Scalar> readAs;
  /// Device code takes its bits for another type, as with `memcpy` or `__hiloint2double`.
  bool isReadAsBits = false;
  /// Every byte that any kernel may read.
  ReadBytes possiblyRead;
};

struct DeviceFacts {
  std::vector<DeviceRun> runs;
  std::vector<DeviceWriteFact> writes;
  std::vector<Misalignment> misalignments;
  std::vector<Overrun> overruns;
  std::vector<UnknownRead> reasons;
  llvm::DenseMap<const Symbol *, SymbolOnDevice> symbols;
  llvm::DenseMap<const Function *, std::vector<SymbolRead>> readsByKernel;

  /// Blank for a symbol that device code does not touch.
  const SymbolOnDevice &of(const Symbol &symbol) const;
  bool mayRead(const Symbol &symbol, Bytes bytes) const;
  bool mayOverrun(const Symbol &symbol) const {
    return mayRead(symbol, {symbol.type().size, symbol.type().size + 1});
  }
  /// For a kernel or a functor, as a Launch names it.
  llvm::ArrayRef<SymbolRead> readsOf(FunctionRef kernel) const;
};

class KernelMemo;

struct DeviceOptions {
  /// Reads of kernel parameters count too.
  bool withParameters = false;
  bool takesShortcuts = true;
  KernelMemo *memo = nullptr;
};

DeviceFacts analyseKernels(const Program &program, const EffectTable &effects,
                           const HostFacts &host, const DeviceOptions &options);

} // namespace cuconst
