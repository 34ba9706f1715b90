// Lets an earlier run of a kernel stand for a new one, where nothing that it sees has changed.
#pragma once

#include "analysis/device/Observations.h"

#include "llvm/ADT/SetVector.h"

namespace cuconst {

/// All of a program that a run of one kernel can see. Two scopes whose modules and links are equal
/// list the same functions and symbols in the same order, whatever else their programs have.
struct KernelScope {
  /// The first is the kernel's own.
  llvm::SetVector<const Module *> modules;
  std::vector<FunctionRef> functionRefs;
  llvm::SetVector<const Symbol *> symbols;
  /// Numbers that say which definition each call and each variable's name leads to.
  std::vector<uint32_t> links;
};

/// Nothing if any unit could change what the kernel calls: with a virtual or indirect call, or one
/// of a function that only its overriders define.
std::optional<KernelScope> scopeOf(const Program &program, FunctionRef entry);

/// A run that has not been made yet.
struct PlannedRun {
  KernelScope scope;
  Launch launch;
  std::function<Observations()> run;
};

class KernelMemo {
public:
  virtual ~KernelMemo() = default;
  /// What `run` gives, or has given for the same scope and the same sizes and arguments.
  virtual Observations recall(const KernelScope &scope, const Launch &launch,
                              llvm::function_ref<Observations()> run) = 0;
  virtual unsigned runsAtOnce() const = 0;
  /// These are likely to be recalled, so it may make them now.
  virtual void prepare(llvm::ArrayRef<PlannedRun> runs) = 0;
};

} // namespace cuconst
