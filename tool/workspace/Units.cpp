// Schedules the work on units and on the headers that they share.
#include "tool/files/Files.h"
#include "tool/workspace/Analysis.h"
#include "tool/frontend/HeaderPlan.h"
#include "tool/workspace/Workers.h"

#include "llvm/Support/Process.h"

#include <sys/mman.h>
#include <unistd.h>

namespace cuconst {
namespace {

struct CacheEntry {
  UnitResult result;
  std::vector<Dependency> dependencies;
  /// The key of the shared headers' dependencies, which many entries have in common.
  std::string sharedDependencies;
  auto fields() { return std::tie(result, dependencies, sharedDependencies); }
};

/// A header that we cannot read may declare a symbol, so its CUDA unit is not known to have none.
const MissingHeader *surelyMissing(const Input &input) {
  const auto found = llvm::find_if(input.missingHeaders, std::mem_fn(&MissingHeader::isCertain));
  return input.command.build.isCuda && found != input.missingHeaders.end() ? &*found : nullptr;
}

class Scheduler {
public:
  Scheduler(const Run &run, Analysis &analysis)
      : project(run.project), settings(run.settings), cache(run.cache), onProgress(run.onProgress), analysis(analysis),
        options{run.drafts, project.root, settings.checks.contains("divergent-parameter"),
                settings.takesShortcuts},
        workers(settings.jobs, settings.timeoutSeconds), check(run.drafts) {}

  void run() {
    analysis.units.resize(project.inputs.size());
    for (const auto &[index, input] : llvm::enumerate(project.inputs))
      consider(index, input);
    if (settings.takesShortcuts)
      plan = planHeaders(pending);
    for (const PendingUnit &unit : pending)
      for (const SharedHeaders *headers = unit.headers; headers; headers = headers->base)
        ++users[headers];
    release(nullptr);
    workers.run();
    }

private:
  void consider(size_t index, const Input &input) {
    UnitResult &result = analysis.units[index];
    const bool isRelevant =
        input.survey.isRelevant ||
        (options.withParameters && input.survey.hasKernels && input.command.build.isCuda);
    if (input.isExcluded || !isInShard(input, project, settings)) {
      result.causes = {
          {{}, input.isExcluded ? "excluded by the configuration" : "in another shard"}};
    } else if (!input.problem.empty()) {
      result = {Status::Failed, {{{}, input.problem}}};
    } else if (const MissingHeader *missing = isRelevant ? nullptr : surelyMissing(input)) {
      const Location where = project.surveyor->locate(missing->from, missing->include->offset);
      result = {Status::Partial, {{where, text("'{0}' file not found", missing->include->name)}}, 1};
    } else if (isRelevant || input.mayLackOwnHeader() || (!settings.takesShortcuts && !options.withParameters)) {
      PendingUnit unit{index, &input, argumentsFor(input)};
      
      unit.key = pack(project.root, input.file(), input.digest, unit.arguments,
                      input.command.isGuessed, options.withParameters);
      if (!load(unit))
        pending.push_back(std::move(unit));
    }
  }

  bool load(const PendingUnit &unit) {
    const std::optional<std::string> bytes = cache.load(unit.key);
    if (!bytes)
      return false;
    auto entry = unpack<CacheEntry>(project.root, *bytes);
    const auto [shared, isNew] = sharedHold.try_emplace(entry.sharedDependencies, true);
    if (isNew && !entry.sharedDependencies.empty()) {
      const std::optional<std::string> list = cache.load(entry.sharedDependencies);
      shared->second = list && check.hold(unpack<std::vector<Dependency>>(project.root, *list));
    }
    if (!shared->second || !check.hold(entry.dependencies))
      return false;
    analysis.units[unit.index] = std::move(entry.result);
    ++analysis.cached;
    return true;
  }

  /// Starts all that has waited for these headers.
  void release(const SharedHeaders *ready) {
    for (SharedHeaders &headers : plan)
      if (headers.base == ready)
        addHeaders(headers);
    for (const PendingUnit &unit : pending)
      if (unit.headers == ready)
        addUnit(unit);
  }

  static const SharedHeaders *nearestBuilt(const SharedHeaders *headers) {
    while (headers && !headers->isBuilt)
      headers = headers->base;
    return headers;
  }

  /// In bytes of source. Thrust counts as a few megabytes.
  static size_t sizeOf(const PendingUnit &unit) {
    return unit.input->survey.bytes + (unit.input->survey.includesCccl() ? 4 << 20 : 0);
  }

  /// Work that is under way goes first, so that few precompiled headers are in memory at once.
  static size_t weightOf(const SharedHeaders *headers, size_t bytes) {
    return (headers ? size_t{1} << 48 : 0) + bytes;
  }

  void addHeaders(SharedHeaders &headers) {
    workers.add(weightOf(headers.base, size_t{1} << 40),
                {[&] { return pack(project.root, precompile(headers)); },
                 [&](llvm::Expected<std::string> bytes) {
                   const std::string packed =
                       llvm::expectedToOptional(std::move(bytes)).value_or("");
                   if (auto index = unpack<std::optional<HeaderIndex>>(project.root, packed)) {
                     headers.index = std::move(*index);
                     headers.isBuilt = true;
                     const std::string list = pack(project.root, headers.index.dependencies);
                     cache.store(dependencyKeys[&headers] = digestOf(list), list);
                   }
                   release(&headers);
                 },
                 [&] { headers.descriptor = memfd_create("headers", 0); }});
  }

  void addUnit(const PendingUnit &unit) {
    const SharedHeaders *headers = nearestBuilt(unit.headers);
    workers.add(weightOf(headers, sizeOf(unit)),
                {[&, headers] {
                   return pack(project.root,
                               analyseUnit(*unit.input, unit.arguments, headers, options));
                 },
                 [&, headers](llvm::Expected<std::string> bytes) {
                   if (bytes)
                     keep(unit, unpack<ParseOutcome>(project.root, *bytes), headers);
                   else
                     analysis.units[unit.index] = {Status::Failed,
                                                   {{{}, llvm::toString(bytes.takeError())}}};
                   for (const SharedHeaders *used = unit.headers; used; used = used->base)
                     if (!--users[used])
                       close(used->descriptor);
                   onProgress(++finished, pending.size());
  }});
  }

  void keep(const PendingUnit &unit, ParseOutcome outcome, const SharedHeaders *headers) {
    for (const std::string &reason : outcome.retries)
      analysis.retries.insert(relativePath(unit.input->file()) +
                              ": parsed again with fewer shortcuts: " + reason);
    if (outcome.result.status != Status::Failed)
      cache.store(unit.key,
                  pack(project.root, CacheEntry{outcome.result, std::move(outcome.dependencies),
                                                dependencyKeys[headers]}));
    analysis.units[unit.index] = std::move(outcome.result);
  }

  const Project &project;
  const Settings &settings;
  Cache &cache;
  const Progress &onProgress;
  Analysis &analysis;
  ParseOptions options;
  Workers workers;
  DependencyCheck check;
  llvm::StringMap<bool> sharedHold;
  std::vector<PendingUnit> pending;
  std::deque<SharedHeaders> plan;
  std::map<const SharedHeaders *, size_t> users;
  std::map<const SharedHeaders *, std::string> dependencyKeys;
  size_t finished = 0;
};

} // namespace

bool isInShard(const Input &input, const Project &project, const Settings &settings) {
  return !settings.shards ||
         wordOf(relativePath(input.file(), project.root)) % settings.shards == settings.shard - 1;
}

void analyseUnits(const Run &run, Analysis &analysis) {
  Scheduler(run, analysis).run();
}

} // namespace cuconst
