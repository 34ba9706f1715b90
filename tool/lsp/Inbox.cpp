// Reads the language server's messages from standard input, and validates each one before LLVM's
// transport sees it, because the transport ends the session on a message that is not JSON-RPC.
#include "tool/lsp/Inbox.h"

#include "tool/files/Json.h"

namespace cuconst {

using llvm::lsp::ErrorCode;
using llvm::lsp::LSPError;

Inbox::Inbox(std::function<void()> waitForInput, std::function<void(llvm::Error)> reject)
    : waitForInput(std::move(waitForInput)), reject(std::move(reject)) {
  // Turn off buffering. `waitForInput` polls the file descriptor, so it would not notice a message
  // that stdio had already read into its buffer.
  std::ignore = std::setvbuf(stdin, nullptr, _IONBF, 0);
}

/// Accepts a JSON-RPC 2.0 object with a method (a request or notification) or an id (a reply).
static llvm::Error checkMessage(llvm::StringRef json) {
  llvm::Expected<llvm::json::Value> value = parseJson(json, "the message");
  if (!value)
    return llvm::make_error<LSPError>(llvm::toString(value.takeError()), ErrorCode::ParseError);
  const llvm::json::Object *message = value->getAsObject();
  if (message && message->getString("jsonrpc") == "2.0" &&
      (message->getString("method") || message->get("id")))
    return llvm::Error::success();
  return llvm::make_error<LSPError>("the message is not JSON-RPC 2.0", ErrorCode::InvalidRequest);
}

/// Reads the next message. The server does its other work inside `waitForInput`. An invalid message
/// is answered through `reject` and returns failure, so the transport skips it and reads on.
llvm::LogicalResult Inbox::readStandardMessage(std::string &json) {
  waitForInput();
  if (failed(file.readMessage(json)))
    return llvm::failure();
  // LLVM's JSON parser refuses invalid UTF-8, so replace such bytes rather than lose the message.
  json = validText(json);
  if (llvm::Error error = checkMessage(json)) {
    reject(std::move(error));
    return llvm::failure();
  }
  return llvm::success();
}

} // namespace cuconst
