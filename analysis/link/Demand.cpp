#include "analysis/link/Demand.h"

#include "analysis/link/UnlinkedUnits.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace cuconst {
namespace {

using Entry = Interface::Entry;

/// Its source defines a function that makes a call such as cudaSetDevice, or names one in a header.
bool mayChangeDevice(const LinkInput &input) {
  return llvm::any_of(input.names, [&](const FileNames *file) {
    return llvm::any_of(file->functions, [&](const FileNames::Definition &function) {
      return function.changesDevice && spellsInSource(input, function.name);
    });
  });
}

bool areInOneTarget(const LinkInput &a, const LinkInput &b) {
  return !a.target.empty() && a.target == b.target;
}

} // namespace

/// `caller` uses the entry's name. Does it mean the one in `callee`?
bool Demand::mayCall(size_t caller, size_t callee, const Entry &entry) const {
  const LinkInput &from = inputs[caller];
  if (!mayBeLinked(from, inputs[callee]) ||
      (from.definesMain && sources.isOfMain(callee, entry.name)))
    return false;
  if (entry.owner)
    return spells(from, entry.owner);
  if (entry.isVirtual() || areInOneTarget(from, inputs[callee]))
    return true;
  return llvm::none_of(sources.definersOf(entry.name), [&](const SourceNames::Definer &other) {
    const bool isNearer = nearness(from, inputs[other.unit]) > nearness(from, inputs[callee]);
    const bool mayBeNamesake = !entry.space || spellsInSource(inputs[other.unit], entry.space);
    return isNearer && mayBeNamesake && !inputs[other.unit].definesMain;
  });
}

std::set<size_t> Demand::callers() const {
  if (llvm::none_of(inputs, std::mem_fn(&LinkInput::isStillToRead)))
    return {};
  llvm::DenseMap<NameHash, std::vector<PlacedEntry>> byName;
  const auto isRelevant = [](const Entry &entry) {
    return entry.touchesSymbol || entry.changesDevice;
  };
  for (const auto &[unit, entry] : entriesLeadingTo(inputs, isRelevant))
    if (entry->isCallableElsewhere())
      byName[entry->name].emplace_back(unit, entry);
  UseFinder finder({byName.keys().begin(), byName.keys().end()});
  std::set<size_t> needed;
  for (const auto &[unit, input] : llvm::enumerate(inputs))
    for (const NameHash name :
         input.isStillToRead() ? finder.usedBy(input) : std::vector<NameHash>())
      for (const auto &[callee, entry] : byName[name])
        if (mayCall(unit, callee, *entry))
          needed.insert(unit);
  return needed;
}

std::set<size_t> Demand::usersOf(llvm::ArrayRef<NamedContract> contracts) const {
  std::vector<NameHash> names;
  for (const auto &[name, contract] : contracts)
    if (contract.changesDevice != model::Does::No)
      names.push_back(nameHash(llvm::StringRef(name).substr(name.rfind(':') + 1)));
  UseFinder finder(names);
  std::set<size_t> found;
  for (const auto &[unit, input] : llvm::enumerate(inputs))
    if (!names.empty() && input.isStillToRead() && !finder.usedBy(input).empty())
      found.insert(unit);
  return found;
}

/// A lexical index lists the functions of a file, but does not tell a variable's definition from a
/// use.
std::vector<size_t> Demand::mayDefine(size_t user, const Entry &entry) const {
  if (entry.isFunction)
    return sources.nearestDefiners(user, entry);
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
    if (areInOneTarget(from, inputs[definer]) || !seen.insert({&entry, definer}).second)
      return;
    // A function of a unit with symbols may have a twin for the CPU that is just as near.
    const bool mayHaveTwin = entry.isFunction && inputs[definer].isAnalysed;
    const size_t needed = nearness(from, inputs[definer]) + !mayHaveTwin;
    for (const size_t unit : mayDefine(user, entry))
      if (inputs[unit].isStillToRead() && nearness(from, inputs[unit]) >= needed)
        found.insert(unit);
  };
  for (const ProgramPlan &plan : all)
    forEachGuessedReference(plan, challenge);
  return found;
}

std::set<size_t> Demand::otherDefiners(const ProgramPlan &plan) const {
  std::set<size_t> found;
  forEachGuessedReference(plan, [&](size_t, const Entry &entry, size_t definer) {
    if (!entry.isFunction || !inputs[definer].isAnalysed)
      return;
    for (const SourceNames::Definer &other : sources.definersOf(entry.name))
      if (const LinkInput &input = inputs[other.unit]; input.isStillToRead() &&
                                                       !input.definesMain &&
                                                       (!entry.owner || spells(input, entry.owner)))
        found.insert(other.unit);
  });
  return found;
}

void Demand::forEachGuessedReference(
    const ProgramPlan &plan, llvm::function_ref<void(size_t, const Entry &, size_t)> visit) const {
  if (!plan.isGuessed())
    return;
  llvm::DenseMap<uint64_t, size_t> taken;
  for (const size_t unit : plan.units)
    for (const Entry &entry : inputs[unit].entries())
      if (entry.isExported())
        taken[entry.key] = unit;
  for (const size_t user : plan.units)
    for (const Entry &entry : inputs[user].entries())
      if (entry.isImported() && taken.contains(entry.key))
        visit(user, entry, taken.at(entry.key));
}

std::set<size_t> Demand::lastUnits(const ProgramPlan &plan, llvm::ArrayRef<ProgramPlan> all) const {
  constexpr size_t UnitsOfLargeProgram = 8;
  const size_t parsed =
      llvm::count_if(plan.units, [&](size_t unit) { return inputs[unit].interface != nullptr; });
  if (parsed < UnitsOfLargeProgram)
    return {};
  std::set<size_t> left;
  llvm::copy_if(unlinkedUnitsOf(sources, plan, all), std::inserter(left, left.end()),
                [&](size_t unit) { return inputs[unit].isStillToRead(); });
  return left.size() <= parsed ? left : std::set<size_t>();
}

std::set<size_t> Demand::unitsThatChangeDevice(const ProgramPlan &plan,
                                               llvm::ArrayRef<ProgramPlan> all) const {
  std::set<size_t> found;
  for (const size_t unit :
       plan.hasMain ? unlinkedUnitsOf(sources, plan, all) : std::vector<size_t>())
    if (inputs[unit].isStillToRead() && mayChangeDevice(inputs[unit]))
      found.insert(unit);
  return found;
}

std::set<size_t> Demand::unitsFor(NameHash name, const ProgramPlan &plan,
                                  llvm::ArrayRef<ProgramPlan> all) const {
  std::set<size_t> needed;
  for (const size_t unit : plan.units)
    for (const Entry &entry : inputs[unit].entries())
      if (entry.name == name && entry.isImported() && entry.isFunction)
        for (const size_t definer : sources.nearestDefiners(unit, entry))
          needed.insert(definer);
  UseFinder finder({name});
  for (const size_t unit :
       needed.empty() ? unlinkedUnitsOf(sources, plan, all) : std::vector<size_t>())
    if (!finder.usedBy(inputs[unit]).empty())
      needed.insert(unit);
  std::erase_if(needed, [&](size_t unit) { return !inputs[unit].isStillToRead(); });
  return needed;
}

} // namespace cuconst
