#include "tool/workspace/KeptKernels.h"

#include "tool/cache/Packing.h"
#include "tool/files/Files.h"
#include "tool/workspace/ObservationPacking.h"

namespace cuconst {

/// Of a unit's runs that this program has not used, so many stay for other programs.
static constexpr size_t MaxSpareRuns = 256;

KeptKernels::KeptKernels(Cache &cache, llvm::StringRef root, const Program &program,
                         llvm::ArrayRef<llvm::StringRef> digests)
    : cache(cache), root(root) {
  for (const auto &[unit, digest] : llvm::zip_equal(program.units, digests))
    this->digests[&unit.code] = digest;
}

std::string KeptKernels::keyOf(const Module &module) const {
  return "kernels" + digests.at(&module).str();
}

std::string KeptKernels::keyOf(const KernelScope &scope, const Launch &launch) const {
  std::string key = pack(root, scope.links, launch.grid, launch.block, launch.arguments,
                         launch.passesIndex, static_cast<bool>(launch.site));
  for (const Module *module : scope.modules)
    key += digests.at(module);
  return digestOf(key);
}

KeptKernels::Shelf &KeptKernels::shelfOf(const Module &module) {
  const auto [shelf, isNew] = shelves.try_emplace(&module);
  if (const std::optional<std::string> bytes = isNew ? cache.load(keyOf(module)) : std::nullopt)
    for (KeptRun &run : unpack<std::vector<KeptRun>>("", *bytes))
      shelf->second.earlier.emplace(std::move(run.key), std::move(run.observations));
  return shelf->second;
}

Observations KeptKernels::recall(const KernelScope &scope, const Launch &launch,
                                 llvm::function_ref<Observations()> run) {
  Shelf &shelf = shelfOf(*scope.modules.front());
  const std::string key = keyOf(scope, launch);
  if (auto earlier = shelf.earlier.extract(key)) {
    const KeptRun &kept = shelf.used.emplace_back(key, std::move(earlier.mapped()));
    return unpackObservations(root, scope, launch, kept.observations);
  }
  Observations seen = run();
  if (std::optional<std::string> bytes = packObservations(root, scope, seen)) {
    shelf.used.emplace_back(key, std::move(*bytes));
    shelf.hasGrown = true;
  }
  return seen;
}

void KeptKernels::store() {
  for (auto &[module, shelf] : shelves) {
    if (!shelf.hasGrown)
      continue;
    std::vector<KeptRun> runs = std::move(shelf.used);
    const size_t most = runs.size() + MaxSpareRuns;
    for (auto &[key, observations] : shelf.earlier)
      if (runs.size() < most)
        runs.emplace_back(key, std::move(observations));
    cache.store(keyOf(*module), pack("", runs));
  }
}

} // namespace cuconst
