#include "analysis/link/SourceNames.h"

#include "analysis/ir/ListAt.h"
#include "analysis/ir/SortUnique.h"

namespace cuconst {

using Entry = Interface::Entry;

void SourceNames::indexDefinitions() const {
  for (const auto &[unit, input] : llvm::enumerate(inputs))
    if (!input.names.empty())
      for (const FileNames::Definition &definition : input.names.front()->functions)
        definers[definition.name].push_back({unit, &definition});
}

llvm::ArrayRef<SourceNames::Definer> SourceNames::definersOf(NameHash name) const {
  if (definers.empty())
    indexDefinitions();
  return listAt(definers, name);
}

std::vector<size_t> SourceNames::nearestDefiners(size_t caller, const Entry &entry) const {
  std::vector<size_t> nearest;
  size_t best = 0;
  for (const Definer &definer : definersOf(entry.name)) {
    const LinkInput &other = inputs[definer.unit];
    const bool clashes = other.definesMain && inputs[caller].definesMain;
    if (other.interface || clashes || !mayBeLinked(inputs[caller], other) ||
        (entry.owner && !spells(other, entry.owner)))
      continue;
    if (const size_t near = nearness(inputs[caller], other); near >= best) {
      if (std::exchange(best, near) < near)
        nearest.clear();
      nearest.push_back(definer.unit);
    }
  }
  return nearest;
}

bool SourceNames::isOfMain(size_t unit, NameHash function) const {
  return inputs[unit].definesMain &&
         llvm::any_of(definersOf(function), [&](const Definer &each) { return each.unit == unit; });
}

bool SourceNames::changesDevice(NameHash name) const {
  llvm::DenseSet<NameHash> seen;
  return changesDevice(name, seen);
}

bool SourceNames::changesDevice(NameHash name, llvm::DenseSet<NameHash> &seen) const {
  return seen.insert(name).second && llvm::any_of(definersOf(name), [&](const Definer &definer) {
           return definer.definition->changesDevice ||
                  llvm::any_of(definer.definition->calls,
                               [&](NameHash callee) { return changesDevice(callee, seen); });
         });
}

bool spells(const LinkInput &input, NameHash word) {
  return llvm::any_of(
      input.names, [&](const FileNames *file) { return llvm::binary_search(file->words, word); });
}

bool spellsInSource(const LinkInput &input, NameHash word) {
  return !input.names.empty() && llvm::binary_search(input.names.front()->words, word);
}

UseFinder::UseFinder(std::vector<NameHash> given) : names(std::move(given)) { sortUnique(names); }

std::vector<NameHash> UseFinder::usedBy(const LinkInput &input) {
  std::vector<NameHash> found;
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

void UseFinder::intersect(llvm::ArrayRef<NameHash> words, std::vector<NameHash> &found) const {
  std::ranges::set_intersection(words, names, std::back_inserter(found));
}

std::vector<PlacedEntry> entriesLeadingTo(llvm::ArrayRef<LinkInput> inputs,
                                          llvm::function_ref<bool(const Entry &)> isChosen) {
  llvm::DenseMap<const Entry *, llvm::SmallVector<PlacedEntry, 2>> predecessors;
  llvm::DenseMap<uint64_t, llvm::SmallVector<PlacedEntry, 1>> importers;
  std::vector<PlacedEntry> indirectCallers;
  std::vector<PlacedEntry> pending;
  for (const auto &[unit, input] : llvm::enumerate(inputs))
    for (const Entry &entry : input.entries()) {
      const PlacedEntry placed{unit, &entry};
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

  std::vector<PlacedEntry> found;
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

UnitKeys keysLeadingToSymbols(llvm::ArrayRef<LinkInput> inputs) {
  UnitKeys leading;
  for (const auto &[unit, entry] : entriesLeadingTo(inputs, std::mem_fn(&Entry::touchesSymbol))) {
    leading.insert({unit, entry->key});
    for (const uint64_t alias : entry->aliases)
      leading.insert({unit, alias});
  }
  return leading;
}

} // namespace cuconst
