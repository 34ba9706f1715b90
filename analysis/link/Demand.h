// Which of the units that name no symbol a program needs all the same.
//
// Callers are found here, by names: whoever may call a function that matters is parsed. Callees
// are parsed only when a host run has missed one; see UnreadName.
#pragma once

#include "analysis/link/Linking.h"
#include "analysis/link/Program.h"

#include <map>
#include <set>

namespace cuconst {

class Demand {
public:
  /// It sees later changes to the inputs.
  explicit Demand(llvm::ArrayRef<LinkInput> inputs) : inputs(inputs) {}

  /// The unparsed units that may call a function that matters, or that changes the device.
  std::set<size_t> callers() const;

  /// The unparsed units that may be linked to a program with a `main`, and change its device. A
  /// destructor, a callback or a virtual call can lead there by no name that an outline shows.
  std::set<size_t> steerers(const ProgramPlan &plan, llvm::ArrayRef<ProgramPlan> all) const;

  /// The unparsed units that may define what a program has so far taken from a unit that lies
  /// further from its user. Programs in one tree often use the same names.
  std::set<size_t> nearerDefiners(llvm::ArrayRef<ProgramPlan> all) const;

  /// The unparsed units that may be linked to a large program, once it has few of them for its
  /// size. Parsing them all costs less than checking it again for each one that it wants.
  std::set<size_t> lastUnits(const ProgramPlan &plan, llvm::ArrayRef<ProgramPlan> all) const;

  /// The offers that the program may well take in its real build, and whose function leads to a
  /// symbol.
  std::vector<ProgramPlan::Offer> offersThatMatter(const ProgramPlan &plan) const;

  /// What the rest of the project does with the names that a program's units import and export.
  std::vector<UnreadName> unreadNames(const ProgramPlan &plan, llvm::ArrayRef<ProgramPlan> all);

  /// The unparsed units that can explain a name which `unreadNames` gave for the program.
  std::set<size_t> unitsFor(Word name, const ProgramPlan &plan, llvm::ArrayRef<ProgramPlan> all);

private:
  struct Definer {
    size_t unit = 0;
    const FileNames::Definition *definition = nullptr;
  };

  void indexDefinitions() const;
  llvm::ArrayRef<Definer> definersOf(Word name) const;
  bool isOfMain(size_t unit, Word function) const;
  bool mayCall(size_t caller, size_t callee, const Interface::Entry &entry) const;
  std::vector<size_t> nearestDefiners(size_t caller, const Interface::Entry &entry) const;
  std::vector<size_t> mayDefine(size_t user, const Interface::Entry &entry) const;
  bool isLikely(const ProgramPlan::Offer &offer) const;
  void noteStartUpCalls(const ProgramPlan &plan, llvm::ArrayRef<size_t> outside,
                        std::map<Word, UnreadName> &names) const;
  bool steers(Word name, llvm::DenseSet<Word> &seen) const;
  std::vector<size_t> outsiders(const ProgramPlan &plan, llvm::ArrayRef<ProgramPlan> all) const;

  llvm::ArrayRef<LinkInput> inputs;
  /// The functions of every unit's source, by name.
  mutable llvm::DenseMap<Word, llvm::SmallVector<Definer, 1>> definers;
};

} // namespace cuconst
