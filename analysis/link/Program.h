// Units that are linked together, and the variables that result.
#pragma once

#include "analysis/link/CallGraph.h"
#include "analysis/device/Summary.h"

#include "llvm/ADT/StringSet.h"

#include <deque>
#include <map>

namespace cuconst {

inline constexpr int64_t ConstantBankSize = 65536;

enum class Rdc : uint8_t { Unknown, Off, On };

/// What the checks know of how a unit is built.
struct Build {
  Path file;
  Rdc rdc = Rdc::Unknown;
  bool isCuda = true;
  bool isByClang = false;
  bool hasPerThreadStream = false;
  auto fields() { return std::tie(file, rdc, isCuda, isByClang, hasPerThreadStream); }
};

struct Unit {
  Build build;
  /// Null if the unit was skipped as irrelevant, or failed.
  const Summary *summary = nullptr;
  /// It could touch a symbol in code that we did not read.
  bool hasGaps = false;
};

struct Declaration {
  const Unit *unit = nullptr;
  const Variable *variable = nullptr;

  const Variable *operator->() const { return variable; }
  const Type &type() const { return unit->summary->host.types[variable->type]; }
  Site site(Id place) const { return {&unit->summary->host, place}; }
  Location location() const { return site(variable->place).location(); }
};

/// One variable of the linked program. Each copy of a `static` one is a Symbol of its own.
struct Symbol : Declaration {
  /// In every unit that shares it; the base is the definition, where there is one.
  std::vector<Declaration> declarations;
  bool isMentionedOnDevice = false;
  bool escapesOnDevice = false;

  const std::string &name() const { return variable->qualifiedName; }
  bool isConstant() const { return variable->space == Space::Constant; }
};

struct SymbolRead {
  const Symbol *symbol = nullptr;
  Location where;
  Ways ways;
};

class Program {
public:
  /// `isWhole`: the units hold a `main`, and nothing else is linked to them.
  Program(std::vector<Unit> units, bool isWhole);
  Program(const Program &) = delete;

  Symbol &symbolOf(const Variable &variable) const { return *byVariable.at(&variable); }
  /// Null if the host's view of the unit has no such variable.
  const Symbol *symbolOf(const Unit &unit, llvm::StringRef key) const;
  const Unit &unitOf(const Module &module) const { return *byModule.at(&module); }
  /// The symbols that a kernel or a device functor reads, in any unit.
  const std::vector<SymbolRead> &readsOf(Routine kernel) const;
  bool deviceUses(const PointerSlot &slot) const;
  /// The units that were analysed.
  auto analysed() const {
    return llvm::make_filter_range(units, [](const Unit &unit) { return unit.summary; });
  }

  std::vector<Unit> units;
  bool isWhole = false;
  CallGraph graph;
  /// Host variables too; see `symbols` for the others alone.
  std::deque<Symbol> variables;
  std::vector<const Symbol *> symbols;
  /// The host functions that can run.
  FunctionSet live;
  bool deviceCallsVirtual = false;

private:
  void link(const Unit &unit, llvm::StringMap<Symbol *> &shared);

  llvm::DenseMap<const Variable *, Symbol *> byVariable;
  llvm::DenseMap<const Module *, const Unit *> byModule;
  llvm::DenseMap<std::pair<const Unit *, llvm::StringRef>, Symbol *> byKey;
  llvm::StringMap<std::vector<std::pair<const Unit *, const DeviceEntry *>>> entries;
  llvm::StringSet<> pointerMembers;
  mutable std::map<const Function *, std::vector<SymbolRead>> kernelReads;
};

} // namespace cuconst
