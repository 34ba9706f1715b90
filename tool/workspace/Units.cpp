// Schedules the work on units and on the headers that they share.
#include "tool/files/Files.h"
#include "tool/frontend/HeaderPlan.h"
#include "tool/workspace/Analysis.h"
#include "tool/workspace/KeptHeaders.h"
#include "tool/workspace/Variants.h"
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

bool checksAllKernels(const Settings &settings) {
  return settings.checks.contains("divergent-parameter");
}

Keeping keepingOf(const Run &run) {
  if (!run.cache.isOn() || run.settings.shards)
    return Keeping::None;
  return run.settings.expectsEdits ? Keeping::All : Keeping::Heavy;
}

class Scheduler {
public:
  Scheduler(const Run &run, Analysis &analysis)
      : project(run.project), settings(run.settings), cache(run.cache), onProgress(run.onProgress),
        pool(run.headers), variant(run.variant), analysis(analysis),
        options{run.drafts, project.root, checksAllKernels(settings), settings.takesShortcuts},
        workers(settings.jobs, settings.timeoutSeconds), check(run.drafts), keeping(keepingOf(run)),
        kept(run, check) {}

  void run(const std::set<size_t> &units) {
    for (const size_t index : units)
      consider(index, project.inputs[index]);
    if (llvm::all_of(pending, std::mem_fn(&PendingUnit::isDone)))
      return;
    std::deque<SharedHeaders> made;
    const bool mayGetMore = hasUnreadNeighbour(units);
    // Kept headers are found again only if the plan is the one that was made for all the units.
    if (settings.takesShortcuts && keeping != Keeping::None)
      made = planHeaders(pending, keeping, mayGetMore);
    llvm::erase_if(pending, std::mem_fn(&PendingUnit::isDone));
    const auto hasKeptHeaders = [](const PendingUnit &unit) { return unit.headers; };
    const auto hasPooledHeaders = [&](const PendingUnit &unit) { return pool.bestFor(unit); };
    const bool followsEarlierRound =
        keeping != Keeping::All && llvm::any_of(pending, hasPooledHeaders);
    if (settings.takesShortcuts &&
        (followsEarlierRound || llvm::none_of(pending, hasKeptHeaders))) {
      for (PendingUnit &unit : pending)
        unit.headers = pool.bestFor(unit);
      made = planHeaders(pending, Keeping::None, mayGetMore);
    }
    plan = &pool.adopt(std::move(made));
    std::set<const SharedHeaders *> ready{nullptr};
    for (const PendingUnit &unit : pending)
      for (const SharedHeaders *headers = unit.headers; headers; headers = headers->base) {
        ++users[headers];
        if (headers->isBuilt)
          ready.insert(headers);
      }
    for (const SharedHeaders *headers : ready)
      release(headers);
    workers.run([&] { onProgress("parsed", finished, pending.size(), "unit"); });
  }

private:
  void consider(size_t index, const Input &input) {
    PendingUnit unit{index, &input, argumentsFor(input)};
    llvm::append_range(unit.arguments.own, flagsThatTouch(input, variant));
    unit.key = pack(project.root, input.command.build, input.digest, input.command.window,
                    unit.arguments, options.withParameters);
    unit.isDone = load(unit);
    pending.push_back(std::move(unit));
  }

  /// Whether a CUDA unit that is still unread shares a header of the user's with one of these.
  bool hasUnreadNeighbour(const std::set<size_t> &units) const {
    llvm::StringSet<> files;
    for (const size_t index : units)
      files.insert_range(project.inputs[index].includeClosure.files);
    return llvm::any_of(llvm::seq(project.inputs.size()), [&](size_t index) {
      const Input &input = project.inputs[index];
      return input.command.build.isCuda && !units.contains(index) &&
             !analysis.units[index].interface &&
             llvm::any_of(input.includeClosure.files,
                          [&](llvm::StringRef file) { return files.contains(file); });
    });
  }

  /// A unit that lacks a library's header stays partial, although it names no symbol.
  void settle(size_t index, UnitResult result) {
    UnitResult &known = analysis.units[index];
    if (result.status == Status::Skipped && known.status == Status::Partial)
      std::tie(result.status, result.causes) = std::tie(known.status, known.causes);
    known = std::move(result);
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
    analysis.cached += entry.result.status != Status::Skipped;
    settle(unit.index, std::move(entry.result));
    return true;
  }

  /// Starts all that has waited for these headers.
  void release(const SharedHeaders *ready) {
    for (SharedHeaders &headers : *plan)
      if (headers.base == ready && users[&headers])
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
    return unit.input->includeClosure.bytes +
           (unit.input->includeClosure.includesCccl() ? 4 << 20 : 0);
  }

  /// Work that is under way goes first, so that few precompiled headers are in memory at once.
  static size_t weightOf(const SharedHeaders *headers, size_t bytes) {
    return (headers ? size_t{1} << 48 : 0) + bytes;
  }

  void addHeaders(SharedHeaders &headers) {
    headers.descriptor = memfd_create("headers", 0);
    if (std::optional<HeaderIndex> index = kept.load(headers))
      return takeHeaders(headers, std::move(index));
    // A plan may have more headers than a process has descriptors.
    close(headers.descriptor);
    workers.add(weightOf(headers.base, size_t{1} << 40),
                {[&] { return pack(project.root, precompile(headers)); },
                 [&](llvm::Expected<std::string> bytes) {
                   const std::string packed =
                       llvm::expectedToOptional(std::move(bytes)).value_or("");
                   takeHeaders(headers, unpack<std::optional<HeaderIndex>>(project.root, packed));
                 },
                 [&] { headers.descriptor = memfd_create("headers", 0); }});
  }

  void takeHeaders(SharedHeaders &headers, std::optional<HeaderIndex> index) {
    if (index) {
      headers.index = std::move(*index);
      headers.isBuilt = true;
      noteInputs(headers.index.dependencies);
      const std::string list = pack(project.root, headers.index.dependencies);
      cache.store(headers.dependencyKey = digestOf(list), list);
      pool.addFix(headers);
      if (keeping != Keeping::None)
        kept.store(headers);
    }
    release(&headers);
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
                     if (!--users[used] && !pool.holds(used))
                       close(used->descriptor);
                   onProgress("parsed", ++finished, pending.size(), "unit");
                 }});
  }

  void keep(const PendingUnit &unit, ParseOutcome outcome, const SharedHeaders *headers) {
    noteInputs(outcome.dependencies);
    for (const std::string &reason : outcome.retries)
      analysis.retries.insert(relativePath(unit.input->file()) +
                              ": parsed again with fewer shortcuts: " + reason);
    if (outcome.result.status != Status::Failed)
      cache.store(unit.key,
                  pack(project.root, CacheEntry{outcome.result, std::move(outcome.dependencies),
                                                headers ? headers->dependencyKey : ""}));
    settle(unit.index, std::move(outcome.result));
  }

  const Project &project;
  const Settings &settings;
  Cache &cache;
  const Progress &onProgress;
  HeaderPool &pool;
  llvm::ArrayRef<std::string> variant;
  Analysis &analysis;
  ParseOptions options;
  Workers workers;
  DependencyCheck check;
  Keeping keeping;
  KeptHeaders kept;
  llvm::StringMap<bool> sharedHold;
  std::vector<PendingUnit> pending;
  std::deque<SharedHeaders> *plan = nullptr;
  std::map<const SharedHeaders *, size_t> users;
  size_t finished = 0;
};

} // namespace

bool isInShard(const Input &input, const Project &project, const Settings &settings) {
  return !settings.shards ||
         nameHash(relativePath(input.file(), project.root)) % settings.shards == settings.shard - 1;
}

void parseUnits(const Run &run, const std::set<size_t> &units, Analysis &analysis) {
  Scheduler(run, analysis).run(units);
}

void analyseUnits(const Run &run, Analysis &analysis) {
  std::set<size_t> requested;
  for (const auto &[index, input] : llvm::enumerate(run.project.inputs)) {
    UnitResult &result = analysis.units.emplace_back();
    if (input.isExcluded || !isInShard(input, run.project, run.settings)) {
      result.causes = {
          {{}, input.isExcluded ? "excluded by the configuration" : "in another shard"}};
      continue;
    }
    if (!input.problem.empty()) {
      result = {Status::Failed, {{{}, input.problem}}};
      continue;
    }
    const MissingHeader *missing = surelyMissing(input);
    if (missing)
      result = {Status::Partial,
                {{missing->include->position.in(missing->from),
                  text("'{0}' file not found", missing->include->name)}},
                1};
    const bool onlyParseCanTell = !missing && input.mayLackOwnHeader();
    if (input.isRelevant(checksAllKernels(run.settings)) || onlyParseCanTell ||
        !run.settings.takesShortcuts)
      requested.insert(index);
  }
  parseUnits(run, requested, analysis);
}

} // namespace cuconst
