// Counts the symbols that the user's files spell, and says which of their text no parse has read.
#pragma once

#include "tool/workspace/Analysis.h"
#include "tool/workspace/InactiveCode.h"

namespace cuconst {

class Coverage {
public:
  /// A stretch that declares or names a symbol, and that no unit has read.
  struct Hidden {
    Stretch stretch;
    /// A unit that has the file, and why it left the stretch out.
    size_t unit = 0;
    Inactivity why;
  };

  explicit Coverage(const Run &run) : run(run) {}

  /// Notes what the units have read, in the build as it is given or in a variant.
  void addReadings(llvm::ArrayRef<UnitResult> units);
  bool wasRead(const Stretch &stretch) const { return read.contains(stretch); }
  std::vector<Hidden> hiddenUses(llvm::ArrayRef<MappedSymbol> parsed) const;
  /// Those that name one of these functions instead, also in the units that have no symbol.
  std::vector<Hidden> hiddenCalls(const llvm::DenseSet<NameHash> &functions) const;

  /// Fills `symbols`, and adds the gaps that the text alone shows.
  void addSymbolsAndGaps(Analysis &analysis) const;

private:
  std::vector<Hidden>
  hiddenWhere(llvm::function_ref<bool(size_t unit, const Stretch &)> isRelevant) const;

  const Run &run;
  std::set<Stretch> read;
  /// The parses of the build as it is given, and which of those units have symbols.
  std::map<size_t, InactiveCode> firstReadings;
  std::set<size_t> analysed;
};

} // namespace cuconst
