// A project's units in the groups that are surely linked together, and what each group defines.
#pragma once

#include "analysis/link/SourceNames.h"

#include <map>

namespace cuconst {

/// A unit's keys, by what the linker does with them.
struct Linkage {
  std::vector<uint64_t> functions;
  std::vector<uint64_t> symbols;
  /// Plain variables, weak functions and explicit instantiations.
  std::vector<uint64_t> others;
  /// As Interface::Entry::aliases. An override has its base's key there, and does not define it.
  std::vector<uint64_t> aliases;
  std::vector<uint64_t> neededFunctions;
  std::vector<uint64_t> neededVariables;
  /// The instances of templates that it has no body for.
  std::vector<uint64_t> neededInstances;
  /// The pure virtual functions that it calls.
  std::vector<uint64_t> neededOverrides;
  bool hasStartUpCode = false;
};

/// A target, a configured program, or one unit alone.
struct Group {
  std::vector<size_t> units;
  bool hasMain = false;
  bool isLoose = false;
  bool isConfigured = false;
};

struct Groups {
  explicit Groups(llvm::ArrayRef<LinkInput> inputs);

  /// The group's first unit that defines the key, or has it as an alias.
  size_t unitWith(uint64_t key, size_t group) const;
  /// Whether that unit's function leads to a symbol.
  bool reachesSymbol(uint64_t key, size_t group) const;

  /// The groups that have a key, in their order.
  using Index = llvm::DenseMap<uint64_t, std::vector<size_t>>;

  llvm::ArrayRef<LinkInput> inputs;
  /// One for each input.
  std::vector<Linkage> linkages;
  std::vector<Group> all;
  /// Each unit's first group.
  std::vector<size_t> ofUnit;
  Index definers;
  /// By their aliases.
  Index standIns;
  /// By the variables that they need.
  Index users;
  /// The run-time units in the strings of each file.
  std::map<Path, std::vector<size_t>> embedded;
  /// These three are of the loose groups.
  std::map<llvm::StringRef, std::vector<size_t>> byFolder;
  std::map<llvm::StringRef, unsigned> mainsInFolder;
  unsigned looseMains = 0;

private:
  void index(size_t group, const LinkInput &input, const Linkage &linkage);

  /// Filled on first use.
  mutable std::optional<UnitKeys> leading;
};

llvm::StringRef folderOf(const LinkInput &input);

} // namespace cuconst
