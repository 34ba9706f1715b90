// Standard input as LLVM's transport reads it. The server's other work happens while this waits, so
// there is one thread, and forking is safe.
#pragma once

#include "llvm/Support/LSP/Transport.h"

namespace cuconst {

class Inbox : public llvm::lsp::JSONTransportInput {
public:
  /// `waitForInput` returns when there is something to read. `reject` is given the error for a
  /// message that is not JSON-RPC, on which the transport itself would end the session.
  Inbox(std::function<void()> waitForInput, std::function<void(llvm::Error)> reject);

  bool hasError() const override { return file.hasError(); }
  bool isEndOfInput() const override { return file.isEndOfInput(); }
  llvm::LogicalResult readDelimitedMessage(std::string &json) override {
    return readStandardMessage(json);
  }
  llvm::LogicalResult readStandardMessage(std::string &json) override;

private:
  llvm::lsp::JSONTransportInputOverFile file{stdin};
  std::function<void()> waitForInput;
  std::function<void(llvm::Error)> reject;
};

} // namespace cuconst
