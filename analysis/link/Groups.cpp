#include "analysis/link/Groups.h"

#include "analysis/ir/SortUnique.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace cuconst {

llvm::StringRef folderOf(const LinkInput &input) {
  return llvm::sys::path::parent_path(input.file.name);
}

static std::vector<uint64_t> &listForImport(const Interface::Entry &entry, Linkage &linkage) {
  if (entry.isPure)
    return linkage.neededOverrides;
  if (entry.isInline)
    return linkage.neededInstances;
  return entry.isFunction ? linkage.neededFunctions : linkage.neededVariables;
}

static std::vector<uint64_t> &listForExport(const Interface::Entry &entry, Linkage &linkage) {
  if (entry.isFunction && !entry.isWeak)
    return linkage.functions;
  return entry.isSymbol ? linkage.symbols : linkage.others;
}

static Linkage linkageOf(const LinkInput &input) {
  Linkage linkage;
  for (const Interface::Entry &entry : input.entries()) {
    linkage.hasStartUpCode |= entry.runsAtStart;
    if (entry.isImported())
      listForImport(entry, linkage).push_back(entry.key);
    if (entry.isDefined && entry.isInstantiatedForOthers)
      linkage.others.push_back(entry.key);
    if (entry.isExported()) {
      listForExport(entry, linkage).push_back(entry.key);
      llvm::append_range(linkage.aliases, entry.aliases);
    }
  }
  sortUnique(linkage.others);
  sortUnique(linkage.aliases);
  return linkage;
}

Groups::Groups(llvm::ArrayRef<LinkInput> inputs) : inputs(inputs) {
  std::map<std::string, size_t> named;
  for (const auto &[unit, input] : llvm::enumerate(inputs)) {
    linkages.push_back(linkageOf(input));
    std::vector<std::string> names = input.programs;
    if (names.empty())
      names.push_back(input.target.empty() ? "\n" + std::to_string(unit) : "\t" + input.target);
    for (const std::string &name : names) {
      const auto [entry, isNew] = named.try_emplace(name, all.size());
      if (isNew)
        all.push_back({.isLoose = name.starts_with('\n'), .isConfigured = !input.programs.empty()});
      all[entry->second].units.push_back(unit);
      ofUnit.resize(unit + 1, entry->second);
      all[entry->second].hasMain |= input.definesMain;
      index(entry->second, input, linkages.back());
    }
  }
}

size_t Groups::unitWith(uint64_t key, size_t group) const {
  return *llvm::find_if(all[group].units, [&](size_t unit) {
    const Linkage &linkage = linkages[unit];
    return llvm::is_contained(llvm::concat<const uint64_t>(linkage.functions, linkage.symbols,
                                                           linkage.others, linkage.aliases),
                              key);
  });
}

bool Groups::reachesSymbol(uint64_t key, size_t group) const {
  if (!leading)
    leading = keysLeadingToSymbols(inputs);
  return leading->contains({unitWith(key, group), key});
}

void Groups::index(size_t group, const LinkInput &input, const Linkage &linkage) {
  const auto enter = [&](std::vector<size_t> &groups) {
    if (!llvm::is_contained(groups, group))
      groups.push_back(group);
  };
  for (const uint64_t key :
       llvm::concat<const uint64_t>(linkage.functions, linkage.symbols, linkage.others))
    enter(definers[key]);
  for (const uint64_t key : linkage.aliases)
    enter(standIns[key]);
  for (const uint64_t key : linkage.neededVariables)
    users[key].push_back(group);
  if (input.isRunTime)
    embedded[input.file].push_back(group);
  if (all[group].isLoose) {
    byFolder[folderOf(input)].push_back(group);
    mainsInFolder[folderOf(input)] += input.definesMain;
    looseMains += input.definesMain;
  }
}

} // namespace cuconst
