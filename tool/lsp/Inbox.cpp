#include "tool/lsp/Inbox.h"

#include "tool/files/Json.h"

namespace cuconst {

using llvm::lsp::ErrorCode;
using llvm::lsp::LSPError;

Inbox::Inbox(std::function<void()> waitForInput, std::function<void(llvm::Error)> reject)
    : waitForInput(std::move(waitForInput)), reject(std::move(reject)) {
  // A message that waited in the buffer would be invisible to `poll`.
  std::ignore = std::setvbuf(stdin, nullptr, _IONBF, 0);
}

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

llvm::LogicalResult Inbox::readStandardMessage(std::string &json) {
  waitForInput();
  if (failed(file.readMessage(json)))
    return llvm::failure();
  json = validText(json);
  if (llvm::Error error = checkMessage(json)) {
    reject(std::move(error));
    return llvm::failure();
  }
  return llvm::success();
}

} // namespace cuconst
