// One self-contained page, without scripts.
#include "analysis/evidence/Check.h"
#include "tool/files/Embedded.h"
#include "tool/files/Files.h"
#include "tool/report/MapText.h"
#include "tool/report/Report.h"

namespace cuconst {
namespace {

std::string html(llvm::StringRef bytes) {
  std::string escaped;
  llvm::raw_string_ostream out(escaped);
  llvm::printHTMLEscaped(printable(bytes), out);
  return escaped;
}

void writeSymbols(llvm::ArrayRef<MappedSymbol> map, llvm::raw_ostream &out) {
  out << text("<h2>Constant symbols ({0})</h2>\n<table>\n", map.size());
  for (const MappedSymbol &symbol : map) {
    out << text("<tr><th><code>{0}</code> <small>{1}</small><meter max='{2}' value='{3}' "
                "aria-label='share of 64 KiB'></meter></th><td><dl>",
                html(symbol.name), html(symbol.type), ConstantBankSize, symbol.size);
    for (const auto &[label, fact] : factsOf(symbol))
      out << text("<dt>{0}</dt><dd>{1}</dd>", label, html(fact));
    out << "</dl></td></tr>\n";
  }
  out << "</table>\n";
}

void writeExcerpt(const Report &report, const Location &where, unsigned around,
                  llvm::raw_ostream &out) {
  const Source &source = report.sources[where.file];
  out << "<pre>";
  for (unsigned line = where.line - std::min(around, where.line - 1);
       line <= std::min(where.line + around, source.lineCount()); ++line)
    out << text(line == where.line ? "<span class='number'>{0,5}  </span><mark>{1}</mark>\n"
                                   : "<span class='number'>{0,5}  </span>{1}\n",
                line, html(source.line(line).take_front(400)));
  out << "</pre>\n";
}

/// The lanes in a row, each with a line to the address that it reads.
void writeLanes(const Finding &finding, Ways ways, llvm::raw_ostream &out) {
  constexpr int64_t Cell = 26;
  constexpr int64_t Width = 32 * Cell;
  const bool isKnown = !finding.lanes.empty();
  std::vector<int64_t> lanes = finding.lanes;
  while (lanes.size() < 32)
    lanes.push_back(std::ssize(lanes) * 13 % ways.max);
  std::set<int64_t> addresses(lanes.begin(), lanes.end());
  addresses.erase(-1);
  const auto centre = [&](int64_t address) {
    return (2 * std::distance(addresses.begin(), addresses.find(address)) + 1) * Width / 2 /
           std::ssize(addresses);
  };
  const auto box = [](int64_t x, int y, const std::string &label, bool isIdle) {
    return text("<g class='{3}'><rect x='{0}' y='{1}' width='24' height='18' rx='3'/><text x='{4}' "
                "y='{5}'>{2}</text></g>",
                x - 12, y, label, isIdle ? "idle" : "", x, y + 13);
  };
  out << text("<figure><svg viewBox='0 0 {0} 112' role='img' aria-label='32 lanes and the {1} "
              "addresses that they read'>",
              Width, addresses.size());
  for (const auto &[lane, address] : llvm::enumerate(lanes)) {
    const int64_t x = static_cast<int64_t>(lane) * Cell + Cell / 2;
    out << box(x, 1, std::to_string(lane), address < 0);
    if (address >= 0)
      out << text("<line x1='{0}' y1='19' x2='{1}' y2='92'/>", x, centre(address));
  }
  for (const int64_t address : addresses)
    out << box(centre(address), 92, isKnown ? std::to_string(address) : "?", false);
  out << text(isKnown ? "</svg><figcaption>The 32 lanes of the worst warp, and the {0} byte "
                        "offsets that they read one after another."
                      : "</svg><figcaption>The addresses are known only at run time. At worst, the "
                        "32 lanes read {0} of them.",
              addresses.size())
      << "</figcaption></figure>\n";
}

void writeFinding(const Report &report, const Finding &finding, llvm::raw_ostream &out) {
  out << text("<article class='{0}'><h3>{1} <small>{0}: {2}</small></h3>\n<p>{3}</p>\n",
              nameOf(finding.severity), html(placeText(finding.where)), finding.check,
              html(finding.message));
  writeExcerpt(report, finding.where, 3, out);
  if (finding.ways)
    writeLanes(finding, *finding.ways, out);
  for (const Note &note : llvm::ArrayRef(finding.notes).take_front(10)) {
    out << text("<p><small>{0}</small> {1}</p>", html(placeText(note.where)), html(note.message));
    writeExcerpt(report, note.where, 0, out);
  }
  out << "</article>\n";
}

} // namespace

void writeHtml(const Report &report, llvm::raw_ostream &out) {
  out << "<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n<meta name='viewport' "
         "content='width=device-width'>\n"
         "<title>cuconst-lint</title>\n<style>\n";
  for (const EmbeddedFile &file : embeddedFiles())
    if (file.path.ends_with(".css"))
      out << file.contents;
  out << "</style>\n<h1>cuconst-lint</h1>\n";
  for (const FileStatus &file : report.files)
    if (file.status >= Status::Partial)
      out << text("<p><b>{0}</b> {1}: {2}</p>\n", nameOf(file.status),
                  html(relativePath(file.file.name)), html(file.reason()));
  out << text("<h2>Findings ({0})</h2>\n", report.findings.size());
  for (const Finding &finding : report.findings)
    writeFinding(report, finding, out);
  if (report.map)
    writeSymbols(*report.map, out);
  out << "</html>\n";
}

} // namespace cuconst
