#include "analysis/link/Linking.h"

#include "analysis/ir/SortUnique.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <map>
#include <set>

namespace cuconst {

static llvm::StringRef folderOf(const LinkInput &input) {
  return llvm::sys::path::parent_path(input.file.name);
}

size_t nearness(const LinkInput &a, const LinkInput &b) {
  namespace path = llvm::sys::path;
  const llvm::StringRef first = folderOf(a);
  const llvm::StringRef second = folderOf(b);
  return std::distance(path::begin(first), std::mismatch(path::begin(first), path::end(first),
                                                         path::begin(second), path::end(second))
                                               .first);
}

namespace {

/// A unit's keys, by what the linker does with them.
struct Linkage {
  std::vector<uint64_t> functions;
  std::vector<uint64_t> symbols;
  /// Plain variables and explicit instantiations.
  std::vector<uint64_t> others;
  /// As Interface::Entry::aliases. An override has its base's key there, and does not define it.
  std::vector<uint64_t> aliases;
  std::vector<uint64_t> neededFunctions;
  std::vector<uint64_t> neededVariables;
  /// The instances of templates that it has no body for.
  std::vector<uint64_t> neededInstances;
};

Linkage linkageOf(const LinkInput &input) {
  Linkage linkage;
  if (!input.interface)
    return linkage;
  for (const Interface::Entry &entry : input.interface->entries) {
    if (entry.isImported() && !entry.isInline)
      (entry.isFunction ? linkage.neededFunctions : linkage.neededVariables).push_back(entry.key);
    else if (entry.isImported())
      linkage.neededInstances.push_back(entry.key);
    if (entry.isDefined && entry.isInstantiatedForOthers)
      linkage.others.push_back(entry.key);
    if (!entry.isExported())
      continue;
    (entry.isFunction ? linkage.functions
     : entry.isSymbol ? linkage.symbols
                      : linkage.others)
        .push_back(entry.key);
    llvm::append_range(linkage.aliases, entry.aliases);
  }
  sortUnique(linkage.others);
  sortUnique(linkage.aliases);
  return linkage;
}

/// Units that are surely linked together: a target, a configured program, or one unit alone.
struct Group {
  std::vector<size_t> units;
  bool hasMain = false;
  bool isLoose = false;
  bool isConfigured = false;
};

class Planner {
public:
  Planner(llvm::ArrayRef<LinkInput> inputs, bool isComplete)
      : inputs(inputs), isComplete(isComplete) {
    std::map<std::string, size_t> named;
    for (const auto &[unit, input] : llvm::enumerate(inputs)) {
      linkages.push_back(linkageOf(input));
      std::vector<std::string> names = input.programs;
      if (names.empty())
        names.push_back(input.target.empty() ? "\n" + std::to_string(unit) : "\t" + input.target);
      for (const std::string &name : names) {
        const auto [entry, isNew] = named.try_emplace(name, groups.size());
        if (isNew)
          groups.push_back(
              {.isLoose = name.starts_with('\n'), .isConfigured = !input.programs.empty()});
        groups[entry->second].units.push_back(unit);
        groups[entry->second].hasMain |= input.definesMain;
        index(entry->second, input, linkages.back());
      }
    }
  }

  std::vector<ProgramPlan> plan() {
    std::vector<ProgramPlan> plans;
    std::vector<bool> isPlaced(groups.size());
    for (const bool withMain : {true, false})
      for (const auto &[seed, group] : llvm::enumerate(groups)) {
        if (group.hasMain != withMain || (isPlaced[seed] && !withMain))
          continue;
        const bool isRead =
            llvm::any_of(group.units, [&](size_t unit) { return inputs[unit].interface; });
        if (!withMain && !isRead)
          continue;
        plans.push_back(grow(seed));
        for (const size_t member : members)
          isPlaced[member] = true;
      }
    return plans;
  }

private:
  using Index = llvm::DenseMap<uint64_t, std::vector<size_t>>;

  void index(size_t group, const LinkInput &input, const Linkage &linkage) {
    for (const uint64_t name :
         llvm::concat<const uint64_t>(linkage.functions, linkage.symbols, linkage.others))
      if (!llvm::is_contained(definers[name], group))
        definers[name].push_back(group);
    for (const uint64_t name : linkage.aliases)
      if (!llvm::is_contained(standIns[name], group))
        standIns[name].push_back(group);
    for (const uint64_t name : linkage.neededVariables)
      users[name].push_back(group);
    if (input.isRunTime)
      embedded[input.file].push_back(group);
    if (groups[group].isLoose) {
      byFolder[folderOf(input)].push_back(group);
      mainsInFolder[folderOf(input)] += input.definesMain;
      looseMains += input.definesMain;
    }
  }

  /// Two definitions of one function, or of `main`, cannot be in one program.
  bool fits(size_t group) const {
    return !members.contains(group) && !groups[group].hasMain && !groups[group].isConfigured &&
           llvm::none_of(groups[group].units, [&](size_t unit) {
             return (files.contains(inputs[unit].file) && !inputs[unit].isRunTime) ||
                    llvm::any_of(linkages[unit].functions,
                                 [&](uint64_t name) { return defined.contains(name); });
           });
  }

  void add(size_t group) {
    members.insert(group);
    for (const size_t unit : groups[group].units) {
      units.push_back(unit);
      if (!inputs[unit].isRunTime)
        files.insert(inputs[unit].file);
      const Linkage &linkage = linkages[unit];
      defined.insert_range(
          llvm::concat<const uint64_t>(linkage.functions, linkage.symbols, linkage.others));
      aliased.insert_range(linkage.aliases);
    }
  }

  bool isAnswered(uint64_t name) const { return defined.contains(name) || aliased.contains(name); }

  /// A call that has no definition, as a pure virtual one, goes to a function with that alias.
  void resolve(const LinkInput &input, uint64_t name) {
    if (!defined.contains(name))
      addNearest(input, definers.lookup(name));
    if (!isAnswered(name))
      addNearest(input, standIns.lookup(name));
  }

  /// Links the group that lies nearest to the unit, if one is nearer than the others. A unit that
  /// no program has claimed is likelier to call into a near `main`'s file than into a far one.
  void addNearest(const LinkInput &input, llvm::ArrayRef<size_t> offered) {
    std::multimap<size_t, size_t, std::greater<>> candidates;
    for (const size_t group : offered)
      if (fits(group) || (groups[group].hasMain && !isGrowingFromMain))
        candidates.emplace(nearness(input, inputs[groups[group].units[0]]), group);
    if (candidates.empty())
      return;
    const auto nearest = llvm::to_vector(
        llvm::make_filter_range(llvm::make_second_range(llvm::make_range(
                                    candidates.equal_range(candidates.begin()->first))),
                                std::bind_front(&Planner::fits, this)));
    if (nearest.size() == 1)
      add(nearest[0]);
  }

  void addNeighbours(const LinkInput &input, bool hasMain) {
    if (hasMain && looseMains == 1) {
      if (folders.insert("").second)
        for (const auto &[group, described] : llvm::enumerate(groups))
          if (described.isLoose && fits(group))
            add(group);
    } else if (folders.insert(folderOf(input)).second &&
               mainsInFolder[folderOf(input)] <= hasMain) {
      for (const size_t group : byFolder[folderOf(input)])
        if (fits(group))
          add(group);
    }
  }

  ProgramPlan grow(size_t seed) {
    members = {};
    units = {};
    files = {};
    folders = {};
    defined.clear();
    aliased.clear();
    isGrowingFromMain = groups[seed].hasMain;
    add(seed);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way
    for (size_t next = 0; next < units.size() && !groups[seed].isConfigured; ++next) {
      const LinkInput &input = inputs[units[next]];
      const Linkage &linkage = linkages[units[next]];
      for (const uint64_t name : llvm::concat<const uint64_t>(
               linkage.neededFunctions, linkage.neededVariables, linkage.neededInstances))
        resolve(input, name);
      // A unit that fills one of our symbols may do so from a static constructor.
      for (const uint64_t name : linkage.symbols)
        for (const size_t group : users.lookup(name))
          if (definers[name].size() == 1 && fits(group))
            add(group);
      for (const size_t group : embedded[input.file])
        if (fits(group))
          add(group);
      if (groups[seed].isLoose && input.target.empty())
        addNeighbours(input, groups[seed].hasMain);
    }
    const bool isClosed = llvm::all_of(units, [&](size_t unit) {
      return inputs[unit].interface &&
             llvm::all_of(linkages[unit].neededFunctions,
                          [&](uint64_t name) { return isAnswered(name); });
    });
    llvm::sort(units);
    return {units, groups[seed].hasMain, isComplete || (groups[seed].hasMain && isClosed)};
  }

  llvm::ArrayRef<LinkInput> inputs;
  bool isComplete;
  std::vector<Linkage> linkages;
  std::vector<Group> groups;
  Index definers;
  Index standIns;
  Index users;
  std::map<llvm::StringRef, std::vector<size_t>> byFolder;
  std::map<Path, std::vector<size_t>> embedded;
  std::map<llvm::StringRef, unsigned> mainsInFolder;
  unsigned looseMains = 0;

  // The program that is being grown.
  bool isGrowingFromMain = false;
  std::set<size_t> members;
  std::vector<size_t> units;
  std::set<Path> files;
  std::set<llvm::StringRef> folders;
  llvm::DenseSet<uint64_t> defined;
  llvm::DenseSet<uint64_t> aliased;
};

} // namespace

std::vector<ProgramPlan> planPrograms(llvm::ArrayRef<LinkInput> inputs, bool isComplete) {
  return Planner(inputs, isComplete).plan();
}

} // namespace cuconst
