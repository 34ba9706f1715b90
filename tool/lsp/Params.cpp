#include "tool/lsp/Params.h"

namespace cuconst {

namespace json = llvm::json;

bool fromJSON(const json::Value &value, InitializeParams &params, json::Path path) {
  json::ObjectMapper mapper(value, path);
  if (!mapper || !mapper.map("rootUri", params.root))
    return false;
  const json::Array *folders = value.getAsObject()->getArray("workspaceFolders");
  if (params.root || !folders || folders->empty())
    return true;
  json::ObjectMapper first(folders->front(), path);
  return first && first.map("uri", params.root);
}

bool fromJSON(const json::Value &value, ActionParams &params, json::Path path) {
  json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("textDocument", params.document) && mapper.map("range", params.range);
}

} // namespace cuconst
