#include "tool/lsp/Publisher.h"

namespace cuconst {

using llvm::json::Array;

void Publisher::publish(const View &view) {
  std::map<std::string, Array> fresh;
  std::map<std::string, int64_t> versions;
  for (const std::string &uri : llvm::make_first_range(published))
    fresh.try_emplace(uri);
  for (const auto &[file, document] : view.documents.open) {
    versions[view.documents.uriOf(file)] = document.version;
    fresh.try_emplace(view.documents.uriOf(file));
  }
  for (auto &[file, diagnostics] : diagnosticsOf(view))
    fresh[view.documents.uriOf(file)] = std::move(diagnostics);

  for (const auto &[uri, diagnostics] : fresh) {
    llvm::json::Object params{{"uri", uri}, {"diagnostics", Array(diagnostics)}};
    const bool isOpen = versions.contains(uri);
    if (isOpen)
      params["version"] = versions[uri];
    if (isOpen || published[uri] != diagnostics)
      transport.notify("textDocument/publishDiagnostics", std::move(params));
  }
  std::erase_if(fresh, [](const auto &entry) { return entry.second.empty(); });
  published = std::move(fresh);
}

} // namespace cuconst
