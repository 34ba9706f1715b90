#include "tool/lsp/Answers.h"
#include "tool/report/MapText.h"

namespace cuconst {

static bool isInName(char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); }

/// "table" of "ns::table<float>"
static llvm::StringRef plainName(llvm::StringRef name) {
  name = name.split('<').first;
  return name.substr(name.find_last_of(':') + 1);
}

static bool isUsedIn(const MappedSymbol &symbol, const Path &file) {
  return symbol.where.file == file || llvm::is_contained(symbol.copies, file) ||
         llvm::any_of(symbol.uploads,
                      [&](const Location &upload) { return upload.file == file; }) ||
         llvm::any_of(symbol.reads,
                      [&](const MappedRead &read) { return read.where.file == file; });
}

/// We keep no syntax tree, so this goes by the name. Symbols that the file is known to use win.
static std::vector<const ReportedSymbol *> symbolsCalled(llvm::StringRef name, const Path &file,
                                                         const Snapshot &snapshot) {
  std::vector<const ReportedSymbol *> near;
  std::vector<const ReportedSymbol *> far;
  for (const ReportedSymbol &symbol : snapshot.symbols)
    if (plainName(symbol.name) == name)
      (isUsedIn(symbol, file) ? near : far).push_back(&symbol);
  return near.empty() ? far : near;
}

llvm::json::Value hoverAt(const View &view, const Path &file, lsp::Position position) {
  constexpr size_t MaxSymbols = 3;
  const Source &source = view.sources[file];
  const llvm::StringRef bytes = source.bytes;
  size_t start = offsetOf(source, position);
  if (start >= bytes.size() || !isInName(bytes[start]))
    return nullptr;
  while (start > 0 && isInName(bytes[start - 1]))
    --start;
  const llvm::StringRef name = bytes.substr(start).take_while(isInName);
  const std::vector<const ReportedSymbol *> symbols = symbolsCalled(name, file, view.snapshot);
  if (symbols.empty())
    return nullptr;
  lsp::Hover hover({positionOf(source, start), positionOf(source, start + name.size())});
  llvm::raw_string_ostream out(hover.contents.value);
  out << "```text\n";
  for (const ReportedSymbol *symbol : llvm::ArrayRef(symbols).take_front(MaxSymbols))
    writeSymbol(*symbol, out);
  out << "```";
  return hover;
}

} // namespace cuconst
