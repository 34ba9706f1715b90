// Which of the units that name no symbol a program needs all the same.
//
// Callers are found here, by names: whoever may call a function that is relevant is parsed. Callees
// are parsed only when a host run has missed one; see UnreadName.
#pragma once

#include "analysis/link/Relevance.h"
#include "analysis/link/SourceNames.h"

#include <set>

namespace cuconst {

class Demand {
public:
  explicit Demand(const SourceNames &sources) : sources(sources) {}

  /// The unparsed units that may call a function that is relevant, or that changes the device.
  std::set<size_t> callers() const;

  /// The unparsed units that may be linked to a program with a `main`, and change its device. A
  /// destructor, a callback or a virtual call can lead there by no name that a lexical index shows.
  std::set<size_t> unitsThatChangeDevice(const ProgramPlan &plan,
                                         llvm::ArrayRef<ProgramPlan> all) const;

  /// The unparsed units that call a function which, by the user's contract, changes the device.
  std::set<size_t> usersOf(llvm::ArrayRef<NamedContract> contracts) const;

  /// The unparsed units that may define what a program has so far taken from a unit that lies
  /// no nearer to its user. Programs in one tree often use the same names.
  std::set<size_t> nearerDefiners(llvm::ArrayRef<ProgramPlan> all) const;

  /// The unparsed units that may define a function which the program has taken, by its name alone,
  /// from a unit with symbols.
  std::set<size_t> otherDefiners(const ProgramPlan &plan) const;

  /// The unparsed units that may be linked to a large program, once it has few of them for its
  /// size. Parsing them all costs less than checking it again for each one that it wants.
  std::set<size_t> lastUnits(const ProgramPlan &plan, llvm::ArrayRef<ProgramPlan> all) const;

  /// The unparsed units that can explain a name which `unreadNames` gave for the program.
  std::set<size_t> unitsFor(NameHash name, const ProgramPlan &plan,
                            llvm::ArrayRef<ProgramPlan> all) const;

private:
  /// Calls `visit` with a unit, a name that it needs, and the unit that was chosen for that name.
  void forEachGuessedReference(
      const ProgramPlan &plan,
      llvm::function_ref<void(size_t, const Interface::Entry &, size_t)> visit) const;
  bool mayCall(size_t caller, size_t callee, const Interface::Entry &entry) const;
  std::vector<size_t> mayDefine(size_t user, const Interface::Entry &entry) const;

  const SourceNames &sources;
  llvm::ArrayRef<LinkInput> inputs = sources.inputs;
};

} // namespace cuconst
