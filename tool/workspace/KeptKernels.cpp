#include "tool/workspace/KeptKernels.h"

#include "tool/cache/Packing.h"
#include "tool/files/Files.h"
#include "tool/workspace/ObservationPacking.h"
#include "tool/workspace/Workers.h"

namespace cuconst {

/// Of a unit's runs that this program has not used, so many stay for other programs.
static constexpr size_t MaxSpareRuns = 256;
/// Kernels with fewer operations than this, all together, are done before workers would have
/// started.
static constexpr size_t OperationsWorthWorkers = 5'000;
/// Runs differ much in length, so each core takes several batches.
static constexpr size_t BatchesPerCore = 3;

KeptKernels::KeptKernels(Cache &cache, llvm::StringRef root, const Program &program,
                         llvm::ArrayRef<llvm::StringRef> digests, unsigned cores,
                         unsigned timeoutSeconds)
    : cache(cache), root(root), cores(cores), timeoutSeconds(timeoutSeconds) {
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

void KeptKernels::prepare(llvm::ArrayRef<PlannedRun> runs) {
  std::vector<std::vector<const PlannedRun *>> batches(cores * BatchesPerCore);
  size_t count = 0;
  size_t operations = 0;
  for (const PlannedRun &run : runs) {
    if (shelfOf(*run.scope.modules.front()).earlier.contains(keyOf(run.scope, run.launch)))
      continue;
    batches[count++ % batches.size()].push_back(&run);
    for (const FunctionRef functionRef : run.scope.functionRefs)
      operations += functionRef->nodes.size();
  }
  if (count < 2 || operations < OperationsWorthWorkers)
    return;

  // What a worker fails to bring is made when it is recalled.
  using Results = std::vector<std::optional<std::string>>;
  Workers workers(cores, timeoutSeconds);
  for (const auto &batch : llvm::ArrayRef(batches).take_front(count)) {
    const auto work = [&] {
      Results results;
      for (const PlannedRun *run : batch)
        results.push_back(packObservations(root, run->scope, run->run()));
      return pack("", results);
    };
    const auto keep = [&](llvm::Expected<std::string> bytes) {
      const std::string packed = llvm::expectedToOptional(std::move(bytes)).value_or("");
      for (auto [run, seen] : llvm::zip(batch, unpack<Results>("", packed))) {
        Shelf &shelf = shelfOf(*run->scope.modules.front());
        if (seen)
          shelf.hasGrown |= shelf.earlier.emplace(keyOf(run->scope, run->launch), *seen).second;
      }
    };
    workers.add(0, {work, keep});
  }
  workers.run();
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
