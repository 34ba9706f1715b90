#include "tool/project/Libraries.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace cuconst {

bool isLibraryHeader(llvm::StringRef name, bool isAngled) {
  // How the headers begin that people also write in quotes.
  static constexpr llvm::StringLiteral Starts =
      "aten/ boost/ c10/ catch cgns conio. cublas cuda_ cudnn cufft curand cusparse cutil cutlass/ "
      "cxxopts device_ "
      "direct. eigen/ fftw fmt/ freeimage gflags/ gl/ glad glew glfw glm/ glog/ glut gmock/ gsl/ "
      "gtest/ h5 hdf5 "
      "helper_ hip/ imgui lodepng matrix.h mex. mkl mpi. nccl netcdf nlohmann/ npp numpy/ "
      "nvtoolsext nvtx omp. "
      "opencv optix pybind11/ python. sdl sfml/ shrutils spdlog/ stb tchar. tensorflow/ tiny "
      "torch/ vtk windows.";
  const std::string lower = name.lower();
  return (isAngled && !name.ends_with(".cuh")) ||
         llvm::any_of(llvm::split(Starts, ' '),
                      [&](llvm::StringRef start) { return lower.starts_with(start); });
}

bool isOfLargeLibrary(llvm::StringRef name) {
  return llvm::is_contained(
      {"ATen", "Eigen", "boost", "c10", "cutlass", "opencv2", "pybind11", "tensorflow", "torch"},
      name.split('/').first);
}

llvm::StringRef standInFor(llvm::StringRef name) {
  return llvm::StringSwitch<llvm::StringRef>(name)
      .Cases({"hip/hip_runtime.h", "hip/hip_runtime_api.h", "hip/hip_vector_types.h",
              "hip/hip_common.h"},
             "cuconst-hip.h")
      .Case("hip/hip_fp16.h", "cuda_fp16.h")
      .Case("hip/hip_bf16.h", "cuda_bf16.h")
      .Case("hip/hip_complex.h", "cuComplex.h")
      .Case("hip/hip_cooperative_groups.h", "cooperative_groups.h")
      .Cases({"helper_cuda.h", "helper_functions.h", "helper_timer.h", "cutil.h", "cutil_inline.h"},
             "cuconst-samples.h")
      .Cases({"helper_math.h", "cutil_math.h"}, "cuconst-vectors.h")
      .Cases({"catch.hpp", "catch_all.hpp", "catch_amalgamated.hpp", "catch_test_macros.hpp",
              "doctest.h", "unit_test.hpp"},
             "cuconst-tests.h")
      .Default("");
}

std::string cudaTwinOf(llvm::StringRef hipName) {
  const llvm::StringRef rest = hipName.drop_front(3);
  if (rest.starts_with("ThreadIdx") || rest.starts_with("BlockIdx") ||
      rest.starts_with("BlockDim") || rest.starts_with("GridDim"))
    return llvm::toLower(rest.front()) + rest.drop_front().drop_back(2).str() + "." + rest.back();
  return llvm::StringSwitch<std::string>(rest)
      .Case("LaunchKernelGGL", "")
      .Cases({"MemcpyToSymbol", "MemcpyToSymbolAsync", "MemcpyFromSymbol", "MemcpyFromSymbolAsync",
              "GetSymbolAddress", "GetSymbolSize", "MemcpyWithStream"},
             "")
      .Cases({"Init", "DeviceGet", "DeviceGetName", "DeviceTotalMem"}, "cu" + rest.str())
      .Case("Ctx_t", "CUcontext")
      .Case("Device_t", "CUdevice")
      .Case("DeviceProp_t", "cudaDeviceProp")
      .Case("Deviceptr_t", "CUdeviceptr")
      .Case("Module_t", "CUmodule")
      .Case("Function_t", "CUfunction")
      .Case("HostMalloc", "cudaMallocHost")
      .Case("HostFree", "cudaFreeHost")
      .Case("ModuleLaunchKernel", "cuLaunchKernel")
      .StartsWith("HostMalloc", "cudaHostAlloc" + rest.substr(10).str())
      .StartsWith("Module", "cu" + rest.str())
      .StartsWith("MemcpyHto", "cu" + rest.str())
      .StartsWith("MemcpyDto", "cu" + rest.str())
      .StartsWith("MemsetD", "cu" + rest.str())
      .StartsWith("Ctx", "cu" + rest.str())
      .StartsWith("DevicePrimaryCtx", "cu" + rest.str())
      .StartsWith("DeviceAttribute", "cudaDevAttr" + rest.substr(15).str())
      .Default("cuda" + rest.str());
}

} // namespace cuconst
