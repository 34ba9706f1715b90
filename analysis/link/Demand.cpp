#include "analysis/link/Demand.h"

#include "analysis/ir/SortUnique.h"

#include "llvm/ADT/SetVector.h"

namespace cuconst {
namespace {

using Entry = Interface::Entry;
/// An entry, and the unit that has it.
using Placed = std::pair<size_t, const Entry *>;

/// The entries that lead to a chosen one, over all parsed units. Which definition a call reaches
/// is not known yet, so it reaches every one with its key.
std::vector<Placed> entriesLeadingTo(llvm::ArrayRef<LinkInput> inputs,
                                     llvm::function_ref<bool(const Entry &)> isChosen) {
  llvm::DenseMap<const Entry *, llvm::SmallVector<Placed, 2>> predecessors;
  llvm::DenseMap<uint64_t, llvm::SmallVector<Placed, 1>> importers;
  std::vector<Placed> indirectCallers;
  std::vector<Placed> pending;
  for (const auto &[unit, input] : llvm::enumerate(inputs))
    for (const Entry &entry : input.entries()) {
      const Placed placed{unit, &entry};
      for (const uint32_t successor : entry.successors)
        predecessors[&input.interface->entries[successor]].push_back(placed);
      // A virtual or weak function that is defined here may still be overridden elsewhere.
      if (entry.isImported() || entry.isVirtual() || entry.isWeak)
        importers[entry.key].push_back(placed);
      if (entry.callsIndirectly)
        indirectCallers.push_back(placed);
      if (isChosen(entry))
        pending.push_back(placed);
    }

  std::vector<Placed> found;
  llvm::DenseSet<const Entry *> seen;
  while (!pending.empty()) {
    const auto [unit, entry] = pending.back();
    pending.pop_back();
    if (!seen.insert(entry).second)
      continue;
    found.emplace_back(unit, entry);
    llvm::append_range(pending, predecessors.lookup(entry));
    for (const uint64_t key : entry->aliases)
      llvm::append_range(pending, std::exchange(importers[key], {}));
    if (entry->isCallableElsewhere())
      llvm::append_range(pending, std::exchange(importers[entry->key], {}));
    if (entry->isAddressed)
      llvm::append_range(pending, std::exchange(indirectCallers, {}));
  }
  return found;
}

bool spells(const LinkInput &input, Word word) {
  return llvm::any_of(
      input.names, [&](const FileNames *file) { return llvm::binary_search(file->words, word); });
}

bool spellsInSource(const LinkInput &input, Word word) {
  return !input.names.empty() && llvm::binary_search(input.names.front()->words, word);
}

/// Finds which of some names each unit uses, and looks at each header once.
class UseFinder {
public:
  explicit UseFinder(std::vector<Word> given) : names(std::move(given)) { sortUnique(names); }

  std::vector<Word> usedBy(const LinkInput &input) {
    std::vector<Word> found;
    if (input.names.empty())
      return found;
    intersect(input.names.front()->words, found);
    for (const FileNames *file : input.names) {
      const auto [known, isNew] = byFile.try_emplace(file);
      if (isNew)
        intersect(file->used, known->second);
      llvm::append_range(found, known->second);
    }
    sortUnique(found);
    return found;
  }

private:
  void intersect(llvm::ArrayRef<Word> words, std::vector<Word> &found) const {
    std::ranges::set_intersection(words, names, std::back_inserter(found));
  }

  std::vector<Word> names;
  llvm::DenseMap<const FileNames *, std::vector<Word>> byFile;
};

bool isStillToRead(const LinkInput &input) { return !input.interface && !input.isUnreadable; }

/// Its source defines a function that makes a call such as cudaSetDevice, or names one in a header.
bool maySteer(const LinkInput &input) {
  return llvm::any_of(input.names, [&](const FileNames *file) {
    return llvm::any_of(file->functions, [&](const FileNames::Definition &function) {
      return function.steers && spellsInSource(input, function.name);
    });
  });
}

} // namespace

void Demand::indexDefinitions() const {
  for (const auto &[unit, input] : llvm::enumerate(inputs))
    if (!input.names.empty())
      for (const FileNames::Definition &definition : input.names.front()->functions)
        definers[definition.name].push_back({unit, &definition});
}

llvm::ArrayRef<Demand::Definer> Demand::definersOf(Word name) const {
  if (definers.empty())
    indexDefinitions();
  const auto found = definers.find(name);
  return found == definers.end() ? llvm::ArrayRef<Definer>() : llvm::ArrayRef(found->second);
}

/// What the source with a `main` defines is that program's own. A file that it includes may be
/// another program's unit.
bool Demand::isOfMain(size_t unit, Word function) const {
  return inputs[unit].definesMain &&
         llvm::any_of(definersOf(function), [&](const Definer &each) { return each.unit == unit; });
}

/// `caller` uses the entry's name. Does it mean the one in `callee`?
bool Demand::mayCall(size_t caller, size_t callee, const Entry &entry) const {
  const LinkInput &from = inputs[caller];
  if (from.definesMain && isOfMain(callee, entry.name))
    return false;
  if (entry.owner)
    return spells(from, entry.owner);
  if (entry.isVirtual() || (!from.target.empty() && from.target == inputs[callee].target))
    return true;
  return llvm::none_of(definersOf(entry.name), [&](const Definer &other) {
    const bool isNearer = nearness(from, inputs[other.unit]) > nearness(from, inputs[callee]);
    const bool mayBeNamesake = !entry.space || spellsInSource(inputs[other.unit], entry.space);
    return isNearer && mayBeNamesake && !inputs[other.unit].definesMain;
  });
}

std::set<size_t> Demand::callers() const {
  if (llvm::none_of(inputs, isStillToRead))
    return {};
  llvm::DenseMap<Word, std::vector<Placed>> byName;
  const auto matters = [](const Entry &entry) {
    return entry.touchesSymbol || entry.changesDevice;
  };
  for (const auto &[unit, entry] : entriesLeadingTo(inputs, matters))
    if (entry->isCallableElsewhere())
      byName[entry->name].emplace_back(unit, entry);
  UseFinder finder({byName.keys().begin(), byName.keys().end()});
  std::set<size_t> needed;
  for (const auto &[unit, input] : llvm::enumerate(inputs))
    for (const Word name : isStillToRead(input) ? finder.usedBy(input) : std::vector<Word>())
      for (const auto &[callee, entry] : byName[name])
        if (mayCall(unit, callee, *entry))
          needed.insert(unit);
  return needed;
}

std::vector<size_t> Demand::nearestDefiners(size_t caller, const Entry &entry) const {
  std::vector<size_t> nearest;
  size_t best = 0;
  for (const Definer &definer : definersOf(entry.name)) {
    const LinkInput &other = inputs[definer.unit];
    const bool clashes = other.definesMain && inputs[caller].definesMain;
    if (other.interface || clashes || (entry.owner && !spells(other, entry.owner)))
      continue;
    if (const size_t near = nearness(inputs[caller], other); near >= best) {
      if (std::exchange(best, near) < near)
        nearest.clear();
      nearest.push_back(definer.unit);
    }
  }
  return nearest;
}

/// An outline lists the functions of a file, but does not tell a variable's definition from a use.
std::vector<size_t> Demand::mayDefine(size_t user, const Entry &entry) const {
  if (entry.isFunction)
    return nearestDefiners(user, entry);
  std::vector<size_t> found;
  for (const auto &[unit, input] : llvm::enumerate(inputs))
    if (!input.definesMain && spellsInSource(input, entry.name))
      found.push_back(unit);
  return found;
}

std::set<size_t> Demand::nearerDefiners(llvm::ArrayRef<ProgramPlan> all) const {
  if (llvm::count_if(all, std::mem_fn(&ProgramPlan::hasMain)) < 2)
    return {};
  std::set<size_t> found;
  llvm::DenseSet<std::pair<const Entry *, size_t>> seen;
  const auto challenge = [&](size_t user, const Entry &entry, size_t definer) {
    const LinkInput &from = inputs[user];
    const bool isOneTarget = !from.target.empty() && from.target == inputs[definer].target;
    if (isOneTarget || !seen.insert({&entry, definer}).second)
      return;
    const size_t toBeat = nearness(from, inputs[definer]);
    for (const size_t unit : mayDefine(user, entry))
      if (isStillToRead(inputs[unit]) && nearness(from, inputs[unit]) > toBeat)
        found.insert(unit);
  };
  for (const ProgramPlan &plan : all) {
    llvm::DenseMap<uint64_t, size_t> taken;
    for (const size_t unit : plan.units)
      for (const Entry &entry : inputs[unit].entries())
        if (entry.isExported())
          taken[entry.key] = unit;
    for (const size_t user : plan.units)
      for (const Entry &entry : inputs[user].entries())
        if (entry.isImported() && taken.contains(entry.key))
          challenge(user, entry, taken.at(entry.key));
  }
  return found;
}

std::set<size_t> Demand::lastUnits(const ProgramPlan &plan, llvm::ArrayRef<ProgramPlan> all) const {
  constexpr size_t UnitsOfLargeProgram = 8;
  const size_t parsed =
      llvm::count_if(plan.units, [&](size_t unit) { return inputs[unit].interface != nullptr; });
  if (parsed < UnitsOfLargeProgram)
    return {};
  std::set<size_t> left;
  llvm::copy_if(outsiders(plan, all), std::inserter(left, left.end()),
                [&](size_t unit) { return isStillToRead(inputs[unit]); });
  return left.size() <= parsed ? left : std::set<size_t>();
}

std::set<size_t> Demand::steerers(const ProgramPlan &plan, llvm::ArrayRef<ProgramPlan> all) const {
  std::set<size_t> found;
  for (const size_t unit : plan.hasMain ? outsiders(plan, all) : std::vector<size_t>())
    if (isStillToRead(inputs[unit]) && maySteer(inputs[unit]))
      found.insert(unit);
  return found;
}

bool Demand::steers(Word name, llvm::DenseSet<Word> &seen) const {
  return seen.insert(name).second && llvm::any_of(definersOf(name), [&](const Definer &definer) {
           return definer.definition->steers ||
                  llvm::any_of(definer.definition->calls,
                               [&](Word callee) { return steers(callee, seen); });
         });
}

static const Entry &entryWith(const LinkInput &input, uint64_t key) {
  return *llvm::find_if(input.entries(), [&](const Entry &entry) { return entry.key == key; });
}

/// An unparsed unit that lies nearer is the better guess.
bool Demand::isLikely(const ProgramPlan::Offer &offer) const {
  const LinkInput &user = inputs[offer.user];
  const Entry &called = entryWith(user, offer.key);
  return !isOfMain(offer.definer, called.name) &&
         llvm::none_of(nearestDefiners(offer.user, called), [&](size_t unit) {
           return nearness(user, inputs[unit]) > nearness(user, inputs[offer.definer]);
         });
}

std::vector<ProgramPlan::Offer> Demand::offersThatMatter(const ProgramPlan &plan) const {
  std::vector<ProgramPlan::Offer> found;
  llvm::copy_if(plan.offers, std::back_inserter(found), std::bind_front(&Demand::isLikely, this));
  if (found.empty())
    return found;
  llvm::DenseSet<std::pair<size_t, uint64_t>> leading;
  for (const auto &[unit, entry] : entriesLeadingTo(inputs, std::mem_fn(&Entry::touchesSymbol))) {
    leading.insert({unit, entry->key});
    for (const uint64_t alias : entry->aliases)
      leading.insert({unit, alias});
  }
  llvm::erase_if(found,
                 [&](const auto &offer) { return !leading.contains({offer.definer, offer.key}); });
  return found;
}

/// The units that may be linked to the program although we do not have their code in it: its own
/// unparsed ones, those that no `main` has claimed, and those of a program that offers it a
/// function.
std::vector<size_t> Demand::outsiders(const ProgramPlan &plan,
                                      llvm::ArrayRef<ProgramPlan> all) const {
  std::vector<bool> isOutside(inputs.size(), true);
  for (const ProgramPlan &other : all)
    for (const size_t unit : other.hasMain ? llvm::ArrayRef(other.units) : llvm::ArrayRef<size_t>())
      isOutside[unit] = false;
  std::set<size_t> offering;
  for (const ProgramPlan::Offer &offer : plan.offers)
    if (isLikely(offer))
      offering.insert(offer.definer);
  for (const ProgramPlan &other : offering.empty() ? llvm::ArrayRef<ProgramPlan>() : all)
    if (llvm::any_of(other.units, [&](size_t unit) { return offering.contains(unit); }))
      for (const size_t unit : other.units)
        isOutside[unit] = !inputs[unit].definesMain || offering.contains(unit);
  for (const size_t unit : plan.units)
    isOutside[unit] = !inputs[unit].interface;
  std::vector<size_t> units;
  llvm::copy_if(llvm::seq(inputs.size()), std::back_inserter(units),
                [&](size_t unit) { return isOutside[unit]; });
  return units;
}

/// A unit that nothing names may register itself with the program, from a global's initialiser.
void Demand::noteStartUpCalls(const ProgramPlan &plan, llvm::ArrayRef<size_t> outside,
                              std::map<Word, UnreadName> &names) const {
  llvm::DenseSet<uint64_t> called;
  std::set<uint64_t> overridden;
  for (const size_t unit : outside) {
    const llvm::ArrayRef<Entry> entries = inputs[unit].entries();
    llvm::SetVector<const Entry *> reached;
    for (const Entry &entry : entries)
      if (entry.runsAtStart)
        reached.insert(&entry);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows on the way
    for (size_t next = 0; next < reached.size(); ++next) {
      if (reached[next]->isExternal)
        called.insert(reached[next]->key);
      for (const uint32_t successor : reached[next]->successors)
        if (!entries[successor].isAddressed)
          reached.insert(&entries[successor]);
    }
    for (const Entry &entry : reached.empty() ? llvm::ArrayRef<Entry>() : entries)
      if (entry.isDefined)
        llvm::copy_if(entry.aliases, std::inserter(overridden, overridden.end()),
                      [&](uint64_t key) { return key != entry.key; });
  }
  for (const size_t unit : called.empty() ? llvm::ArrayRef<size_t>() : llvm::ArrayRef(plan.units))
    for (const Entry &entry : inputs[unit].entries()) {
      if (entry.isDefined && called.contains(entry.key))
        names[entry.name].isCalledAtStart = true;
      if (entry.isVirtual() && overridden.contains(entry.key))
        names[entry.name].isOverriddenOutside = true;
    }
}

std::vector<UnreadName> Demand::unreadNames(const ProgramPlan &plan,
                                            llvm::ArrayRef<ProgramPlan> all) {
  std::map<Word, UnreadName> names;
  llvm::DenseSet<uint64_t> defined;
  std::vector<Word> shared;
  std::vector<Placed> imports;
  for (const size_t unit : plan.units)
    for (const Entry &entry : inputs[unit].entries()) {
      if (entry.isDefined)
        defined.insert(entry.key);
      if (entry.isExported() || !entry.isFunction)
        shared.push_back(entry.name);
      else if (entry.isImported())
        imports.emplace_back(unit, &entry);
    }

  for (const auto &[unit, entry] : imports)
    for (const size_t definer :
         defined.contains(entry->key) ? std::vector<size_t>() : nearestDefiners(unit, *entry)) {
      llvm::DenseSet<Word> seen;
      names[entry->name].isDefined |= isStillToRead(inputs[definer]);
      names[entry->name].steers = steers(entry->name, seen);
    }

  UseFinder finder(std::move(shared));
  const std::vector<size_t> outside = outsiders(plan, all);
  noteStartUpCalls(plan, outside, names);
  for (const size_t unit : outside) {
    const LinkInput &input = inputs[unit];
    for (const Word name : finder.usedBy(input)) {
      UnreadName &described = names[name];
      described.isUsed |= isStillToRead(input);
      if (!input.interface && input.isUnreadable)
        described.isUsedOutside = described.isUsedOnHostOutside = true;
      for (const Entry &entry : input.entries())
        if (entry.name == name) {
          described.isUsedOutside |= entry.isImported();
          described.isUsedOnHostOutside |= entry.isImported() && entry.isNamedOnHost;
          described.isSymbolOutside |= entry.isSymbol && entry.isDefined;
        }
    }
  }

  std::vector<UnreadName> list;
  for (auto &[name, entry] : names)
    list.emplace_back(entry).name = name;
  return list;
}

std::set<size_t> Demand::unitsFor(Word name, const ProgramPlan &plan,
                                  llvm::ArrayRef<ProgramPlan> all) {
  std::set<size_t> needed;
  for (const size_t unit : plan.units)
    for (const Entry &entry : inputs[unit].entries())
      if (entry.name == name && entry.isImported() && entry.isFunction)
        for (const size_t definer : nearestDefiners(unit, entry))
          needed.insert(definer);
  UseFinder finder({name});
  for (const size_t unit : needed.empty() ? outsiders(plan, all) : std::vector<size_t>())
    if (!finder.usedBy(inputs[unit]).empty())
      needed.insert(unit);
  std::erase_if(needed, [&](size_t unit) { return !isStillToRead(inputs[unit]); });
  return needed;
}

} // namespace cuconst
