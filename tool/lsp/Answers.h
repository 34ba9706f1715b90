// A snapshot in the protocol's terms: diagnostics, code actions and hovers.
#pragma once

#include "tool/lsp/Snapshot.h"

namespace cuconst {

/// The snapshot together with the text that it was taken of.
struct View {
  View(const Snapshot &snapshot, const Documents &documents)
      : snapshot(snapshot), documents(documents), sources(documents.sources()) {}

  const Snapshot &snapshot;
  const Documents &documents;
  mutable Sources sources;
};

/// A finding also shows in each other file in which it has a note.
std::map<Path, llvm::json::Array> diagnosticsOf(const View &view);
llvm::json::Value diagnosticOf(const View &view, const Finding &finding);
llvm::json::Value diagnosticOf(const View &view, const Gap &gap);

/// Whether the place is on one of the range's lines.
bool isOnLines(const Location &where, const Path &file, lsp::Range range);
llvm::json::Value fixAction(const View &view, const Finding &finding);
/// An action that adds a NOLINT, for each finding and gap on those lines.
llvm::json::Array suppressionActions(const View &view, const Path &file, lsp::Range range);

/// Null unless the word there is the name of a symbol.
llvm::json::Value hoverAt(const View &view, const Path &file, lsp::Position position);

} // namespace cuconst
