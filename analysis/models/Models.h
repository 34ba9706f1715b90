// What a library function can be known to do. A row of the registry holds one of these.
#pragma once

#include "analysis/ir/Node.h"

#include <array>
#include <variant>

namespace cuconst::model {

/// A parameter, counted from 0.
struct At {
  int index = -1;
  constexpr At() = default;
  constexpr At(int index) : index(index) {}
  explicit operator bool() const { return index >= 0; }
  bool operator==(const At &) const = default;
};

enum class Does : uint8_t { No, May, Must };

/// What a function does whose code is not read. `May` gives a gap where it decides an answer.
struct Contract {
  /// For the stream that it is given, or else for the device.
  Does waits = Does::No;
  /// Its first argument, or its object, is the mutex.
  Does locks = Does::No;
  Does unlocks = Does::No;
  /// To its first integer argument.
  Does changesDevice = Does::No;
  /// A kernel that it is given.
  Does launches = Does::May;
  /// Through a pointer that is not const: during the call, and at any later time.
  Does writes = Does::May;
  Does keeps = Does::May;
};

/// When the work of a call happens.
struct Queue {
  enum Kind : uint8_t {
    /// On `at` or else the default stream, and the host waits unless both ends are on the device.
    Blocking,
    /// On `at` or else the default stream, and the host goes on.
    Stream,
    /// At each launch of the graph `at`, or of some graph.
    Graph,
  };
  Kind kind = Blocking;
  At at;
};
constexpr Queue onStream(At stream = {}) { return {Queue::Stream, stream}; }
constexpr Queue inGraph(At graph = {}) { return {Queue::Graph, graph}; }

// Symbols.
struct Upload {
  At symbol, source, count, offset, kind;
  Queue queue;
};
struct Download {
  At destination, symbol, count, offset, kind;
  Queue queue;
};
struct SymbolAddress {
  At result, symbol;
};
struct SymbolSize {
  At result, symbol;
};
struct LookUpByName {
  At address, size, name;
};

/// The values of cudaMemcpyKind.
enum CopyKind : uint8_t { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, DefaultKind };

// Memory.
struct Copy {
  At destination, source, count, kind;
  /// For a call without a `kind`.
  CopyKind direction = DefaultKind;
  Queue queue;
  /// What the call gives for a host address in the place of a device's.
  llvm::StringLiteral failure = "cudaErrorInvalidValue";
};
/// Takes the address of a cudaMemcpy3DParms.
struct Copy3D {
  At parameters;
  Queue queue;
};
/// Takes arrays of destinations, sources and sizes, and their length. Its stream comes last.
struct CopyBatch {};
struct HostCopy {
  enum Kind : uint8_t { Other, Bytes, Fill };
  At destination, source, count;
  Kind kind = Other;
};
struct Allocate {
  enum Kind : uint8_t { Device, Pinned, Managed, Heap };
  Kind kind = Device;
  /// Without `result`, the function returns the memory.
  At result, size;
  /// For calloc: how many times `size` it gives, as zeros.
  At count;
  /// Freeing it waits for nothing.
  bool isFromPool = false;
};
struct Pin {
  bool pins = true;
};
struct Free {
  bool waits = true;
};

// Kernels.
struct Launch {
  At kernel, grid, block, arguments, stream;
};
/// With a cudaLaunchConfig_t. Without `arguments`, they follow the kernel one by one.
struct LaunchConfigured {
  At arguments;
};
/// The driver API, whose kernel is a handle and whose sizes are six numbers.
struct LaunchByHandle {
  At kernel, grid, block, stream, arguments;
};
struct KernelByName {
  At result, name;
};
/// `offset` is where the kernel stands in the structure.
struct KernelNode {
  At graph, parameters;
  int64_t offset = 0;
};
/// Gives another handle on the kernel that is its second argument.
struct KernelHandle {};
/// Adds a node that neither uploads nor launches, or else a copy of the graph `child`.
struct OtherNode {
  At child;
  /// It may wait for something outside the graph, or hold work that we do not read.
  bool isOpaque = false;
};
struct AddEdges {};
/// Copies `size` bytes at `parameters` into the constant that the pipeline names.
struct OptixLaunch {
  At stream, parameters, size;
};
/// Runs on the device, and so do the functors that it is given.
struct Algorithm {};

/// Takes device pointers. Without `pointers`, the names of its parameters tell which.
struct Library {
  std::array<At, 4> pointers;
  /// Its first argument is a handle, and it only queues work on that handle's stream.
  bool isQueued = false;
};
struct CreateHandle {};
/// The handle is an integer, and making it may wait.
struct CreatePlan {};
struct SetPointerMode {};
struct SetStream {};
struct HostGenerator {};

// Devices, streams and graphs.
struct SetDevice {};
struct GetDevice {};
struct CountDevices {};
/// These fill a cudaDeviceProp, and a cudaPointerAttributes.
struct DescribeDevice {};
struct DescribePointer {};
/// The driver API picks a context, which has copies of its own.
struct SetContext {
  At context;
  bool creates = false;
};
/// Gives the context that the runtime uses for a device, without making it current.
struct RetainContext {};
struct Reset {};
struct CreateStream {
  At flags;
};
struct CreateEvent {};
struct WaitForDevice {};
/// A query counts as a wait only if its result is used.
struct WaitForStream {
  bool isQuery = false;
};
struct WaitForEvent {
  bool isQuery = false;
};
struct RecordEvent {};
struct StreamWaitsForEvent {};
struct BeginCapture {};
struct EndCapture {};
/// Takes a stream, and gives its cudaStreamCaptureStatus.
struct QueryCapture {};
struct CreateGraph {};
struct Instantiate {};
struct UpdateGraph {};
struct LaunchGraph {};
/// Of CUDA or one of its libraries, and not measured: it may wait for anything. It keeps no
/// pointer.
struct MayWait {
  bool mayChangeGraph = false;
};
/// Waits for nothing, and keeps no pointer.
struct Returns {};

// The host's threads.
struct StartThread {
  At handle, function, argument;
};
struct JoinThread {};
struct Lock {
  int change = 0;
  /// It may have another use, so its release must not end the hold of a plain mutex.
  bool isPresumed = false;
};
struct ThreadNumber {};

/// A device function that moves values among lanes, or depends on the lane.
struct OnDevice {
  Intrinsic intrinsic;
};
struct LaneNumber {};
/// Gives the bits of its arguments as another type.
struct BitCast {};

} // namespace cuconst::model

namespace cuconst {

using Model = std::variant<
    model::Upload, model::Download, model::SymbolAddress, model::SymbolSize, model::LookUpByName,
    model::Copy, model::Copy3D, model::CopyBatch, model::KernelHandle, model::OtherNode,
    model::AddEdges, model::UpdateGraph, model::Contract, model::HostCopy, model::Allocate,
    model::Pin, model::Free, model::Launch, model::LaunchConfigured, model::LaunchByHandle,
    model::KernelByName, model::KernelNode, model::OptixLaunch, model::Algorithm, model::Library,
    model::CreateHandle, model::CreatePlan, model::SetPointerMode, model::SetStream,
    model::HostGenerator, model::SetDevice, model::GetDevice, model::CountDevices,
    model::DescribeDevice, model::DescribePointer, model::SetContext, model::RetainContext,
    model::Reset, model::CreateStream, model::CreateEvent, model::WaitForDevice,
    model::WaitForStream, model::WaitForEvent, model::RecordEvent, model::StreamWaitsForEvent,
    model::BeginCapture, model::EndCapture, model::QueryCapture, model::CreateGraph,
    model::Instantiate, model::LaunchGraph, model::MayWait, model::Returns, model::StartThread,
    model::JoinThread, model::Lock, model::ThreadNumber, model::OnDevice, model::LaneNumber,
    model::BitCast>;

} // namespace cuconst
