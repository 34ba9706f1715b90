// Runs host code from one entry point: decides which calls to follow, and what the others do.
#pragma once

#include "analysis/host/ApiRun.h"

namespace cuconst {

class HostRun final : HostMachine {
public:
  HostRun(HostContext &hostContext, FunctionRef root, EventGraph::Kind kind);
  /// Adds to the study's facts. `asAtStart` are the variables that still hold their first values.
  void run(VariableSet asAtStart = {});

private:
  // The machine's hooks.
  Value call(const Call &call) override;
  void launch(const Call &call) override;
  Value intrinsic(const Node &node, llvm::ArrayRef<Value> operands) override;
  std::optional<Value> intercept(const Value &address, int64_t size, Scalar, Site site) override;
  bool interceptWrite(const Value &address, int64_t size, const Value &value, Site site) override;
  void noteCopy(const Value &to, const Value &from, Site site) override {
    timeline.noteAssignment(to, from, site);
  }
  void lose(const Node &node, llvm::ArrayRef<Value> named) override;
  Value thread(Team team, Site site, llvm::function_ref<void()> body) override;
  void stop(Site site) override;
  uint64_t progress() const override { return timeline.graph.events.size(); }
  uint64_t changesOfSymbols() const override { return timeline.changesOfSymbols; }

  void runInitialisers();
  /// `earlier` is the driver's previous call, whose arguments are kept where callers have only one.
  Call callFromOutside(const Call *earlier);
  Value callersStream(Site parameter);
  const Function *representativeOf(const Function &function, Site site) override;
  /// Runs `work` for each stream or CUDA event that the arguments from `first` on may be.
  Value forEachHandle(Call call, size_t first, llvm::function_ref<Value(const Call &)> work);

  // Calls of the user's functions.
  Value callDefined(const Call &call);
  bool carriesSymbol(const Call &call);
  Value follow(const Call &call);
  std::optional<Value> followIfCheap(const Call &call);
  bool isDeviceApi(const Call &call);

  // PureCalls.cpp
  /// Nothing unless it is a standard function whose result depends only on its arguments.
  std::optional<Value> callPure(const Call &call);
  /// The text of a C string or a std::string, as a pointer or as a number that stands for it.
  Value textOf(const Argument &argument);

  // UnseenCalls.cpp: calls whose code we do not run.
  Value callLibrary(const Call &call);
  bool mayBeGivenStream(const Call &call);
  Value callByContract(const Call &call, const model::Contract &contract);
  /// `va_arg` is not followed, so the arguments that go through `...` are given to unseen code.
  void handOverUnnamed(const Call &call);
  void callGpuLibrary(const Call &call);
  Value callUndefined(const Call &call);
  Value callUnknown(const Call &call);
  Value startThread(const Call &call, const model::StartThread &model);
  /// Does all that code with these effects may do.
  Value summarise(const Call &call, const Effects &effects, ReasonId reason);
  /// What the functions may do that a call is handed.
  Effects handedEffects(const Call &call);
  void addUnseen(const Effects &effects, ReasonId reason, Site site);
  ApiRun modelOf(const Call &call, const Api *api) {
    return {*this, timeline, recorder, libraries, call, api};
  }

  Timeline timeline;
  Recorder recorder;
  LibraryState libraries;
  /// A global holds the address of a symbol, so any function may come to use it.
  bool hasPublishedShadow = false;
  /// For each cell, what a part of an OpenMP region that only one thread runs has left there.
  llvm::DenseMap<uint64_t, Value> setByOneThread;
  /// For each template, one instance for each set of symbols that its instances use.
  std::map<Location, llvm::SmallVector<std::pair<const Function *, const Effects *>, 1>>
      representatives;
};

} // namespace cuconst
