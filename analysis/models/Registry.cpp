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

bool Api::changesDevice() const {
  return contract().changesDevice != Does::No ||
         is<Reset, BeginCapture, EndCapture, LaunchGraph, Pin>();
}

bool Api::addsNode() const {
  return std::visit(
      [&](const auto &each) {
        if constexpr (requires { each.queue; })
          return each.queue.kind == Queue::Graph && each.queue.at;
        else if constexpr (requires { each.graph; })
          return static_cast<bool>(each.graph);
        else
          return is<OtherNode>();
      },
      model);
}

Contract Api::contract() const {
  if (const Contract *own = as<Contract>())
    return *own;
  const auto must = [](bool does) { return does ? Does::Must : Does::No; };
  const Lock *lock = as<Lock>();
  return {.waits = is<WaitForDevice, Reset>() ? Does::Must
                   : usesGpu()                ? Does::May
                                              : Does::No,
          .locks = must(lock && lock->change > 0),
          .unlocks = must(lock && lock->change < 0),
          .changesDevice = must(is<SetDevice, SetContext>()),
          .launches = must(is<Launch, LaunchConfigured, LaunchByHandle>()),
          .keeps = Does::No};
}

bool Api::usesGpu() const {
  if (const Contract *own = as<Contract>())
    return own->waits != Does::No || own->launches == Does::Must;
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
    for (const Api *api : llvm::make_second_range(byName))
      if (api->name.contains("::") && api->contract().changesDevice != Does::No)
        deviceChoices[api->name.rsplit("::").second] = api;
    llvm::stable_sort(byPrefix,
                      [](const auto &a, const auto &b) { return a.first.size() > b.first.size(); });
  }

  llvm::StringMap<const Api *> byName;
  llvm::StringMap<const Api *> deviceChoices;
  std::vector<std::pair<llvm::StringRef, const Api *>> byPrefix;
};

const Index &theIndex() {
  static const Index index;
  return index;
}

} // namespace

const Api *findApi(llvm::StringRef scope, llvm::StringRef name) {
  const Index &index = theIndex();
  // The toolkit renames its functions for per-thread default streams, and versions them.
  for (const llvm::StringRef suffix : {"_ptds", "_ptsz", "_v2", "_v3", "_v4"})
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
    if (qualified.starts_with(prefix) && (scope.empty() || prefix.contains("::")))
      return api;
  return nullptr;
}

bool namesSymbols(llvm::StringRef identifier) {
  const bool couldBe = (identifier.starts_with("cu") || identifier.starts_with("hip")) &&
                       (identifier.contains("Symbol") || identifier.contains("GetGlobal"));
  const Api *api = couldBe || identifier == "optixLaunch" ? findApi("", identifier) : nullptr;
  return api && (api->symbol() || api->is<LookUpByName, OptixLaunch>());
}

const Api *findDeviceChoice(llvm::StringRef name) { return theIndex().deviceChoices.lookup(name); }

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
