// All that the analysis says of one program.
#pragma once

#include "analysis/evidence/Check.h"
#include "analysis/evidence/SymbolMap.h"

namespace cuconst {

struct Verdict {
  std::vector<Finding> findings;
  std::vector<MappedSymbol> map;
  std::vector<Gap> gaps;
  /// The verdict may change once the units are parsed that define or use these names.
  std::vector<Word> wantedNames;
  /// For --dump-trace.
  std::string trace;

  auto fields() { return std::tie(findings, map, gaps, wantedNames, trace); }
};

Verdict judge(const Program &program, const CheckOptions &options,
              llvm::ArrayRef<const Check *> checks, bool dumpsTrace);

} // namespace cuconst
