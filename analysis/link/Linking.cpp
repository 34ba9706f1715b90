// Where no link command makes a program, it grows from a seed: by the sources that a build file
// lists with it, by the names that its units need, and then by guesses.
//
//   apps/main.cpp   calls draw()          the seed
//   src/draw.cu     defines draw()        by name
//   src/setup.cpp   a static constructor  a guess, as it lies beside draw.cu
//   tests/mock.cpp  defines draw()        left out, as two definitions do not fit
#include "analysis/ir/ListAt.h"
#include "analysis/link/Linker.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <set>

namespace cuconst {

bool mayBeLinked(const LinkInput &a, const LinkInput &b) {
  return a.linkedInto.empty() || b.linkedInto.empty() || a.linkedInto.anyCommon(b.linkedInto) ||
         (a.isInModule && b.isOpenToModules) || (b.isInModule && a.isOpenToModules);
}

size_t nearness(const LinkInput &a, const LinkInput &b) {
  if (!a.linkedInto.empty() && !b.linkedInto.empty())
    return mayBeLinked(a, b) ? SIZE_MAX / 2 : 0;
  namespace path = llvm::sys::path;
  const llvm::StringRef first = folderOf(a);
  const llvm::StringRef second = folderOf(b);
  const auto parting =
      std::mismatch(path::begin(first), path::end(first), path::begin(second), path::end(second));
  return 2 * std::distance(path::begin(first), parting.first) + (first == second);
}

namespace {

/// For each group, the seeds of the programs with a `main` that need it by name.
using Claims = std::map<size_t, std::vector<size_t>>;

class Growth {
public:
  Growth(const Groups &groups, size_t seed, const ListedTarget *target)
      : groups(groups), seed(groups.all[seed]), target(target) {
    add(seed);
    if (target) {
      for (const size_t unit : target->units)
        if (isAvailable(groups.ofUnit[unit]))
          add(groups.ofUnit[unit]);
      for (const size_t unit : target->candidates)
        listed.insert(groups.ofUnit[unit]);
    }
    followNames();
  }

  void addGuesses(const Claims &claimed) {
    const bool isSettled = seed.isConfigured || (target && target->isComplete);
    for (size_t next = 0; next < units.size() && !isSettled; ++next) {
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
    ProgramPlan plan{{{name()}}, units, std::vector<Placement>(units.size()), seed.hasMain};
    const auto isMissing = [&](uint64_t key) { return !isAnswered(key); };
    bool lacksNothing = true;
    for (const size_t unit : units) {
      const Linkage &linkage = groups.linkages[unit];
      lacksNothing &= groups.inputs[unit].interface != nullptr;
      const auto lack = [&](llvm::ArrayRef<uint64_t> keys, const Groups::Index &offered) {
        for (const uint64_t key : llvm::make_filter_range(keys, isMissing)) {
          lacksNothing = false;
          for (const size_t group : listAt(offered, key))
            plan.candidates.push_back({unit, groups.unitWith(key, group), key});
        }
      };
      lack(linkage.neededFunctions, groups.definers);
      lack(linkage.neededOverrides, groups.standIns);
      for (const uint64_t key : linkage.neededFunctions)
        noteChoice(key, plan);
    }
    for (const Choice &choice : choices)
      if (!plan.duplicate && isUndecided(choice, claimed))
        plan.duplicate = groups.unitWith(choice.key, choice.duplicate);
    plan.isListedModule = target && target->isModule && target->isComplete;
    plan.isClosed = isComplete || (seed.hasMain && lacksNothing);
    return plan;
  }

  std::set<size_t> members;

private:
  /// One group was linked for a name, and another would have done too.
  struct Choice {
    uint64_t key = 0;
    size_t taken = 0;
    size_t duplicate = 0;
  };

  /// A mock, or a twin for the CPU, needs no upload. So it matters which of the two a program has
  /// if it has got the harmless one, or if several have got the same. A duplicate definition that
  /// lies nearer to a program that has it is that program's own.
  bool isUndecided(const Choice &choice, const Claims &claimed) const {
    const LinkInput &duplicate = groups.inputs[groups.unitWith(choice.key, choice.duplicate)];
    const auto liesNearer = [&](size_t other) {
      return nearness(firstOf(other), duplicate) >
             nearness(groups.inputs[seed.units[0]], duplicate);
    };
    if (!seed.hasMain || files.contains(duplicate.file) ||
        llvm::any_of(listAt(claimed, choice.duplicate), liesNearer))
      return false;
    // Another version of a kernel uploads nothing, and needs the symbols as well.
    const auto isThatKernel = [&](const Interface::Entry &entry) {
      return entry.key == choice.key && entry.isKernel;
    };
    if (llvm::any_of(duplicate.entries(), isThatKernel) &&
        groups.reachesSymbol(choice.key, choice.duplicate))
      return false;
    return groups.reachesSymbol(choice.key, choice.taken)
               ? listAt(claimed, choice.taken).size() > 1
               : groups.reachesSymbol(choice.key, choice.duplicate);
  }

  /// Notes it if no list says which of several definitions the program has.
  void noteChoice(uint64_t key, ProgramPlan &plan) const {
    const llvm::ArrayRef<size_t> definers = listAt(groups.definers, key);
    const auto *taken =
        llvm::find_if(definers, [&](size_t group) { return members.contains(group); });
    if (taken == definers.end() || &groups.all[*taken] == &seed)
      return;
    const size_t unit = groups.unitWith(key, *taken);
    const auto isOther = [&](size_t group) {
      return isAvailable(group) && listed.contains(group) >= listed.contains(*taken) &&
             !files.contains(groups.inputs[groups.unitWith(key, group)].file);
    };
    if (const auto *other = llvm::find_if(definers, isOther);
        other != definers.end() && !(target && llvm::is_contained(target->units, unit)))
      plan.choices.push_back({unit, groups.unitWith(key, *other)});
  }

  std::string name() const {
    const auto main =
        llvm::find_if(seed.units, [&](size_t unit) { return groups.inputs[unit].definesMain; });
    const LinkInput &input = groups.inputs[main == seed.units.end() ? seed.units.front() : *main];
    if (target || seed.isConfigured)
      return target ? target->name : input.programs.front();
    return (input.target.empty() ? llvm::sys::path::filename(input.file.name)
                                 : llvm::sys::path::stem(input.target))
        .str();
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
    // A file that no build lists joins only others of its kind. If it has a `main`, it may use any.
    const bool isSeedUnlisted = groups.inputs[seed.units[0]].isUnlisted;
    return !members.contains(group) && !groups.all[group].hasMain &&
           !groups.all[group].isConfigured &&
           (firstOf(group).isUnlisted == isSeedUnlisted || (isSeedUnlisted && seed.hasMain));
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
    std::vector<size_t> definers = listAt(offered, key);
    const auto isListed = [&](size_t group) { return listed.contains(group); };
    if (llvm::any_of(definers, isListed))
      llvm::erase_if(definers, std::not_fn(isListed));
    for (const size_t group : definers)
      if (isAvailable(group) && !clashes(groups.unitWith(key, group)))
        byNearness[nearness(input, firstOf(group))].push_back(group);
      else if (groups.all[group].hasMain && !seed.hasMain)
        byNearness.try_emplace(nearness(input, firstOf(group)));
    const std::optional<size_t> taken =
        byNearness.empty() ? std::nullopt : preferred(input, key, byNearness.begin()->second);
    if (!taken)
      return;
    for (const std::vector<size_t> &tier : llvm::make_second_range(byNearness))
      for (const size_t duplicate : tier)
        if (duplicate != *taken)
          choices.push_back({key, *taken, duplicate});
    add(*taken);
  }

  std::optional<size_t> preferred(const LinkInput &input, uint64_t key,
                                  std::vector<size_t> duplicates) const {
    const auto prefer = [&](llvm::function_ref<bool(size_t)> isBetter) {
      if (duplicates.size() > 1 && llvm::any_of(duplicates, isBetter))
        llvm::erase_if(duplicates, std::not_fn(isBetter));
    };
    prefer(std::bind_front(&Growth::fits, this));
    // Of a back end for the GPU and its twin for the CPU, the first is the one to check.
    prefer([&](size_t group) { return groups.reachesSymbol(key, group); });
    // force.h stands for force.cu, and not for force_old.cu.
    prefer([&](size_t group) {
      const Path &source = groups.inputs[groups.unitWith(key, group)].file;
      return llvm::any_of(input.files, [&](llvm::StringRef file) {
        return llvm::sys::path::stem(file) == llvm::sys::path::stem(source.name);
      });
    });
    return duplicates.size() == 1 ? std::optional(duplicates.front()) : std::nullopt;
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
  /// The target whose list has the seed, and the groups of its candidates.
  const ListedTarget *target;
  llvm::DenseSet<size_t> listed;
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

std::vector<ProgramPlan> planPrograms(llvm::ArrayRef<LinkInput> inputs, const LinkFacts &facts) {
  const Groups groups(inputs);
  std::vector<ProgramPlan> plans = linkPrograms(groups, facts);
  llvm::BitVector isPlaced(inputs.size());
  for (const ProgramPlan &plan : plans)
    for (const size_t unit : plan.units)
      isPlaced.set(unit);
  std::map<size_t, std::vector<const ListedTarget *>> targets;
  for (const ListedTarget &target : facts.listed)
    for (const size_t unit : target.units)
      targets[groups.ofUnit[unit]].push_back(&target);
  const auto targetsOf = [&](size_t group) {
    return targets.contains(group) && !groups.all[group].isConfigured
               ? targets.at(group)
               : std::vector<const ListedTarget *>{nullptr};
  };
  const auto isLeft = [&](size_t unit) { return !isPlaced.test(unit); };

  std::vector<Growth> programs;
  Claims claimed;
  for (const auto &[seed, group] : llvm::enumerate(groups.all))
    if (group.hasMain && llvm::any_of(group.units, [&](size_t unit) {
          return inputs[unit].definesMain && (group.isConfigured || isLeft(unit));
        }))
      for (const ListedTarget *target : targetsOf(seed))
        for (const size_t member : programs.emplace_back(groups, seed, target).members)
          claimed[member].push_back(seed);

  std::set<size_t> placed;
  const auto complete = [&](Growth growth) {
    growth.addGuesses(claimed);
    plans.push_back(growth.finish(facts.isComplete, claimed));
    placed.merge(growth.members);
  };
  for (Growth &program : programs)
    complete(std::move(program));
  for (const auto &[seed, group] : llvm::enumerate(groups.all))
    if (!placed.contains(seed) && llvm::any_of(group.units, [&](size_t unit) {
          return inputs[unit].interface && isLeft(unit);
        }))
      complete(Growth(groups, seed, targetsOf(seed).front()));
  return plans;
}

} // namespace cuconst
