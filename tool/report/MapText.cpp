#include "tool/report/MapText.h"

#include "analysis/evidence/Check.h"
#include "analysis/evidence/Divergence.h"
#include "tool/files/Files.h"
#include "tool/report/Sources.h"

#include "llvm/ADT/StringExtras.h"

namespace cuconst {

double shareOf(const MappedSymbol &symbol) {
  return 100.0 * static_cast<double>(symbol.size) / ConstantBankSize;
}

std::vector<std::pair<std::string, std::string>> factsOf(const MappedSymbol &symbol) {
  std::vector<std::string> files;
  for (const Path &copy : symbol.copies)
    files.push_back(relativePath(copy.name));
  std::vector<std::pair<std::string, std::string>> facts{
      {"declared",
       placeText(symbol.where) + (symbol.hasInitialiser ? ", with an initialiser" : "")},
      {"size", text("{0} bytes, {1:f1}% of 64 KiB", symbol.size, shareOf(symbol))},
      {"copies", text("{0}, in {1}", files.size(), llvm::join(files, ", "))}};
  for (const Location &upload : symbol.uploads)
    facts.emplace_back("uploaded", placeText(upload));
  if (symbol.uploads.empty() && !symbol.hasInitialiser)
    facts.emplace_back("uploaded", "nowhere that the linter sees");
  for (const MappedRead &read : symbol.reads)
    facts.emplace_back("read by", text("{0}, {1}, at {2}", read.kernel, read.ways ? describeWays(*read.ways) : "ways unknown",
                                       placeText(read.where)));
  if (symbol.reads.empty())
    facts.emplace_back("read by",
                       symbol.isRead ? "device code that no kernel is seen to reach" : "nothing");
  return facts;
}

void writeMap(llvm::ArrayRef<MappedSymbol> map, llvm::raw_ostream &out) {
  std::vector<std::string> unread;
  for (const MappedSymbol &symbol : map) {
    out.changeColor(llvm::raw_ostream::SAVEDCOLOR, true) << printable(symbol.name);
    out.resetColor() << ": " << printable(symbol.type) << "\n";
    for (const auto &[label, fact] : factsOf(symbol))
      out << text("  {0,-9} {1}\n", label, printable(fact));
    if (!symbol.isRead)
      unread.push_back(printable(symbol.name));
  }
  out << counted(map.size(), "constant symbol")
      << (unread.empty() ? "" : "; nothing reads " + llvm::join(unread, ", ")) << "\n";
}

} // namespace cuconst
