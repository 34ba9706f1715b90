// Carries the runs of kernels from one check of a program to the next, so that an edit costs only
// the kernels that it can reach. The cache has one entry for the kernels of each unit. Runs that
// it lacks are made on several cores, where the program has been given more than one.
#pragma once

#include "analysis/device/KernelMemo.h"
#include "tool/cache/Cache.h"

namespace cuconst {

class KeptKernels final : public KernelMemo {
public:
  /// `digests` are those of the program's units, in their order.
  KeptKernels(Cache &cache, llvm::StringRef root, const Program &program,
              llvm::ArrayRef<llvm::StringRef> digests, unsigned cores, unsigned timeoutSeconds);

  Observations recall(const KernelScope &scope, const Launch &launch,
                      llvm::function_ref<Observations()> run) override;
  unsigned runsAtOnce() const override { return cores; }
  void prepare(llvm::ArrayRef<PlannedRun> runs) override;
  /// Stores the runs that were new.
  void store();

private:
  struct KeptRun {
    std::string key;
    std::string observations;
    auto fields() { return std::tie(key, observations); }
  };
  struct Shelf {
    /// By their keys.
    std::map<std::string, std::string> earlier;
    std::vector<KeptRun> used;
    bool hasGrown = false;
  };

  std::string keyOf(const Module &module) const;
  std::string keyOf(const KernelScope &scope, const Launch &launch) const;
  Shelf &shelfOf(const Module &module);

  Cache &cache;
  llvm::StringRef root;
  unsigned cores;
  unsigned timeoutSeconds;
  llvm::DenseMap<const Module *, llvm::StringRef> digests;
  std::map<const Module *, Shelf> shelves;
};

} // namespace cuconst
