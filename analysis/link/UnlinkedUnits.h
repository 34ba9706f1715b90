// The units that may be linked to a program although we do not have their code in it.
#pragma once

#include "analysis/link/Program.h"
#include "analysis/link/SourceNames.h"

namespace cuconst {

/// Its own unparsed units, and the modules that it may load. For a guessed program, also the units
/// that no `main` has claimed, and those of a program that offers it a function.
std::vector<size_t> unlinkedUnitsOf(const SourceNames &sources, const ProgramPlan &plan,
                                    llvm::ArrayRef<ProgramPlan> all);

/// What they do with the names that the program's units import and export.
std::vector<UnreadName> unreadNames(const SourceNames &sources, const ProgramPlan &plan,
                                    llvm::ArrayRef<ProgramPlan> all);

/// The link candidates that a program with a `main` may well take in its real build, and whose
/// function leads to a symbol.
std::vector<ProgramPlan::LinkCandidate> relevantCandidates(const SourceNames &sources,
                                                           llvm::ArrayRef<ProgramPlan> all);

} // namespace cuconst
