// Runs device code for one warp, and records how it touches constant memory.
#pragma once

#include "analysis/host/Facts.h"
#include "analysis/machine/Machine.h"
#include "analysis/device/Sketch.h"

#include <set>

namespace cuconst {

/// Which warp of which launch to run.
struct Warp {
  const Launch *launch = nullptr;
  /// The block, with sizes assumed where the launch leaves them open.
  Extent block{};
  /// Its place in the block. Without one, the run stands for every warp.
  std::optional<int64_t> index;
  std::optional<Extent> blockIndex;
};

struct ReadCost {
  /// Null for a kernel parameter.
  const Variable *symbol = nullptr;
  const std::string *name = nullptr;
  Site declaration;
  Site function;
  /// Where a callee does the reading, if one does.
  Site load;
  Ways ways;
  unsigned seenWays = 1;
  uint8_t sources = 0;
  bool isInLoop = false;
  bool isCopiedToShared = false;
  /// The compiler knows the address, at least once it has unrolled the loops around it.
  bool isFolded = false;
  Site cause;
  std::vector<int64_t> lanes;
  const Launch *launch = nullptr;

  /// Takes the worse of two executions.
  void include(const ReadCost &other);
};

struct Observations {
  /// By the place of the read, and of the declaration of what it reads.
  std::map<std::pair<Id, Id>, ReadCost> reads;
  std::map<std::pair<Id, const Variable *>, DeviceFault> faults;
  /// The pointers in symbols that a read may cover, by their offsets.
  std::set<std::pair<const Variable *, int64_t>> pointersRead;
  llvm::DenseSet<const Variable *> escaped;
  FunctionSet entered;
  FunctionSet skipped;
  uint64_t steps = 0;

  void include(const Observations &other);
};

class WarpRun final : Machine {
public:
  /// A quick run unrolls nothing, and is enough to show that reads are uniform.
  WarpRun(const Module &module, Warp warp, uint64_t steps, bool isQuick, bool withParameters);
  Observations run(const Function &entry);
  /// Runs only the sketch. Gives nothing unless that shows all reads to be uniform and harmless.
  std::optional<Observations> runSketch(const Function &entry, Sketch &sketch);

private:
  Value unknown() override { return Number::scattered(freshTerm(), FromUnseen); }
  Id globalObject(const Module &, Id variable) override;
  Contents untouched(Id object, uint64_t) override;
  Value call(const Call &call) override;
  Value intrinsic(const Node &node, llvm::ArrayRef<Value> operands) override;
  std::optional<Value> intercept(const Value &address, int64_t size, Scalar type,
                                 Site site) override;
  bool interceptWrite(const Value &address, int64_t size, const Value &value, Site site) override;
  void escape(const Value &pointer) override;
  size_t omit(const Id &operand) override;

  void placeLanes();
  Number launched(int64_t size, int64_t most, int64_t step = 1);
  Argument entryArgument(const Function &entry, Id parameter);
  Value libraryCall(const Call &call);
  Value fetch(const Value &address, Site site);
  Number shuffle(Intrinsic kind, const Number &value, const Number &lane, const Number &width);
  const Variable *constantAt(const Value &address) const;
  Id recordRead(const Value &address, int64_t size, Site site);
  void checkAlignment(const Value &address, int64_t width, Site site);

  const Module &module;
  Warp warp;
  bool withParameters;
  const Sketch *sketch = nullptr;
  Observations seen;
  std::vector<ReadCost *> readsById{nullptr};
  llvm::DenseMap<Id, Id> globals;
  llvm::StringMap<std::array<Number, 3>> builtins;
  Number rank;
};

} // namespace cuconst
