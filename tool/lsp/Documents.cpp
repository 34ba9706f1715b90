#include "tool/lsp/Documents.h"

#include "tool/files/Files.h"

namespace cuconst {

Path Documents::pathOf(const lsp::URIForFile &uri) { return {realPath(uri.file(), "/")}; }

std::string Documents::uriOf(const Path &file) const {
  const auto found = open.find(file);
  return found == open.end() ? cuconst::uriOf(file.name) : found->second.uri.uri().str();
}

Sources Documents::sources() const {
  return Sources([this](llvm::StringRef file) -> llvm::Expected<std::string> {
    const auto found = open.find({file.str()});
    if (found == open.end())
      return readBytes(file);
    return found->second.text;
  });
}

/// The code units of the character that begins with this byte of UTF-8; none for a later byte.
static int unitsOf(unsigned char byte) {
  if ((byte & 0xC0) == 0x80)
    return 0;
  return byte >= 0xF0 ? 2 : 1;
}

lsp::Position positionOf(const Source &source, size_t offset) {
  const unsigned line = source.lineAt(offset);
  lsp::Position position(static_cast<int>(line) - 1, 0);
  for (const char byte : llvm::StringRef(source.bytes).slice(source.offsetOf(line, 1), offset))
    position.character += unitsOf(byte);
  return position;
}

size_t offsetOf(const Source &source, lsp::Position position) {
  const unsigned number = static_cast<unsigned>(position.line) + 1;
  const llvm::StringRef line = source.line(number);
  size_t column = 0;
  for (int units = 0; column < line.size() && units + unitsOf(line[column]) <= position.character;)
    units += unitsOf(line[column++]);
  return source.offsetOf(number, 1) + column;
}

lsp::Range rangeOf(Sources &sources, const Location &where) {
  const Source &source = sources[where.file];
  const size_t offset = source.offsetOf(where.line, where.column);
  const size_t lineEnd = source.offsetOf(where.line, 1) + source.line(where.line).size();
  return {positionOf(source, std::min(offset, lineEnd)),
          positionOf(source, std::min(offset + sources.wordLength(where), lineEnd))};
}

} // namespace cuconst
