// The editor's open buffers, and its way to name files and places in them.
#pragma once

#include "tool/report/Sources.h"

#include "llvm/Support/LSP/Protocol.h"

#include <map>

namespace cuconst {

namespace lsp = llvm::lsp;

struct Document {
  /// As the editor spells it, which may be through a link.
  lsp::URIForFile uri;
  int64_t version = 0;
  std::string text;
};

class Documents {
public:
  static Path pathOf(const lsp::URIForFile &uri);
  std::string uriOf(const Path &file) const;
  /// The buffers, and for other files the disk. Good until the next edit.
  Sources sources() const;

  std::map<Path, Document> open;
};

// The protocol counts lines from 0, and columns in UTF-16 code units.
lsp::Position positionOf(const Source &source, size_t offset);
size_t offsetOf(const Source &source, lsp::Position position);
/// The word at that place.
lsp::Range rangeOf(Sources &sources, const Location &where);

} // namespace cuconst
