#include "analysis/models/Apis.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace cuconst {

static constexpr llvm::StringLiteral InvalidValue = "the call fails with cudaErrorInvalidValue";
static constexpr llvm::StringLiteral MappingError =
    "the call fails with CUBLAS_STATUS_MAPPING_ERROR";

// The first row that matches counts.
static constexpr Api Table[] = {
    {"cudaMemcpyToSymbol", Effect::Upload, "Ssnok"},
    {"cudaMemcpyToSymbolAsync", Effect::Upload, "Ssnokq"},
    {"cudaGraphAddMemcpyNodeToSymbol", Effect::Upload, "----Ssnok"},
    {"cudaGraphMemcpyNodeSetParamsToSymbol", Effect::Upload, "-Ssnok"},
    {"cudaGraphExecMemcpyNodeSetParamsToSymbol", Effect::Upload, "--Ssnok"},
    {"cudaMemcpyFromSymbol", Effect::Download, "dSnok"},
    {"cudaMemcpyFromSymbolAsync", Effect::Download, "dSnokq"},
    {"cudaGraphAddMemcpyNodeFromSymbol", Effect::Download, "----dSnok"},
    {"cudaGraphMemcpyNodeSetParamsFromSymbol", Effect::Download, "-dSnok"},
    {"cudaGraphExecMemcpyNodeSetParamsFromSymbol", Effect::Download, "--dSnok"},
    {"cudaGetSymbolAddress", Effect::SymbolAddress, "*S"},
    {"cudaGetSymbolSize", Effect::SymbolSize, "*S"},
    {"cuModuleGetGlobal", Effect::LookUpByName, "---r"},
    {"cuLibraryGetGlobal", Effect::LookUpByName, "---r"},
    {"cudaLibraryGetGlobal", Effect::LookUpByName, "---r"},

    {"cudaMemcpy", Effect::Copy, "dsnk", InvalidValue},
    {"cudaMemcpyAsync", Effect::Copy, "dsnkq", InvalidValue},
    {"cudaMemcpy2D", Effect::Copy, "d-s---k", InvalidValue},
    {"cudaMemcpy2DAsync", Effect::Copy, "d-s---kq", InvalidValue},
    {"cudaMemcpyToArray", Effect::Copy, "---snk", InvalidValue},
    {"cudaMemcpyToArrayAsync", Effect::Copy, "---snkq", InvalidValue},
    {"cudaMemcpyFromArray", Effect::Copy, "d---nk", InvalidValue},
    {"cudaMemcpyFromArrayAsync", Effect::Copy, "d---nkq", InvalidValue},
    {"cudaMemcpy2DToArray", Effect::Copy, "---s---k", InvalidValue},
    {"cudaMemcpy2DToArrayAsync", Effect::Copy, "---s---kq", InvalidValue},
    {"cudaMemcpy2DFromArray", Effect::Copy, "d------k", InvalidValue},
    {"cudaMemcpy2DFromArrayAsync", Effect::Copy, "d------kq", InvalidValue},
    {"cudaMemcpyPeer", Effect::Copy, "D-D-n", InvalidValue},
    {"cudaMemcpyPeerAsync", Effect::Copy, "D-D-nq", InvalidValue},
    {"cudaGraphAddMemcpyNode1D", Effect::Copy, "----dsnk", InvalidValue},
    {"cudaMemset", Effect::Copy, "D-n", InvalidValue},
    {"cudaMemsetAsync", Effect::Copy, "D-nq", InvalidValue},
    {"cudaMemset2D", Effect::Copy, "D", InvalidValue},
    {"cudaMemset2DAsync", Effect::Copy, "D----q", InvalidValue},
    {"cuMemcpyHtoD", Effect::Copy, "Drn", "the call fails with CUDA_ERROR_INVALID_VALUE"},

    {"cudaMalloc", Effect::Allocate, "*n"},
    {"cudaMallocAsync", Effect::Allocate, "*n"},
    {"cudaMallocFromPoolAsync", Effect::Allocate, "*n"},
    {"cudaMallocPitch", Effect::Allocate, "*"},
    {"cudaMalloc3D", Effect::Allocate, "*"},
    {"cudaMallocManaged", Effect::AllocateManaged, "*n"},
    {"cudaMallocHost", Effect::AllocatePinned, "*n"},
    {"cudaHostAlloc", Effect::AllocatePinned, "*n"},
    {"cudaHostRegister", Effect::Register, "-n"},
    {"cudaFree", Effect::Free, "D", InvalidValue},
    {"cudaFreeAsync", Effect::Free, "D", InvalidValue},
    {"cudaFreeHost", Effect::Free, "D", InvalidValue},

    {"cudaLaunchKernel", Effect::Launch, "KGBA-q"},
    {"cudaLaunchCooperativeKernel", Effect::Launch, "KGBA-q"},
    {"cudaLaunchKernelExC", Effect::Launch, "-KA"},
    {"cudaLaunchKernelEx", Effect::Launch, "-K"},
    {"cudaGraphAddKernelNode", Effect::Launch, "----N"},
    {"cudaGraphKernelNodeSetParams", Effect::Launch, "-N"},
    {"cudaGraphExecKernelNodeSetParams", Effect::Launch, "--N"},

    {"cudaSetDevice", Effect::SetDevice, "#"},
    {"cudaDeviceReset", Effect::Reset},
    {"cudaThreadExit", Effect::Reset},
    {"cudaStreamCreate", Effect::Create, "*"},
    {"cudaStreamCreateWith*", Effect::Create, "*#"},
    {"cudaEventCreate*", Effect::Create, "*"},
    {"cudaDeviceSynchronize", Effect::WaitForDevice},
    {"cudaThreadSynchronize", Effect::WaitForDevice},
    {"cudaStreamSynchronize", Effect::WaitForStream, "q"},
    {"cudaStreamQuery", Effect::WaitForStream, "q"},
    {"cudaStreamDestroy", Effect::WaitForStream, "q"},
    {"cudaEventSynchronize", Effect::WaitForEvent, "e"},
    {"cudaEventQuery", Effect::WaitForEvent, "e"},
    {"cudaEventRecord*", Effect::RecordEvent, "eq"},
    {"cudaStreamWaitEvent", Effect::StreamWaitsForEvent, "qe"},
    {"cudaStreamBeginCapture*", Effect::BeginCapture, "q"},
    {"cudaStreamEndCapture", Effect::EndCapture, "q"},
    {"cudaGetLastError", Effect::None},
    {"cudaPeekAtLastError", Effect::None},
    {"cudaGetError*", Effect::None},
    {"cudaGetDevice*", Effect::None},
    {"cudaDeviceGet*", Effect::None},
    {"cudaEventDestroy", Effect::None},
    {"cudaEventElapsedTime", Effect::None},

    {"malloc", Effect::AllocateHost, "n"},
    {"calloc", Effect::AllocateHost},
    {"memcpy", Effect::HostCopy, "wrn"},
    {"memmove", Effect::HostCopy, "wrn"},
    {"memset", Effect::HostCopy, "w-n"},
    {"memcmp", Effect::HostCopy, "rr"},
    {"strcpy", Effect::HostCopy, "wr"},
    {"strncpy", Effect::HostCopy, "wr"},
    {"fread", Effect::HostCopy, "w"},
    {"fwrite", Effect::HostCopy, "r"},
    {"std::copy", Effect::HostCopy, "r-w"},
    {"std::copy_n", Effect::HostCopy, "r-w"},
    {"std::fill", Effect::HostCopy, "w"},
    {"std::fill_n", Effect::HostCopy, "w"},
    {"std::iota", Effect::HostCopy, "w"},
    {"std::accumulate", Effect::HostCopy, "r"},

    {"cublasSetPointerMode*", Effect::SetPointerMode, "-#"},
    {"cusparseSetPointerMode", Effect::SetPointerMode, "-#"},
    {"cublasSetVector*", Effect::Copy, "--r-D", MappingError},
    {"cublasGetVector*", Effect::Copy, "--D-w", MappingError},
    {"cublasSetMatrix*", Effect::Copy, "---r-D", MappingError},
    {"cublasGetMatrix*", Effect::Copy, "---D-w", MappingError},
    {"cublasXt*", Effect::WaitForDevice},
    {"cublasLt*", Effect::WaitForDevice},
    {"cublas*", Effect::Library},
    {"cusparse*", Effect::Library},
    {"cusolverDn*", Effect::Library},
    {"cusolverSp*", Effect::Library},
    {"cufftExec*", Effect::Library, "-DD"},
    {"cufftXtExec", Effect::Library, "-DD"},
    {"curandCreateGeneratorHost", Effect::HostGenerator},
    {"curandGenerateSeeds", Effect::WaitForDevice},
    {"curandGenerate*", Effect::Library, "-D"},
    {"thrust::*", Effect::Algorithm},
    {"cub::Device*", Effect::Algorithm},
};

llvm::ArrayRef<Api> allApis() { return Table; }

Role Api::role(size_t parameter) const {
  return parameter < roles.size() ? static_cast<Role>(roles[parameter]) : Role::Other;
}

std::optional<size_t> Api::find(Role wanted) const {
  const size_t index = roles.find(static_cast<char>(wanted));
  return index == llvm::StringRef::npos ? std::nullopt : std::optional(index);
}

const Api *findApi(llvm::StringRef scope, llvm::StringRef name) {
  // The toolkit renames its functions for per-thread default streams, and versions them.
  for (const llvm::StringRef suffix : {"_ptds", "_ptsz", "_v2"})
    name.consume_back(suffix);
  name.consume_front("__builtin_");
  const std::string qualified = (scope + (scope.empty() ? "" : "::") + name).str();
  for (const Api &api : Table)
    if (api.name.back() == '*' ? llvm::StringRef(qualified).starts_with(api.name.drop_back())
                               : api.name == qualified)
      return &api;
  return nullptr;
}

bool namesSymbols(llvm::StringRef identifier) {
  if (!identifier.starts_with("cu") ||
      !(identifier.contains("Symbol") || identifier.contains("GetGlobal")))
    return false;
  const Api *api = findApi("", identifier);
  return api && (api->find(Role::Symbol) || api->effect == Effect::LookUpByName);
}

Role libraryRole(llvm::StringRef function, llvm::StringRef parameter, bool scalarsOnDevice) {
  const auto among = [&](std::initializer_list<llvm::StringRef> names) {
    return llvm::is_contained(names, parameter);
  };
  if (function.contains("Host") || function.contains_insensitive("bufferSize") ||
      function.contains("Get") || function.contains("Grouped"))
    return Role::Other;
  if (among({"alpha", "beta"}))
    return scalarsOnDevice ? Role::DevicePointer : Role::HostSource;
  if (parameter == "result")
    return scalarsOnDevice ? Role::DevicePointer : Role::HostDestination;
  if (function.starts_with("cusolverSp"))
    return parameter.starts_with("csr") || among({"b", "x"}) ? Role::DevicePointer : Role::Other;
  if (function.starts_with("cusparse"))
    return among({"values", "indices", "x", "y", "A", "B", "C"}) || parameter.starts_with("csr") ||
                   parameter.starts_with("csc") || parameter.starts_with("coo") ||
                   parameter.starts_with("bsr")
               ? Role::DevicePointer
               : Role::Other;
  return among({"x", "y", "A", "B", "C", "AP", "Aarray", "Barray", "Carray", "W", "S", "U", "VT",
                "tau", "TAU", "devIpiv", "devInfo"})
             ? Role::DevicePointer
             : Role::Other;
}

} // namespace cuconst
