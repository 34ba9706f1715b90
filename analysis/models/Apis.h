// What each library function does, and what each of its parameters means.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace cuconst {

enum class Effect : uint8_t {
  None,
  Upload,
  Download,
  SymbolAddress,
  SymbolSize,
  LookUpByName,
  Copy,
  HostCopy,
  Allocate,
  AllocatePinned,
  AllocateManaged,
  AllocateHost,
  Register,
  Free,
  Launch,
  /// Runs on the device, and so do the functors that it is given.
  Algorithm,
  /// Takes device pointers; the names of its parameters tell which.
  Library,
  SetPointerMode,
  HostGenerator,
  SetDevice,
  Reset,
  Create,
  WaitForDevice,
  WaitForStream,
  WaitForEvent,
  RecordEvent,
  StreamWaitsForEvent,
  BeginCapture,
  EndCapture,
};

/// The values of cudaMemcpyKind.
enum CopyKind : uint8_t { HostToHost, HostToDevice, DeviceToHost, DeviceToDevice, DefaultKind };

enum class Role : char {
  Other = '-',
  Symbol = 'S',
  /// The two ends of a copy. The kind says which memory they are in.
  Source = 's',
  Destination = 'd',
  Count = 'n',
  Offset = 'o',
  Kind = 'k',
  Stream = 'q',
  Event = 'e',
  DevicePointer = 'D',
  HostSource = 'r',
  HostDestination = 'w',
  Result = '*',
  Number = '#',
  Kernel = 'K',
  Grid = 'G',
  Block = 'B',
  KernelArguments = 'A',
  KernelNode = 'N',
};

struct Api {
  /// May end in `*`.
  llvm::StringLiteral name;
  Effect effect;
  /// One Role for each parameter.
  llvm::StringLiteral roles = "";
  /// What the GPU does when a DevicePointer is a host address; by default, the kernel faults.
  llvm::StringLiteral failure = "";

  Role role(size_t parameter) const;
  std::optional<size_t> find(Role role) const;
  bool isInGraph() const { return name.starts_with("cudaGraph"); }
};

/// `scope` is the function's namespace, as in "thrust" or "cub::DeviceReduce".
const Api *findApi(llvm::StringRef scope, llvm::StringRef name);
llvm::ArrayRef<Api> allApis();
/// Whether code that uses this identifier can name a device symbol.
bool namesSymbols(llvm::StringRef identifier);

/// What a pointer parameter of an Effect::Library function means.
Role libraryRole(llvm::StringRef function, llvm::StringRef parameter, bool scalarsOnDevice);

} // namespace cuconst
