// Works out which units belong to the same program. A database holds no link commands.
#pragma once

#include "analysis/device/Summary.h"

namespace cuconst {

/// What a unit offers to a linker and asks of it, by hashes of the names.
struct Linkage {
  std::vector<uint64_t> functions;
  std::vector<uint64_t> variables;
  std::vector<uint64_t> neededFunctions;
  std::vector<uint64_t> neededVariables;
  bool definesMain = false;
  auto fields() {
    return std::tie(functions, variables, neededFunctions, neededVariables, definesMain);
  }
};

Linkage linkageOf(const Module &module);

struct LinkInput {
  Path file;
  /// CMake's target; empty if unknown.
  std::string target;
  /// The programs that the user's configuration puts it in.
  std::vector<std::string> programs;
  Linkage linkage;
  bool isAnalysed = false;
};

struct ProgramPlan {
  std::vector<size_t> units;
  /// It has a `main`, and nothing that is not among the units can be linked to it.
  bool isWhole = false;
};

/// `isComplete`: the inputs are all of a project's units, and not a selection.
std::vector<ProgramPlan> planPrograms(llvm::ArrayRef<LinkInput> inputs, bool isComplete);

} // namespace cuconst
