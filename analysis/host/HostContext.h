// What the host runs over one program share.
#pragma once

#include "analysis/host/DeadEnds.h"
#include "analysis/host/Facts.h"
#include "analysis/machine/Budget.h"
#include "analysis/machine/Number.h"

#include <map>

namespace cuconst {

struct HostContext {
  HostContext(const Program &program, const EffectTable &effects, const HostOptions &options);

  /// The same id for the same place and words.
  ReasonId addReason(Reason made);
  /// Records that the function was not followed beyond `site`, for every symbol that it can reach.
  ReasonId refuse(const Function &function, Site site, std::string message);
  /// A check may depend on this number, so the unit that could tell it is requested.
  void request(const Number &number) {
    if (number.reason && !number.value())
      facts.requested.insert(number.reason);
  }
  const Api *apiOf(const Function &function);
  /// The kernels that this one launches from the device, directly or not.
  llvm::ArrayRef<FunctionRef> kernelsLaunchedBy(FunctionRef kernel);
  /// Whether it is a call or a launch that no run has reached. Each way out of a scope has its own
  /// call of a destructor, so that counts as reached once some run has entered it.
  bool isUnreached(FunctionRef functionRef, const Node &node) const;

  const Program &program;
  const EffectTable &effects;
  const HostOptions &options;
  HostFacts facts;

  /// What the functions may do that code outside the program can call.
  Effects fromOutside;
  /// The variables that those functions may write whose names a file uses that we have not read.
  VariableSet writtenForUnread;
  /// Those that units outside the program may write before `main`.
  VariableSet writtenAtStart;
  /// The variables that some function may write.
  VariableSet written;
  /// Those of them of which each thread has its own.
  VariableSet threadLocals;
  /// The constants that have an initialiser, and that no function may set.
  VariableSet fixedTables;

  /// Some run has left out a call, or has lost a function's address. Until then, a function that
  /// no run has entered is never called.
  bool hasLostTrack = false;
  /// The run at hand looks only at code that no run of the program has reached.
  bool isInDeadCode = false;
  /// The runs are the driver's, whose functions need no caller in the program.
  bool isForDriver = false;
  uint64_t effortLeft = 0;
  FunctionSet entered;
  /// The functions that matter and that some run has not entered.
  FunctionSet skipped;
  /// The Op::Call and Op::Launch nodes that some run has reached.
  llvm::DenseSet<const Node *> reached;
  /// By the place that the function had come to.
  std::map<Site, DeadEnd> deadEnds;
  /// How often each call has been followed.
  llvm::DenseMap<const Node *, unsigned> visits;
  /// The steps that have gone to attempts at each function that does not matter.
  llvm::DenseMap<const Function *, uint64_t> attempted;

private:
  llvm::DenseMap<const Function *, const Api *> apis;
  std::map<const Function *, std::vector<FunctionRef>> children;
  std::map<std::pair<Site, std::string>, ReasonId> reasonIds;
};

} // namespace cuconst
