// Runs device code for one warp, and records how it touches constant memory.
#pragma once

#include "analysis/device/LocalCopies.h"
#include "analysis/device/Slice.h"
#include "analysis/machine/Machine.h"

#include "llvm/ADT/SetVector.h"

namespace cuconst {

/// CUDA's limits on a block and on a grid.
inline constexpr int64_t MaxThreads = 1024;
inline constexpr Extent MaxBlocks{INT32_MAX, 65535, 65535};

/// The program, as every run of its device code sees it.
struct DeviceCode {
  const Program &program;
  const EffectTable &effects;
  bool withParameters = false;
  /// The slice is tried before the whole kernel, and not only where that is too long.
  bool takesShortcuts = true;
  /// There is neither of these if reads of parameters count.
  KernelMemo *memo = nullptr;
  std::optional<FunctionSet> relevantToSlice;
};

/// Both ends belong to it.
struct Interval {
  int64_t first = 0;
  int64_t last = 0;

  int64_t size() const { return last - first + 1; }
};

/// Some warps of a launch. One run stands for them all.
struct Warps {
  const Launch *launch = nullptr;
  /// The block, with sizes assumed where the launch leaves them open.
  Extent block{};
  /// The values of `blockIdx`.
  std::array<Interval, 3> blocks;
  /// Their place in the block; nothing for every place.
  std::optional<int64_t> index;
  /// Set in a run that is of this one launch, and not of all with the same sizes and numbers.
  const KnownValues *values = nullptr;

  int64_t threads() const { return block[0] * block[1] * block[2]; }
  int64_t inBlock() const { return llvm::divideCeil(threads(), WarpSize); }
  bool isBlockKnown() const { return block == launch->block; }
};

class WarpRun final : Machine {
public:
  WarpRun(const DeviceCode &code, const Warps &warps, Budget budget);
  Observations run(FunctionRef entry);
  /// Ends as soon as it is over budget, and says nothing of that.
  Observations runBriefly(FunctionRef entry);
  /// Runs only the slice. Gives nothing unless that shows all reads to be uniform and harmless.
  std::optional<Observations> runSlice(FunctionRef entry, const FunctionSet &relevant);

private:
  /// The latest execution of a read.
  struct LastRead {
    /// The latest decision on its path that lanes alone do not settle.
    const Decision *undecided = nullptr;
    bool wasSure = false;
    bool wasInside = false;
  };

  // WarpRun.cpp
  Value unknown() override { return Number::scattered(freshTerm(), FromUnseen); }
  ObjectId globalObject(const Module &module, VariableId variable) override;
  Contents untouched(ObjectId object, uint64_t) override;
  void escape(const Value &pointer) override;
  void lose(const Node &node, llvm::ArrayRef<Value> named) override;
  void assume(NodeId condition, bool truth) override {
    narrow(frame->functionRef->nodes[condition], truth);
  }
  size_t omit(const NodeId &operand) override;
  void placeLanes();
  void placeBlock();
  Argument entryArgument(FunctionRef entry, size_t position);
  const Symbol *constantAt(const Value &address) const;
  void blame(const Symbol &symbol, const Reason &reason);

  // WarpAccesses.cpp
  std::optional<Value> intercept(const Value &address, int64_t size, Scalar type,
                                 Site site) override;
  bool interceptWrite(const Value &address, int64_t size, const Value &value, Site site) override;
  Value fetch(const Value &address, Site site);
  std::optional<Number> knownValueAt(const Value &address, int64_t size) const;
  Value fetchOneOf(const Value &address, int64_t size, Site site);
  void checkAlignment(const Value &address, int64_t width, Site site);
  void checkSpan(const Value &address, int64_t size, Site site);
  void checkExtent(const Value &address, int64_t size, Site site);
  void storeToLocal(const Value &address, int64_t size, const Value &value);
  void markStaged(const Value &stored, Site store);
  void noteGlobalAccess(const Value &address, Site site);
  void noteSlowPlace(Site site);

  // WarpReads.cpp
  /// Returns the number for Value::loadedFrom. `isOneOfSeveral`: the pointer may lead elsewhere.
  uint32_t recordRead(const Value &address, int64_t size, Site site, bool isOneOfSeveral = false);
  /// Code that we do not run reads somewhere from that address on.
  void recordUnseenRead(Value address, Site site);
  bool isOnlyTestedForNull(Site load) const;
  ObservedRead describeRead(const Value &address, int64_t size, Site site) const;
  void countRequests(ObservedRead &total, const ObservedRead &read, const Value &address,
                     int64_t size, bool isOneOfSeveral);
  bool isClampedAtEdge(const Value &address, int64_t size) const;
  Spread spreadOf(const Value &address, int64_t size) const;
  bool isPickedByLabel(const Value &address) const;
  /// How many times the code at hand is likely to run for each time that we run it.
  double weight() const;
  void countWork();

  // WarpCalls.cpp
  Value call(const Call &call) override;
  Value intrinsic(const Node &node, llvm::ArrayRef<Value> operands) override;
  /// `value` was read from a symbol, or points into one, and only its bits are used.
  void noteReadAsBits(const Value &value);
  Value libraryCall(const Call &call);
  Value skipCall(const Call &call);
  bool isWorthEntering(const Call &call);
  Number shuffle(Intrinsic kind, const Number &value, const Number &lane, const Number &width);

  const DeviceCode &code;
  Warps warps;
  std::optional<Slice> slice;
  bool isBrief = false;
  Observations seen;
  Table<Reason> reasons;
  /// For Value::loadedFrom.
  std::vector<ObservedRead *> readsById{nullptr};
  /// The reads by position since the last write to memory other than locals.
  llvm::SmallSetVector<ObservedRead *, 4> unstored;
  std::map<AccessKey, LastRead> lastReads;
  LocalCopies localCopies;
  /// What each divergent read last asked for, and the same as a bag.
  llvm::DenseMap<const ObservedRead *, uint64_t> lastRequest;
  std::multiset<uint64_t> lastRequests;
  /// What divergent reads have ever asked for.
  std::set<uint64_t> allRequests;
  std::set<Site> slowPlaces;
  /// The loads of a whole integer from an address that per-thread data picks.
  std::set<Site> indirectLoads;
  uint64_t stepsCounted = 0;
  llvm::DenseMap<const Symbol *, ObjectId> globals;
  llvm::StringMap<std::array<Number, 3>> builtins;
  Number rank;
};

/// For an access to `symbol`.
inline AccessKey keyOf(Site where, const Symbol &symbol) {
  return {where, symbol.site(symbol->place), symbol.index};
}

} // namespace cuconst
