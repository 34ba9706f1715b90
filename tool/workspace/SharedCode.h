// What follows when several programs hold one unit.
#pragma once

#include "analysis/driver/SymbolMap.h"
#include "analysis/link/Linking.h"

namespace cuconst {

/// Gives each unit to the first program that has it, and marks it as borrowed in the others.
/// Returns the plans that have work of their own: a unit with symbols, or code that leads to a
/// symbol.
std::vector<const ProgramPlan *> shareOut(llvm::MutableArrayRef<ProgramPlan> plans,
                                          llvm::ArrayRef<LinkInput> inputs);

/// The programs that hold each source with symbols or with a `main`.
class Holders {
public:
  Holders(llvm::ArrayRef<ProgramPlan> plans, llvm::ArrayRef<LinkInput> inputs);

  /// Whether another program has one of those sources too.
  bool sharesCode(const ProgramPlan &plan) const { return sharing.contains(&plan); }
  std::vector<MappedProgram> programsWith(const MappedSymbol &symbol) const;

private:
  /// For each source: its programs, with the binaries of each that have it.
  std::map<Path, std::map<const ProgramPlan *, std::vector<std::string>>> byFile;
  llvm::DenseSet<const ProgramPlan *> sharing;
};

} // namespace cuconst
