// All that the analysis says of one program.
#pragma once

#include "analysis/driver/SymbolMap.h"
#include "analysis/findings/Check.h"

namespace cuconst {

struct ProgramResult {
  std::vector<Finding> findings;
  std::vector<MappedSymbol> map;
  std::vector<Gap> gaps;
  /// The result may change once the units are parsed that define or use these names.
  std::vector<NameHash> requestedNames;
  /// The functions that set or read a symbol, and that only code behind an #if may call.
  std::vector<NameHash> calledWhereInactive;
  /// For --dump-trace.
  std::string trace;
  /// It has nothing but `wantedNames`.
  bool isProvisional = false;

  auto fields() {
    return std::tie(findings, map, gaps, requestedNames, calledWhereInactive, trace, isProvisional);
  }
};

struct Request {
  CheckOptions options;
  std::vector<const Check *> checks;
  bool dumpsTrace = false;
  /// If the host runs already want more units, the kernels and the checks can wait for those.
  bool mayBeProvisional = false;
  /// Without one, every kernel is run.
  KernelMemo *memo = nullptr;
};

ProgramResult analyseProgram(const Program &program, const Request &request);

} // namespace cuconst
