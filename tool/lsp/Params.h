// The parameters of the requests for which LLVM's own types do not suit us.
#pragma once

#include "llvm/Support/LSP/Protocol.h"

namespace cuconst {

/// LLVM's leaves the root out.
struct InitializeParams {
  std::optional<llvm::lsp::URIForFile> root;
};

/// LLVM's would also read the diagnostics, which may be another server's.
struct ActionParams {
  llvm::lsp::TextDocumentIdentifier document;
  llvm::lsp::Range range;
};

bool fromJSON(const llvm::json::Value &value, InitializeParams &params, llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, ActionParams &params, llvm::json::Path path);

} // namespace cuconst
