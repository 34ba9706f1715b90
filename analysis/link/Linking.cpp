// A program grows from one group, first by the names that its units need, and then by guesses:
//
//   apps/main.cpp   calls draw()          the seed
//   src/draw.cu     defines draw()        by name
//   src/setup.cpp   a static constructor  a guess, as it lies beside draw.cu
//   tests/mock.cpp  defines draw()        left out, as two definitions do not fit
#include "analysis/ir/ListAt.h"
#include "analysis/link/Groups.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <set>

namespace cuconst {

size_t nearness(const LinkInput &a, const LinkInput &b) {
  namespace path = llvm::sys::path;
  const llvm::StringRef first = folderOf(a);
  const llvm::StringRef second = folderOf(b);
  return std::distance(path::begin(first), std::mismatch(path::begin(first), path::end(first),
                                                         path::begin(second), path::end(second))
                                               .first);
}

namespace {

/// For each group, the seeds of the programs with a `main` that need it by name.
using Claims = std::map<size_t, std::vector<size_t>>;

class Growth {
public:
  Growth(const Groups &groups, size_t seed) : groups(groups), seed(groups.all[seed]) {
    add(seed);
    followNames();
  }

  void addGuesses(const Claims &claimed) {
    for (size_t next = 0; next < units.size() && !seed.isConfigured; ++next) {
      const LinkInput &input = groups.inputs[units[next]];
      for (const size_t group :
           llvm::concat<const size_t>(fillersOf(units[next], claimed), neighboursOf(input)))
        if (fits(group) && !wouldDefineTwice(group, claimed))
          add(group);
      followNames();
    }
  }

  ProgramPlan finish(bool isComplete, const Claims &claimed) {
    llvm::sort(units);
    ProgramPlan plan{units, seed.hasMain};
    const auto isMissing = [&](uint64_t key) { return !isAnswered(key); };
    bool lacksNothing = true;
    for (const size_t unit : units) {
      const Linkage &linkage = groups.linkages[unit];
      lacksNothing &= groups.inputs[unit].interface != nullptr;
      const auto lack = [&](llvm::ArrayRef<uint64_t> keys, const Groups::Index &offered) {
        for (const uint64_t key : llvm::make_filter_range(keys, isMissing)) {
          lacksNothing = false;
          for (const size_t group : listAt(offered, key))
            plan.offers.push_back({unit, groups.unitWith(key, group), key});
        }
      };
      lack(linkage.neededFunctions, groups.definers);
      lack(linkage.neededOverrides, groups.standIns);
    }
    for (const Choice &choice : choices)
      if (!plan.rival && isUndecided(choice, claimed))
        plan.rival = groups.unitWith(choice.key, choice.rival);
    plan.isClosed = isComplete || (seed.hasMain && lacksNothing);
    return plan;
  }

  std::set<size_t> members;

private:
  /// One group was linked for a name, and another would have done too.
  struct Choice {
    uint64_t key = 0;
    size_t taken = 0;
    size_t rival = 0;
  };

  /// A mock, or a twin for the CPU, needs no upload. So it matters which of the two a program has
  /// if it has got the harmless one, or if several have got the same. A rival that lies nearer to a
  /// program that has it is that program's own.
  bool isUndecided(const Choice &choice, const Claims &claimed) const {
    const LinkInput &rival = groups.inputs[groups.unitWith(choice.key, choice.rival)];
    const auto liesNearer = [&](size_t other) {
      return nearness(firstOf(other), rival) > nearness(groups.inputs[seed.units[0]], rival);
    };
    if (!seed.hasMain || files.contains(rival.file) ||
        llvm::any_of(listAt(claimed, choice.rival), liesNearer))
      return false;
    // Another version of a kernel uploads nothing, and needs the symbols as well.
    const auto isThatKernel = [&](const Interface::Entry &entry) {
      return entry.key == choice.key && entry.isKernel;
    };
    if (llvm::any_of(rival.entries(), isThatKernel) &&
        groups.leadsToSymbol(choice.key, choice.rival))
      return false;
    return groups.leadsToSymbol(choice.key, choice.taken)
               ? listAt(claimed, choice.taken).size() > 1
               : groups.leadsToSymbol(choice.key, choice.rival);
  }

  const LinkInput &firstOf(size_t group) const { return groups.inputs[groups.all[group].units[0]]; }
  bool isAnswered(uint64_t key) const { return defined.contains(key) || aliased.contains(key); }

  /// Two definitions of one function cannot be in one program.
  bool clashes(size_t unit) const {
    const LinkInput &input = groups.inputs[unit];
    return (files.contains(input.file) && !input.isRunTime) ||
           llvm::any_of(groups.linkages[unit].functions,
                        [&](uint64_t key) { return functions.contains(key); });
  }

  bool isAvailable(size_t group) const {
    return !members.contains(group) && !groups.all[group].hasMain &&
           !groups.all[group].isConfigured;
  }

  bool fits(size_t group) const {
    return isAvailable(group) &&
           llvm::none_of(groups.all[group].units, std::bind_front(&Growth::clashes, this));
  }

  /// As from a static library, the units stay behind whose functions the program has already.
  void add(size_t group) {
    members.insert(group);
    std::vector<size_t> taken = groups.all[group].units;
    llvm::erase_if(taken, std::bind_front(&Growth::clashes, this));
    for (const size_t unit : taken) {
      const LinkInput &input = groups.inputs[unit];
      const Linkage &linkage = groups.linkages[unit];
      units.push_back(unit);
      if (!input.isRunTime)
        files.insert(input.file);
      functions.insert_range(linkage.functions);
      defined.insert_range(
          llvm::concat<const uint64_t>(linkage.functions, linkage.symbols, linkage.others));
      aliased.insert_range(linkage.aliases);
      for (const uint64_t key : linkage.symbols)
        symbolFolders.try_emplace(key, folderOf(input));
    }
  }

  void followNames() {
    for (; followed < units.size() && !seed.isConfigured; ++followed) {
      const LinkInput &input = groups.inputs[units[followed]];
      const Linkage &linkage = groups.linkages[units[followed]];
      for (const uint64_t key : llvm::concat<const uint64_t>(
               linkage.neededFunctions, linkage.neededVariables, linkage.neededInstances))
        if (!defined.contains(key))
          addNearest(input, key, groups.definers);
      for (const uint64_t key :
           llvm::concat<const uint64_t>(linkage.neededFunctions, linkage.neededOverrides))
        if (!isAnswered(key))
          addNearest(input, key, groups.standIns);
      for (const size_t group : listAt(groups.embedded, input.file))
        if (fits(group))
          add(group);
    }
  }

  /// Links the group that lies nearest to the unit, if there is one to prefer. A unit that no
  /// program has claimed is likelier to call into a near `main`'s file than into a far one.
  void addNearest(const LinkInput &input, uint64_t key, const Groups::Index &offered) {
    std::map<size_t, std::vector<size_t>, std::greater<>> byNearness;
    for (const size_t group : listAt(offered, key))
      if (isAvailable(group) && !clashes(groups.unitWith(key, group)))
        byNearness[nearness(input, firstOf(group))].push_back(group);
      else if (groups.all[group].hasMain && !seed.hasMain)
        byNearness.try_emplace(nearness(input, firstOf(group)));
    const std::optional<size_t> taken =
        byNearness.empty() ? std::nullopt : preferred(input, key, byNearness.begin()->second);
    if (!taken)
      return;
    for (const std::vector<size_t> &tier : llvm::make_second_range(byNearness))
      for (const size_t rival : tier)
        if (rival != *taken)
          choices.push_back({key, *taken, rival});
    add(*taken);
  }

  std::optional<size_t> preferred(const LinkInput &input, uint64_t key,
                                  std::vector<size_t> rivals) const {
    const auto prefer = [&](llvm::function_ref<bool(size_t)> isBetter) {
      if (rivals.size() > 1 && llvm::any_of(rivals, isBetter))
        llvm::erase_if(rivals, std::not_fn(isBetter));
    };
    prefer(std::bind_front(&Growth::fits, this));
    // Of a back end for the GPU and its twin for the CPU, the first is the one to check.
    prefer([&](size_t group) { return groups.leadsToSymbol(key, group); });
    // force.h stands for force.cu, and not for force_old.cu.
    prefer([&](size_t group) {
      const Path &source = groups.inputs[groups.unitWith(key, group)].file;
      return llvm::any_of(input.files, [&](llvm::StringRef file) {
        return llvm::sys::path::stem(file) == llvm::sys::path::stem(source.name);
      });
    });
    if (rivals.empty())
      return std::nullopt;
    // A library's sources may also be built as a shared one, or into a test.
    const size_t smallest = *llvm::min_element(rivals, [&](size_t a, size_t b) {
      return groups.all[a].units.size() < groups.all[b].units.size();
    });
    const auto hasItsFiles = [&](size_t group) {
      return group == smallest || std::ranges::includes(filesOf(group), filesOf(smallest));
    };
    return llvm::all_of(rivals, hasItsFiles) ? std::optional(smallest) : std::nullopt;
  }

  std::set<Path> filesOf(size_t group) const {
    std::set<Path> found;
    for (const size_t unit : groups.all[group].units)
      found.insert(groups.inputs[unit].file);
    return found;
  }

  bool isBesideOtherMain(size_t group) const {
    const llvm::StringRef folder = folderOf(firstOf(group));
    const auto mains = groups.mainsInFolder.find(folder);
    return mains != groups.mainsInFolder.end() && mains->second && seed.hasMain &&
           folder != folderOf(groups.inputs[seed.units[0]]);
  }

  /// The groups that use a symbol of the unit's, and so may fill it from a static constructor.
  /// Another program's own code does not count.
  std::vector<size_t> fillersOf(size_t unit, const Claims &claimed) const {
    const auto hasStartUpCode = [&](size_t each) { return groups.linkages[each].hasStartUpCode; };
    std::vector<size_t> found;
    for (const uint64_t key : groups.linkages[unit].symbols)
      for (const size_t group : listAt(groups.users, key)) {
        const bool isOnlyCalled =
            claimed.contains(group) && llvm::none_of(groups.all[group].units, hasStartUpCode);
        if (listAt(groups.definers, key).size() == 1 && !isOnlyCalled && !isBesideOtherMain(group))
          found.push_back(group);
      }
    return found;
  }

  /// Without targets: the unit's folder, unless that has several programs; or, where the tree has
  /// only this program, all of it. Each folder is given once.
  std::vector<size_t> neighboursOf(const LinkInput &input) {
    if (!seed.isLoose || !input.target.empty())
      return {};
    const bool isOnlyProgram = seed.hasMain && groups.looseMains == 1;
    if (!folders.insert(isOnlyProgram ? "" : folderOf(input)).second)
      return {};
    std::vector<size_t> found;
    if (isOnlyProgram)
      llvm::copy_if(llvm::seq(groups.all.size()), std::back_inserter(found),
                    [&](size_t group) { return groups.all[group].isLoose; });
    else if (const auto mains = groups.mainsInFolder.find(folderOf(input));
             mains != groups.mainsInFolder.end() && mains->second <= seed.hasMain)
      found = listAt(groups.byFolder, folderOf(input));
    return found;
  }

  /// Such a program would not link. That is a fault to report only if the two definitions lie side
  /// by side, and no other program explains the second.
  bool wouldDefineTwice(size_t group, const Claims &claimed) const {
    return llvm::any_of(groups.all[group].units, [&](size_t unit) {
      const LinkInput &input = groups.inputs[unit];
      return input.isRelocatable && llvm::any_of(groups.linkages[unit].symbols, [&](uint64_t key) {
               const auto first = symbolFolders.find(key);
               return first != symbolFolders.end() &&
                      (claimed.contains(group) || first->second != folderOf(input));
             });
    });
  }

  const Groups &groups;
  const Group &seed;
  /// In the order in which they were added. So many have had their names followed.
  std::vector<size_t> units;
  size_t followed = 0;
  std::vector<Choice> choices;
  std::set<Path> files;
  std::set<llvm::StringRef> folders;
  /// The keys of the members' definitions; of those that no other unit may have; of their aliases.
  llvm::DenseSet<uint64_t> defined;
  llvm::DenseSet<uint64_t> functions;
  llvm::DenseSet<uint64_t> aliased;
  /// Where each symbol is first defined.
  llvm::DenseMap<uint64_t, llvm::StringRef> symbolFolders;
};

} // namespace

std::vector<ProgramPlan> planPrograms(llvm::ArrayRef<LinkInput> inputs, bool isComplete) {
  const Groups groups(inputs);
  std::vector<Growth> programs;
  Claims claimed;
  for (const auto &[seed, group] : llvm::enumerate(groups.all))
    if (group.hasMain)
      for (const size_t member : programs.emplace_back(groups, seed).members)
        claimed[member].push_back(seed);

  std::vector<ProgramPlan> plans;
  std::set<size_t> placed;
  const auto complete = [&](Growth growth) {
    growth.addGuesses(claimed);
    plans.push_back(growth.finish(isComplete, claimed));
    placed.merge(growth.members);
  };
  for (Growth &program : programs)
    complete(std::move(program));
  for (const auto &[seed, group] : llvm::enumerate(groups.all))
    if (!placed.contains(seed) &&
        llvm::any_of(group.units, [&](size_t unit) { return inputs[unit].interface; }))
      complete(Growth(groups, seed));
  return plans;
}

} // namespace cuconst
