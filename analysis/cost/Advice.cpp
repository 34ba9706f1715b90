// docs/model.md has the measurements behind the thresholds here.
#include "analysis/cost/Advice.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace cuconst {

/// A kernel hides fewer extra requests in a warp than this behind its other memory accesses.
static constexpr double FewestRequests = 7;
/// It also hides one extra request behind this many operations.
static constexpr double WorkThatHidesRequest = 400;
/// And this many behind an uncoalesced access, or a call through a pointer.
static constexpr double RequestsBehindSlowPlace = 32;

Cost ReadGroup::cost() const {
  Requests most;
  for (const Requests &each : llvm::make_second_range(requestsByRun))
    most = {std::max(most.min, each.min), std::max(most.max, each.max)};
  return most.rounded();
}

static bool counts(const DeviceRead &read, const CheckOptions &options) {
  if (read.isCopiedToShared && !options.reportsSharedCopies)
    return false;
  // Data that picks among two or three entries is too often the same in a whole warp.
  return read.seenWays >= (options.reportsByWays || read.isByData ? options.minWays : 2);
}

static Divergence kindOf(const DeviceRead &read) {
  if (!read.symbol)
    return Divergence::OfParameter;
  return read.isByData ? Divergence::ByData : Divergence::ByPosition;
}

/// Whether the read is advised against whatever it costs. A lookup by a label only can have that
/// many ways, which is enough where the kernel does little else.
static bool isScattered(const DeviceRead &read, const DeviceRun &run, const CheckOptions &options) {
  const bool isHidden = read.isByLabel && run.work > WorkThatHidesRequest;
  return read.scatteredShare > 0.5 && read.seenWays >= options.minWays && !isHidden;
}

/// The groups that are of symbols, or those that are of parameters.
static std::vector<ReadGroup> groupsOf(const Results &results, bool areParameters) {
  const CheckOptions &options = results.options;
  std::map<std::pair<Location, Location>, ReadGroup> groups;
  for (const DeviceRun &run : results.device.runs)
    for (const DeviceRead &read : run.reads) {
      if (read.seenWays == 1 || (read.isCopiedToShared && !options.reportsSharedCopies))
        continue;
      ReadGroup &group = groups[{read.declaration.location(), read.function.location()}];
      group.requestsByRun[&run] += read.requests;
      if (!counts(read, options))
        continue;
      const Location where = read.where.location();
      if (const DeviceRead *&worst = group.reads[where]; !worst || read.rank() > worst->rank())
        worst = &read;
      const bool isWorst =
          !group.worst || read.rank() > group.worst->rank() ||
          (read.rank() == group.worst->rank() && where < group.worst->where.location());
      if (isWorst) {
        group.worst = &read;
        group.worstRun = &run;
      }
      group.spread = std::max(group.spread, read.spread);
      group.isScattered |= isScattered(read, run, options);
    }
  std::vector<ReadGroup> chosen;
  for (ReadGroup &group : llvm::make_second_range(groups))
    if (group.worst && !group.worst->symbol == areParameters)
      chosen.push_back(std::move(group));
  return chosen;
}

static std::vector<Advice> join(std::vector<ReadGroup> groups) {
  llvm::IntEqClasses classes(groups.size());
  std::map<std::pair<Line, Location>, size_t> byLine;
  std::map<std::pair<Location, Location>, size_t> byReason;
  for (const auto &[index, group] : llvm::enumerate(groups)) {
    const DeviceRead &read = *group.worst;
    const Location where = read.where.location();
    const Location function = read.function.location();
    const auto inLine = byLine.try_emplace({{where.file, where.line}, function}, index);
    classes.join(index, inLine.first->second);
    if (read.cause)
      for (const Location &shared : {read.declaration.location(), function})
        classes.join(index,
                     byReason.try_emplace({shared, read.cause.location()}, index).first->second);
  }
  classes.compress();
  std::vector<Advice> joined(classes.getNumClasses());
  for (auto [index, group] : llvm::enumerate(groups))
    joined[classes[index]].push_back(std::move(group));
  for (Advice &advice : joined)
    llvm::stable_sort(advice, [](const ReadGroup &a, const ReadGroup &b) {
      return std::pair(b.worst->rank(), a.worst->where.location()) <
             std::pair(a.worst->rank(), b.worst->where.location());
    });
  return joined;
}

static bool isWorthGiving(const Advice &advice) {
  std::map<const DeviceRun *, double> likely;
  for (const ReadGroup &group : advice) {
    if (group.isScattered)
      return true;
    for (const auto &[run, requests] : group.requestsByRun)
      likely[run] += requests.likely;
  }
  return llvm::any_of(likely, [](const auto &entry) {
    const auto &[run, requests] = entry;
    const double hidden = std::max({FewestRequests, run->work / WorkThatHidesRequest,
                                    run->slowPlaces * RequestsBehindSlowPlace});
    return std::round(requests) >= hidden;
  });
}

std::vector<Advice> adviceOn(const Results &results, Divergence kind) {
  std::vector<ReadGroup> groups = groupsOf(results, kind == Divergence::OfParameter);
  std::vector<Advice> all;
  if (results.options.reportsByWays) {
    for (ReadGroup &group : groups)
      all.push_back({std::move(group)});
  } else {
    all = join(std::move(groups));
    llvm::erase_if(all, std::not_fn(isWorthGiving));
  }
  llvm::erase_if(all, [&](const Advice &advice) { return kindOf(*advice.front().worst) != kind; });
  return all;
}

namespace {

/// What one launch gains and loses if a symbol moves to global memory. A broadcast that becomes a
/// load costs about half a request, and counts as a whole one to be safe.
struct Balance {
  double requests = 0;
  bool gainsOnEachTrip = false;
  bool losesOnEachTrip = false;

  bool isLoss() const { return requests < 0 || (losesOnEachTrip && !gainsOnEachTrip); }
};

} // namespace

std::set<Location> servedByBroadcast(const DeviceFacts &device) {
  FunctionSet launchedWide;
  for (const DeviceRun &run : device.runs)
    if (run.shape != "1")
      launchedWide.insert(run.entry.function);
  std::set<Location> served;
  for (const DeviceRun &run : device.runs) {
    // One thread of a kernel that otherwise has many is a self-test or a set-up step.
    if (run.shape == "1" && launchedWide.contains(run.entry.function))
      continue;
    std::map<const Symbol *, Balance> balances;
    for (const DeviceRead &read : run.reads) {
      Balance &balance = balances[read.symbol];
      balance.requests += read.requests.likely - read.broadcasts;
      balance.gainsOnEachTrip |= read.divergesOnEachTrip;
      balance.losesOnEachTrip |= read.broadcastsOnEachTrip;
    }
    for (const auto &[symbol, balance] : balances)
      if (symbol && balance.isLoss())
        served.insert({symbol->location(), symbol->site(symbol->variable->keyword).location()});
  }
  return served;
}

} // namespace cuconst
