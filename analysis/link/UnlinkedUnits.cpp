#include "analysis/link/UnlinkedUnits.h"

#include "llvm/ADT/SetVector.h"

#include <map>
#include <set>

namespace cuconst {

using Entry = Interface::Entry;
using LinkCandidate = ProgramPlan::LinkCandidate;

/// An unparsed unit that lies nearer is the better guess.
static bool isLikely(const SourceNames &sources, const LinkCandidate &candidate) {
  const LinkInput &user = sources.inputs[candidate.user];
  const Entry &called = *llvm::find_if(
      user.entries(), [&](const Entry &entry) { return entry.key == candidate.key; });
  const auto isNearer = [&](size_t unit) {
    return nearness(user, sources.inputs[unit]) > nearness(user, sources.inputs[candidate.definer]);
  };
  return !sources.isOfMain(candidate.definer, called.name) &&
         llvm::none_of(sources.nearestDefiners(candidate.user, called), isNearer);
}

std::vector<LinkCandidate> relevantCandidates(const SourceNames &sources,
                                              llvm::ArrayRef<ProgramPlan> all) {
  std::vector<LinkCandidate> found;
  for (const ProgramPlan &plan : all)
    llvm::copy_if(plan.candidates, std::back_inserter(found), [&](const LinkCandidate &candidate) {
      return plan.hasMain && isLikely(sources, candidate);
    });
  if (found.empty())
    return found;
  const UnitKeys leading = keysLeadingToSymbols(sources.inputs);
  llvm::erase_if(found, [&](const LinkCandidate &candidate) {
    return !leading.contains({candidate.definer, candidate.key});
  });
  return found;
}

std::vector<size_t> unlinkedUnitsOf(const SourceNames &sources, const ProgramPlan &plan,
                                    llvm::ArrayRef<ProgramPlan> all) {
  const llvm::ArrayRef<LinkInput> inputs = sources.inputs;
  std::vector<bool> isOutside(inputs.size(), true);
  for (const ProgramPlan &other : all)
    for (const size_t unit : other.hasMain ? llvm::ArrayRef(other.units) : llvm::ArrayRef<size_t>())
      isOutside[unit] = false;
  std::set<size_t> candidateUnits;
  for (const LinkCandidate &candidate : plan.candidates)
    if (isLikely(sources, candidate))
      candidateUnits.insert(candidate.definer);
  for (const ProgramPlan &other : candidateUnits.empty() ? llvm::ArrayRef<ProgramPlan>() : all)
    if (llvm::any_of(other.units, [&](size_t unit) { return candidateUnits.contains(unit); }))
      for (const size_t unit : other.units)
        isOutside[unit] = !inputs[unit].definesMain || candidateUnits.contains(unit);
  const auto has = [&](bool LinkInput::*property) {
    return llvm::any_of(plan.units, [&](size_t unit) { return inputs[unit].*property; });
  };
  const bool loadsModules = has(&LinkInput::isOpenToModules);
  const bool isModule = plan.binaries.front().kind == Binary::Module;
  const bool hasUnlisted = has(&LinkInput::isUnlisted);
  for (const auto &[unit, input] : llvm::enumerate(inputs))
    if (!plan.isGuessed())
      isOutside[unit] =
          isModule ? input.isOpenToModules && !input.interface : input.isInModule && loadsModules;
    else if (input.isUnlisted && !hasUnlisted)
      isOutside[unit] = false;
  for (const size_t unit : plan.units)
    isOutside[unit] = !inputs[unit].interface;
  std::vector<size_t> units;
  llvm::copy_if(llvm::seq(inputs.size()), std::back_inserter(units),
                [&](size_t unit) { return isOutside[unit]; });
  return units;
}

/// A unit that nothing names may register itself with the program, from a global's initialiser.
static void noteStartUpCalls(llvm::ArrayRef<LinkInput> inputs, const ProgramPlan &plan,
                             llvm::ArrayRef<size_t> outside,
                             std::map<NameHash, UnreadName> &names) {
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

std::vector<UnreadName> unreadNames(const SourceNames &sources, const ProgramPlan &plan,
                                    llvm::ArrayRef<ProgramPlan> all) {
  const llvm::ArrayRef<LinkInput> inputs = sources.inputs;
  std::map<NameHash, UnreadName> names;
  llvm::DenseSet<uint64_t> defined;
  std::vector<NameHash> shared;
  std::vector<PlacedEntry> imports;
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
    for (const size_t definer : defined.contains(entry->key)
                                    ? std::vector<size_t>()
                                    : sources.nearestDefiners(unit, *entry)) {
      names[entry->name].isDefined |= inputs[definer].isStillToRead();
      names[entry->name].changesDevice = sources.changesDevice(entry->name);
    }

  UseFinder finder(std::move(shared));
  const std::vector<size_t> outside = unlinkedUnitsOf(sources, plan, all);
  noteStartUpCalls(inputs, plan, outside, names);
  for (const size_t unit : outside) {
    const LinkInput &input = inputs[unit];
    for (const NameHash name : finder.usedBy(input)) {
      UnreadName &described = names[name];
      described.isUsed |= input.isStillToRead();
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

  for (const size_t unit : plan.hasMain ? llvm::ArrayRef<size_t>() : llvm::ArrayRef(plan.units))
    if (inputs[unit].hasErrors)
      for (const NameHash name : finder.usedBy(inputs[unit]))
        names[name].isUsedAmidErrors = true;

  std::vector<UnreadName> list;
  for (auto &[name, entry] : names)
    list.emplace_back(entry).name = name;
  return list;
}

} // namespace cuconst
