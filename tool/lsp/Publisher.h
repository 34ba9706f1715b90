// Keeps the editor's diagnostics in step with the latest snapshot.
#pragma once

#include "tool/lsp/Answers.h"

#include "llvm/Support/LSP/Transport.h"

namespace cuconst {

class Publisher {
public:
  explicit Publisher(lsp::JSONTransport &transport) : transport(transport) {}

  /// An open file hears of each analysis, and any other only of a change.
  void publish(const View &view);

private:
  lsp::JSONTransport &transport;
  /// By URI, for the files that have any.
  std::map<std::string, llvm::json::Array> published;
};

} // namespace cuconst
