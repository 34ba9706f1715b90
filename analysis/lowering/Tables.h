// What all the functions of a unit share while they are lowered.
#pragma once

#include "analysis/lowering/Declarations.h"
#include "analysis/lowering/Places.h"
#include "analysis/lowering/Pragmas.h"
#include "analysis/lowering/Synthesis.h"
#include "analysis/lowering/Types.h"

namespace cuconst::lowering {

struct Tables {
  Tables(const ParsedUnit &unit, clang::ASTContext &context) : unit(unit), context(context) {}

  const ParsedUnit &unit;
  clang::ASTContext &context;
  Module module;
  Places places{context, module};
  Faults faults{unit};
  Types types{context, module, faults};
  Pragmas pragmas{context, unit.isSkipped};
  Synthesis synthesis{unit.sema};
  Declarations declarations{*this};
  /// See needsDestruction().
  llvm::DenseMap<const clang::CXXRecordDecl *, bool> needsDestruction;
  /// Where the code that has been lowered names a symbol.
  llvm::DenseSet<clang::SourceLocation> mentions;
};

} // namespace cuconst::lowering
