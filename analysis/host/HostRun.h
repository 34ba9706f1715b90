// Runs host code from one entry point, and records the facts that it shows.
#pragma once

#include "analysis/host/Facts.h"
#include "analysis/machine/Machine.h"

namespace cuconst {

/// What the runs over one program share.
struct Coverage {
  Coverage(const Program &program, llvm::ArrayRef<DeviceApi> deviceApis);

  llvm::ArrayRef<DeviceApi> deviceApis;
  /// The functions that lead to a symbol or to the CUDA runtime.
  FunctionSet usesCuda;
  /// Those, and the ones that lead to code we do not have.
  FunctionSet hasEffects;
  FunctionSet entered;
  FunctionSet skipped;
  /// How often each call has been followed.
  std::map<Site, unsigned> visits;
  llvm::DenseMap<const Function *, const Api *> apis;
};

class HostRun final : Machine {
public:
  HostRun(const Program &program, Coverage &coverage, HostFacts &facts);
  void run(Routine root);

private:
  // The machine's hooks.
  Value unknown() override { return Number::uniform(freshTerm()); }
  Id globalObject(const Module &module, Id variable) override;
  Contents untouched(Id object, uint64_t generation) override;
  Value call(const Call &call) override;
  void launch(const Call &call) override;
  std::optional<Value> intercept(const Value &address, int64_t size, Scalar, Site site) override;
  bool interceptWrite(const Value &address, int64_t size, const Value &, Site site) override;
  void escape(const Value &pointer) override;

  Value follow(const Call &call);
  bool shouldFollow(const Call &call);
  Value skip(const Call &call, bool hasEffects);
  void loseArguments(const Call &call);
  Value result(const Call &call) { return bound(unknown().number, call.type); }

  // Describing values as facts.
  const Symbol *shadowOf(const Value &value) const;
  std::vector<Pointer> describeEach(const Value &value, Site site);
  Pointer describe(const Value &value, Site site);
  std::vector<StoredPointer> pointersIn(const Value &address, int64_t size, Site site);
  ApiCall spelling(const Call &call, const Api *api) const;
  Event &addEvent(Event::Kind kind, Site site, Stream stream = {});
  Stream streamOf(const Value &value) const;
  uint64_t fingerprint(const Value &address, int64_t size, bool *isKnown = nullptr);

  // Library calls.
  Value libraryCall(const Call &call);
  void apiCall(const Call &call, const Api &api, Value &returned);
  void symbolCall(const Call &call, const Api &api);
  void recordUpload(const Call &call, const SymbolCall &made);
  void copyCall(const Call &call, const Api &api);
  void allocate(const Call &call, const Api &api);
  void launchCall(const Call &call, const Api &api);
  void numericCall(const Call &call, const Api &api);
  Value algorithmCall(const Call &call, const Api &api);
  void orderingCall(const Call &call, const Api &api);
  void startKernel(const Call &call, const Api *api, Launch made, Stream stream,
                   llvm::ArrayRef<Argument> arguments);
  void useOnDevice(const Call &call, const Api *api, const Argument &argument, size_t position,
                   const std::string &receiver);
  void useOnHost(const Call &call, const Api *api, const Value &address, bool isWrite,
                 std::optional<int64_t> size = {});
  void setResult(const Value &slot, const Value &value);
  Extent extentAt(const Value &address);
  const Value &argumentFor(const Call &call, const Api &api, Role role);

  /// A call that is being followed.
  struct Step {
    Site site;
    const Function *callee = nullptr;
    Id frame = 0;
    Id self = 0;
    uint64_t input = 0;
  };

  const Program &program;
  Coverage &coverage;
  HostFacts &facts;
  Trace trace;
  std::vector<Step> stack;
  llvm::DenseMap<const Symbol *, Id> globals;
  llvm::DenseMap<Id, Contents> firstValues;
  /// Pseudo-variables for the runtime's own state.
  Value currentDevice;
  Value pointerMode;
  bool hasHostGenerator = false;
  bool canRun = true;
  /// While set, loads and stores are ours, not the program's.
  bool isQuiet = false;
  Value absent;
};

} // namespace cuconst
