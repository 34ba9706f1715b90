// What the lexical indexes and interfaces of all units say of a name, before any program is linked.
#pragma once

#include "analysis/link/Linking.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace cuconst {

class SourceNames {
public:
  /// It sees later changes to the inputs.
  explicit SourceNames(llvm::ArrayRef<LinkInput> inputs) : inputs(inputs) {}

  struct Definer {
    size_t unit = 0;
    const FileNames::Definition *definition = nullptr;
  };
  /// The units whose own source defines a function of that name.
  llvm::ArrayRef<Definer> definersOf(NameHash name) const;
  /// The unparsed ones that lie nearest to the caller.
  std::vector<size_t> nearestDefiners(size_t caller, const Interface::Entry &entry) const;
  /// What the source with a `main` defines is that program's own. A file that it includes may be
  /// another program's unit.
  bool isOfMain(size_t unit, NameHash function) const;
  /// A function of that name may lead to a call that changes the device or the stream.
  bool changesDevice(NameHash name) const;

  const llvm::ArrayRef<LinkInput> inputs;

private:
  void indexDefinitions() const;
  bool changesDevice(NameHash name, llvm::DenseSet<NameHash> &seen) const;

  mutable llvm::DenseMap<NameHash, llvm::SmallVector<Definer, 1>> definers;
};

/// In its source or its own headers; in its source alone.
bool spells(const LinkInput &input, NameHash word);
bool spellsInSource(const LinkInput &input, NameHash word);

/// Finds which of some names each unit uses, and looks at each header once.
class UseFinder {
public:
  explicit UseFinder(std::vector<NameHash> given);
  std::vector<NameHash> usedBy(const LinkInput &input);

private:
  void intersect(llvm::ArrayRef<NameHash> words, std::vector<NameHash> &found) const;

  std::vector<NameHash> names;
  llvm::DenseMap<const FileNames *, std::vector<NameHash>> byFile;
};

/// An entry, and the unit that has it.
using PlacedEntry = std::pair<size_t, const Interface::Entry *>;

/// The entries that lead to a chosen one, over all parsed units. Which definition a call reaches
/// is not known yet, so it reaches every one with its key.
std::vector<PlacedEntry>
entriesLeadingTo(llvm::ArrayRef<LinkInput> inputs,
                 llvm::function_ref<bool(const Interface::Entry &)> isChosen);

using UnitKeys = llvm::DenseSet<std::pair<size_t, uint64_t>>;
/// The keys and aliases by which a call into each unit leads to a symbol.
UnitKeys keysLeadingToSymbols(llvm::ArrayRef<LinkInput> inputs);

} // namespace cuconst
