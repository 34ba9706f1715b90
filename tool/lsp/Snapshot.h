// What one analysis of the buffers has to tell the editor, as plain data that can leave a Task.
#pragma once

#include "tool/lsp/Documents.h"
#include "tool/report/Report.h"

namespace cuconst {

struct Snapshot {
  /// As the command line would report them.
  std::vector<Finding> findings;
  std::vector<Gap> gaps;
  bool failsOnGaps = false;
  /// The units that could not be analysed, and why.
  std::vector<Note> failures;
  std::vector<ReportedSymbol> symbols;
  /// The files and folders on which all this depends, with those that were looked for in vain.
  std::vector<std::string> inputs;
  /// Why there is nothing to tell; empty if there is.
  std::string problem;

  auto fields() {
    return std::tie(findings, gaps, failsOnGaps, failures, symbols, inputs, problem);
  }
};

Snapshot takeSnapshot(llvm::Expected<Settings> settings, const Documents &documents);

/// Tries each finding's fix alone. Gives for each why it must not be offered, or an empty string.
std::vector<std::string> objectionsTo(llvm::ArrayRef<const Finding *> findings,
                                      llvm::Expected<Settings> settings,
                                      const Documents &documents);

} // namespace cuconst
