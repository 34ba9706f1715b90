// One call of a function that the registry has a model of. Each model has an `apply`.
#pragma once

#include "analysis/host/Recorder.h"

namespace cuconst {

/// What the libraries remember from one call to the next.
struct LibraryState {
  /// Stands for every handle that we did not see being made.
  Value anyHandle;
  /// What cudaGetDeviceCount gives.
  Value deviceCount;
  bool hasHostGenerator = false;
  /// The state of each handle that is a number, such as a cuFFT plan, by that number's identity.
  std::map<uint64_t, Value> numberedHandles;
};

class ApiRun {
public:
  /// `api` is null for a launch with chevrons.
  ApiRun(HostMachine &machine, Timeline &timeline, Recorder &recorder, LibraryState &libraries,
         const Call &call, const Api *api)
      : machine(machine), timeline(timeline), recorder(recorder), libraries(libraries),
        hostContext(machine.hostContext), call(call), api(api) {}

  Value run();
  void launchWithChevrons();
  /// Code that we cannot read has the kernel, and may launch it.
  void launchUnseen(FunctionRef kernel);
  /// The call surely launches each kernel or device callable among its arguments.
  void launchWhatIsGiven(Stream stream);

private:
  // ApiSymbols.cpp
  void apply(const model::Upload &model);
  void apply(const model::Download &model);
  void apply(const model::SymbolAddress &model);
  void apply(const model::SymbolSize &model);
  void apply(const model::LookUpByName &model);
  void apply(const model::OptixLaunch &model);
  /// Fills in the data, count and kind, from `made.positions`.
  void describeCopy(SymbolCall &made);
  std::vector<SymbolCall> findSymbols(SymbolCall made);
  /// `index` is that of `made` among the program's symbol calls.
  void recordUpload(size_t index, const Value &source, const Number &offset, model::Queue queue,
                    Condition condition = Always);
  bool copyThroughAddress(const model::Copy &model);

  // ApiMemory.cpp
  void apply(const model::Copy &model);
  void apply(const model::Copy3D &model);
  void apply(const model::CopyBatch &model);
  void apply(const model::HostCopy &model);
  void apply(const model::Allocate &model);
  void apply(const model::Pin &model);
  void apply(const model::Free &model);
  void useEnd(const Argument &end, model::At position, bool isOnDevice, bool isWritten,
              std::optional<int64_t> kind, std::optional<int64_t> size);

  // ApiLaunches.cpp
  void apply(const model::Launch &model);
  void apply(const model::LaunchConfigured &model);
  void apply(const model::LaunchByHandle &model);
  void apply(const model::KernelByName &model);
  void apply(const model::KernelHandle &model);
  void apply(const model::KernelNode &model);
  void launchChildren(const Launch &parent, model::Queue queue, Stream stream, Condition condition);
  void enqueueLaunch(Launch made, model::Queue queue, Stream stream, Condition condition);
  Extent extentAt(const Value &address, Launch &made);
  Launch launchOf(const Value &grid, const Value &block);
  /// `addressOf` gives the address of each argument.
  void launchEach(const Value &kernels, const Launch &shape, model::Queue queue, Stream stream,
                  llvm::function_ref<Value(size_t)> addressOf);
  void startKernel(Launch made, model::Queue queue, Stream stream,
                   llvm::ArrayRef<Argument> arguments, Condition condition = Always);
  void noteInitialData(FunctionRef kernel);
  void launchAnyKernel(const Launch &shape, ReasonId reason);

  // ApiLibraries.cpp
  void apply(const model::Algorithm &model);
  void apply(const model::Library &model);
  void apply(const model::CreateHandle &model);
  void apply(const model::CreatePlan &model);
  void apply(const model::SetPointerMode &model);
  void apply(const model::SetStream &model);
  void apply(const model::HostGenerator &model);
  void wrapPointer(llvm::ArrayRef<Argument> arguments);
  Value handleState();

  // ApiRun.cpp: devices, streams, graphs and threads.
  void apply(const model::SetDevice &model);
  void apply(const model::GetDevice &model);
  void apply(const model::CountDevices &model);
  void apply(const model::DescribeDevice &model);
  void apply(const model::DescribePointer &model);
  void apply(const model::SetContext &model);
  void apply(const model::RetainContext &);
  void apply(const model::Reset &model);
  void apply(const model::CreateStream &model);
  void apply(const model::CreateEvent &model);
  void apply(const model::WaitForDevice &model);
  void apply(const model::WaitForStream &model);
  void apply(const model::WaitForEvent &model);
  void apply(const model::RecordEvent &model);
  void apply(const model::StreamWaitsForEvent &model);
  void apply(const model::BeginCapture &model);
  void apply(const model::EndCapture &model);
  void apply(const model::QueryCapture &model);
  void apply(const model::CreateGraph &model);
  void apply(const model::Instantiate &model);
  void apply(const model::UpdateGraph &model);
  void apply(const model::OtherNode &model);
  void apply(const model::AddEdges &model);
  void beginNode();
  /// The first `count` handles of the array, or one unknown value if their number is not known.
  std::vector<Value> handlesAt(const Value &array, const Value &count);
  void apply(const model::LaunchGraph &model);
  void apply(const model::MayWait &model);
  void apply(const model::JoinThread &model);
  void apply(const model::Lock &model);
  void apply(const model::ThreadNumber &model);
  /// The rest only write through their arguments.
  template <class Model> void apply(const Model &) { forgetArguments(); }

  /// A default argument that the call leaves out is 0; one that the model lacks is unknown.
  Value argument(model::At position);
  std::optional<int64_t> sizeAt(model::At position);
  Handle eventAt(model::At position) { return timeline.handleOf(argument(position)); }
  Stream streamAt(model::At position);
  /// A copy to any other host memory makes the host wait, even on a stream.
  bool isPinned(const Value &memory) {
    return machine.objectAt(memory).kind == Object::Pinned || machine.objectAt(memory).isRegistered;
  }
  /// Puts the event where the queue says.
  void enqueue(Event event, model::Queue queue, const Value &source = {});
  /// The call may wait for the device, or may not.
  void addPossibleWait();
  void requestUnitsBehindArguments();
  void forgetArguments();

  HostMachine &machine;
  Timeline &timeline;
  Recorder &recorder;
  LibraryState &libraries;
  HostContext &hostContext;
  const Call &call;
  const Api *const api;
  Value result;
};

} // namespace cuconst
