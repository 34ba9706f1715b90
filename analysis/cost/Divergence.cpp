#include "analysis/cost/Divergence.h"

#include "analysis/ir/SortUnique.h"
#include "analysis/ir/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace cuconst {

static constexpr size_t MaxNotedReads = 200;
static constexpr size_t MaxNamedTables = 4;
/// The bytes of __shared__ variables that a kernel may declare.
static constexpr int64_t MaxStaticShared = 49152;

std::string describeWays(Ways ways) {
  if (ways.min == ways.max)
    return counted(ways.max, "way");
  return ways.min > 1 ? text("{0} to {1} ways", ways.min, ways.max)
                      : text("up to {0} ways", ways.max);
}

static std::string describeCause(const ReadGroup &group) {
  const DeviceRun &run = *group.worstRun;
  if (group.worst->isByData)
    return "its index depends on per-thread data";
  if (run.launch && run.entry->side != Side::Kernel)
    return "its index depends on the lane";
  return run.shape.empty()
             ? "its index depends on the lane, assuming that blockDim.x is a multiple of 32"
             : text("its index depends on the lane in a block of {0}", run.shape);
}

static std::string describeCost(const ReadGroup &group) {
  if (group.spread == Spread::FirstBlock)
    return "only in the first block";
  if (group.spread == Spread::Edges)
    return "only at the edges of the grid";
  if (group.spread == Spread::Boundaries)
    return "only at a boundary in the grid";
  const Cost cost = group.cost();
  if (!cost.max && !cost.min)
    return text("up to {0} a read, for an unknown number of trips",
                counted(group.worst->ways.max - 1, "extra request"));
  if (!cost.max)
    return text("at least {0} in each warp", counted(cost.min, "extra request"));
  const std::string most = counted(*cost.max, "extra request");
  if (cost.min && *cost.max - cost.min <= 1)
    return text("about {0} in each warp", most);
  return cost.min ? text("{0} to {1} in each warp", cost.min, most)
                  : text("up to {0} in each warp", most);
}

/// ", as are the reads of 'b' and 'c'", or nothing.
static std::string describeOtherTables(const Advice &advice) {
  llvm::SetVector<llvm::StringRef> names;
  for (const ReadGroup &group : advice)
    names.insert(group.worst->name);
  std::vector<std::string> others;
  for (const llvm::StringRef name : names.getArrayRef().take_front(MaxNamedTables).drop_front())
    others.push_back(text("'{0}'", name));
  if (names.size() > MaxNamedTables)
    others.push_back(counted(names.size() - MaxNamedTables, "more table"));
  if (others.size() < 2)
    return others.empty() ? "" : ", like that of " + others[0];
  return text(", like those of {0} and {1}", llvm::join(others.begin(), others.end() - 1, ", "),
              others.back());
}

/// Whether a change of the keyword alone is right in every unit and every build.
static bool canChangeKeyword(const Results &results, const Symbol &symbol) {
  const Program &program = results.program;
  const NameHash name = nameHash(symbol->name);
  const auto declaresNothingElse = [&](const Symbol *other) {
    return llvm::all_of(other->declarations, [&](const Declaration &declared) {
      const bool isApart = other != &symbol && declared->isDefined;
      const bool isInOtherBuild =
          llvm::binary_search(declared.unit->blindSpots.inactiveWords, name);
      return (declared.location() == symbol.location() || isApart) && !isInOtherBuild;
    });
  };
  // Clang puts a const __device__ variable back in constant memory.
  return !(symbol->isConst && symbol.unit->build.isByClang) &&
         !(symbol->isExternal && program.unread(name).isUsed) &&
         llvm::all_of(program.named(symbol->name), declaresNothingElse);
}

/// OptiX fills the launch parameters of its programs only in constant memory.
static bool isOptixProgram(FunctionRef entry) {
  const auto [kind, name] = llvm::StringRef(entry->name).substr(2).split("__");
  return entry->name.starts_with("__") && !name.empty() &&
         llvm::is_contained({"raygen", "miss", "closesthit", "anyhit", "intersection", "exception",
                             "direct_callable", "continuation_callable"},
                            kind);
}

static void addNotes(Finding &finding, const Advice &advice) {
  const DeviceRead &worst = *advice.front().worst;
  const DeviceRun &run = *advice.front().worstRun;
  if (const Location cause = worst.cause.location();
      cause.line != finding.where.line || cause.file != finding.where.file)
    finding.note(cause, "the index starts to differ among lanes here");
  finding.note(worst.load.location(), "the element is read here");
  if (!worst.isByData && !run.shape.empty())
    finding.note(run.launch.location(), "launched here");
  for (const ReadGroup &group : advice)
    for (const auto &[where, read] : group.reads) {
      if (where == finding.where && &group == &advice.front())
        continue;
      if (finding.notes.size() >= MaxNotedReads)
        return;
      const bool hasOwnCost = &group != &advice.front() && where == group.worst->where.location();
      finding.notes.push_back(
          {where, text("{0}also read here, {1}{2}",
                       read->name == worst.name ? "" : text("'{0}' is ", read->name),
                       describeWays(read->ways), hasOwnCost ? ": " + describeCost(group) : "")});
    }
}

/// In `__constant__ int a[8], b[8];` the keyword moves both.
static void addGlobalMemoryFix(Finding &finding, const Results &results, const Advice &advice,
                               const std::set<Location> &served) {
  std::vector<std::optional<Edit>> edits;
  for (const ReadGroup &group : advice) {
    const Symbol &symbol = *group.worst->symbol;
    const Site keyword = symbol.site(symbol->keyword);
    if (!keyword || served.contains(keyword.location()))
      return;
    for (const Variable &moved : symbol.unit->code.variables)
      if (moved.keyword && symbol.site(moved.keyword).location() == keyword.location() &&
          !canChangeKeyword(results, results.program.symbolOf(moved)))
        return;
    edits.push_back(keyword.replace(symbol->hasDeviceKeyword ? "" : "__device__"));
  }
  sortUnique(edits);
  finding.addFix(edits);
}

void reportDivergence(const Results &results, Divergence kind, Findings &out) {
  const std::set<Location> served = servedByBroadcast(results.device);
  const auto mustStay = [&](const ReadGroup &group) {
    return served.contains(group.worst->declaration.location()) ||
           isOptixProgram(group.worstRun->entry);
  };
  for (const Advice &advice : adviceOn(results, kind)) {
    const ReadGroup &first = advice.front();
    const DeviceRead &worst = *first.worst;
    const bool fitsInShared = !worst.symbol || worst.symbol->type().size <= MaxStaticShared;
    const bool canMove = worst.symbol && llvm::none_of(advice, mustStay);
    const char *remedy = !worst.symbol ? "pass a pointer to global memory"
                         : canMove     ? "declare it __device__"
                                       : "read a second copy in __device__ memory here";
    Finding &finding =
        out.add(worst.where.location(), worst.symbol,
                text("this read of '{0}'{1} is serialised {2} ({3}){4}, because {5}; {6}, {7}or "
                     "use a uniform index",
                     worst.name, worst.isInLoop ? " in a loop" : "", describeWays(worst.ways),
                     describeCost(first), describeOtherTables(advice), describeCause(first), remedy,
                     fitsInShared ? "copy it to __shared__ memory, " : ""));
    finding.warning();
    finding.symbol = worst.name;
    finding.declaration = worst.declaration.location();
    finding.ways = worst.ways;
    finding.cost = first.cost();
    finding.lanes = worst.lanes;
    addNotes(finding, advice);
    if (!canMove)
      continue;
    addGlobalMemoryFix(finding, results, advice, served);
  }
}

} // namespace cuconst
