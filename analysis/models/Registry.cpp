#include "analysis/models/Registry.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <map>

namespace cuconst {

using namespace model;

At Api::symbol() const {
  return std::visit(
      [](const auto &each) {
        if constexpr (requires { each.symbol; })
          return each.symbol;
        else
          return At();
      },
      model);
}

bool Api::steers() const {
  return is<SetDevice, SetContext, Reset, BeginCapture, EndCapture, LaunchGraph, Pin>();
}

bool Api::usesGpu() const {
  return !is<HostCopy, Allocate, Returns, GetDevice, CountDevices, DescribeDevice, DescribePointer,
             CreateStream, CreateEvent, QueryCapture, StartThread, JoinThread, Lock, ThreadNumber,
             OnDevice, LaneNumber, BitCast>();
}

namespace {

struct Index {
  Index() {
    for (const llvm::ArrayRef<Api> rows : {runtimeApis(), libraryApis(), standardApis()})
      for (const Api &api : rows)
        if (api.name.ends_with("*"))
          byPrefix.emplace_back(api.name.drop_back(), &api);
        else
          byName[api.name] = &api;
    llvm::stable_sort(byPrefix,
                      [](const auto &a, const auto &b) { return a.first.size() > b.first.size(); });
  }

  llvm::StringMap<const Api *> byName;
  std::vector<std::pair<llvm::StringRef, const Api *>> byPrefix;
};

} // namespace

const Api *findApi(llvm::StringRef scope, llvm::StringRef name) {
  static const Index index;
  // The toolkit renames its functions for per-thread default streams, and versions them.
  for (const llvm::StringRef suffix : {"_ptds", "_ptsz", "_v2", "_v4"})
    name.consume_back(suffix);
  name.consume_front("__builtin_");
  std::string qualified = (scope + (scope.empty() ? "" : "::") + name).str();
  // On NVIDIA's GPUs, each function of HIP is its twin of CUDA.
  if (qualified.starts_with("hip") && llvm::isUpper(qualified[3]) &&
      !index.byName.contains(qualified))
    qualified.replace(0, 3, "cuda");
  if (const Api *exact = index.byName.lookup(qualified))
    return exact;
  for (const auto &[prefix, api] : index.byPrefix)
    if (qualified.starts_with(prefix))
      return api;
  return nullptr;
}

bool namesSymbols(llvm::StringRef identifier) {
  const bool couldBe = (identifier.starts_with("cu") || identifier.starts_with("hip")) &&
                       (identifier.contains("Symbol") || identifier.contains("GetGlobal"));
  const Api *api = couldBe || identifier == "optixLaunch" ? findApi("", identifier) : nullptr;
  return api && (api->symbol() || api->is<LookUpByName, OptixLaunch>());
}

bool isNamedLikeChoiceOfDevice(llvm::StringRef function) {
  const std::string words = "_" + llvm::convertToSnakeFromCamelCase(function);
  return llvm::any_of(std::array{"_set_device", "_set_device_raii", "_select_device",
                                 "_exchange_device", "_scoped_device", "_device_guard",
                                 "_cuda_guard"},
                      [&](const char *end) { return words.ends_with(end); });
}

bool isNamedLikeLocking(llvm::StringRef function) {
  const std::string words = "_" + llvm::convertToSnakeFromCamelCase(function) + "_";
  const auto hasWord = [&](const char *word) { return llvm::StringRef(words).contains(word); };
  if (llvm::any_of(std::array{"_page_lock_", "_mem_lock_", "_lock_free_"}, hasWord))
    return false;
  return llvm::any_of(std::array{"_lock_", "_locker_", "_trylock_", "_timedlock_", "_spinlock_",
                                 "_autolock_", "_critical_section_", "_test_and_set_",
                                 "_compare_exchange_"},
                      hasWord);
}

ParameterUse useOfParameter(llvm::StringRef function, llvm::StringRef parameter,
                            bool scalarsOnDevice) {
  const auto among = [&](std::initializer_list<llvm::StringRef> names) {
    return llvm::is_contained(names, parameter);
  };
  const auto onDeviceIf = [](bool is) {
    return is ? ParameterUse::OnDevice : ParameterUse::Unknown;
  };
  if (function.contains("Host") || function.contains_insensitive("bufferSize") ||
      function.contains("Get") || function.contains("Grouped"))
    return ParameterUse::Unknown;
  if (among({"alpha", "beta"}))
    return scalarsOnDevice ? ParameterUse::OnDevice : ParameterUse::ReadOnHost;
  if (parameter == "result")
    return scalarsOnDevice ? ParameterUse::OnDevice : ParameterUse::WrittenOnHost;
  if (function.starts_with("cusolverSp"))
    return onDeviceIf(parameter.starts_with("csr") || among({"b", "x"}));
  if (function.starts_with("cusparse"))
    return onDeviceIf(
        among({"values", "indices", "x", "y", "A", "B", "C", "dl", "d", "du", "ds", "dw"}) ||
        llvm::is_contained({"csr", "csc", "coo", "bsr"}, parameter.take_front(3)));
  if (function.starts_with("cudnn"))
    return onDeviceIf(
        among({"x", "y", "z", "w", "dx", "dy", "dw", "A", "B", "C", "bias", "bnScale", "bnBias"}));
  return onDeviceIf(among({"x", "y", "A", "B", "C", "AP", "Aarray", "Barray", "Carray", "W", "S",
                           "U", "VT", "tau", "TAU", "devIpiv", "devInfo"}));
}

} // namespace cuconst
