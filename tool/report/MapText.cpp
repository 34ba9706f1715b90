#include "tool/report/MapText.h"

#include "analysis/cost/Divergence.h"
#include "analysis/findings/Check.h"
#include "tool/files/Files.h"
#include "tool/report/Sources.h"

#include "llvm/ADT/StringExtras.h"

namespace cuconst {

double shareOf(int64_t size) { return 100.0 * static_cast<double>(size) / ConstantBankSize; }

std::string describeSize(int64_t size) {
  return text("{0}, {1:f1}% of 64 KiB", counted(size, "byte"), shareOf(size));
}

static std::string describeRequests(Cost cost) {
  if (!cost.max)
    return cost.min ? "at least " + counted(cost.min, "extra request")
                    : "an unknown number of extra requests";
  const std::string most = counted(*cost.max, "extra request");
  if (cost.min == cost.max)
    return most;
  return cost.min ? text("{0} to {1}", cost.min, most) : "up to " + most;
}

std::string describeRead(const MappedRead &read) {
  if (!read.ways)
    return "ways unknown";
  const std::string ways = describeWays(*read.ways);
  return read.cost == Cost() ? ways : ways + ", " + describeRequests(read.cost) + " in each warp";
}

static const char *whyNoReader(const ReportedSymbol &symbol) {
  if (symbol.isUncertain)
    return "unknown, as some code was not checked";
  return symbol.isRead ? "device code that no kernel is seen to reach" : "nothing";
}

std::vector<std::pair<std::string, std::string>> factsOf(const ReportedSymbol &symbol) {
  std::vector<std::string> files;
  for (const Path &copy : symbol.copies)
    files.push_back(relativePath(copy.name));
  std::vector<std::pair<std::string, std::string>> facts{
      {"declared",
       placeText(symbol.where) + (symbol.hasInitialiser ? ", with an initialiser" : "")},
      {"size", symbol.size ? describeSize(symbol.size) : "unknown"},
      {"copies", text("{0}, in {1}", files.size(), llvm::join(files, ", "))}};
  for (const MappedProgram &program : symbol.programs)
    if (symbol.programs.size() > 1 || program.copies.front() != program.name)
      facts.emplace_back(
          "program",
          text("{0}: {1}, in {2}", program.name,
               program.copies.size() == 1 ? "1 copy" : text("{0} copies", program.copies.size()),
               llvm::join(program.copies, ", ")));
  for (const Location &upload : symbol.uploads)
    facts.emplace_back("uploaded", placeText(upload));
  if (symbol.uploads.empty() && !symbol.hasInitialiser)
    facts.emplace_back("uploaded", "nowhere that the linter sees");
  for (const MappedRead &read : symbol.reads)
    facts.emplace_back("read by", text("{0}, {1}, at {2}", read.kernel, describeRead(read),
                                       placeText(read.where)));
  if (symbol.reads.empty())
    facts.emplace_back("read by", whyNoReader(symbol));
  for (const std::string &precondition : symbol.preconditions)
    facts.emplace_back("requires", precondition);
  std::vector<std::string> answers;
  for (const auto &[question, answer] : llvm::zip(QuestionNames, symbol.answers))
    answers.push_back(text("{0}: {1}", question, nameOf(answer)));
  facts.emplace_back("answers", llvm::join(answers, ", "));
  if (!symbol.isChecked)
    facts.emplace_back("checked", "in part, so uploads and readers may be missing here");
  return facts;
}

std::vector<std::pair<std::string, int64_t>> budgetOf(const Map &map) {
  std::vector<std::pair<std::string, int64_t>> rows;
  size_t relocatable = 0;
  int64_t together = 0;
  for (const UnitTotal &total : map.totals) {
    rows.emplace_back(relativePath(total.file.name), total.size);
    relocatable += total.isRelocatable;
    together += total.isRelocatable ? total.size : 0;
  }
  if (relocatable > 1)
    rows.emplace(rows.begin(),
                 text("the {0} relocatable units, if all are linked together", relocatable),
                 together);
  return rows;
}

void writeSymbol(const ReportedSymbol &symbol, llvm::raw_ostream &out) {
  out.changeColor(llvm::raw_ostream::SAVEDCOLOR, true) << printable(symbol.name);
  out.resetColor() << ": " << printable(symbol.type) << "\n";
  for (const auto &[label, fact] : factsOf(symbol))
    out << text("  {0,-9} {1}\n", label, printable(fact));
}

void writeMap(const Map &map, llvm::raw_ostream &out) {
  std::vector<std::string> unread;
  for (const ReportedSymbol &symbol : map.symbols) {
    writeSymbol(symbol, out);
    if (!symbol.isRead && !symbol.isUncertain)
      unread.push_back(printable(symbol.name));
  }
  for (const auto &[label, size] : budgetOf(map))
    out << text("total of {0}: {1}\n", printable(label), describeSize(size));
  out << counted(map.symbols.size(), "constant symbol")
      << (unread.empty() ? "" : "; nothing reads " + llvm::join(unread, ", ")) << "\n";
}

} // namespace cuconst
