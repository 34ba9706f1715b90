// The text format, after Clang's.
#include "analysis/findings/Check.h"
#include "tool/files/Files.h"
#include "tool/report/Fixes.h"
#include "tool/report/MapText.h"
#include "tool/report/Report.h"

#include "llvm/Support/Unicode.h"

namespace cuconst {
namespace {

using Colors = llvm::raw_ostream::Colors;

/// Of a longer line, only the part around the column is shown.
constexpr size_t MaxLine = 200;

void paint(llvm::raw_ostream &out, Colors colour, llvm::StringRef words) {
  out.changeColor(colour, true) << words;
  out.resetColor();
}

std::string shown(llvm::StringRef bytes) {
  return llvm::join(llvm::split(printable(bytes), '\t'), "    ");
}

void writeLine(const Report &report, const Location &where, llvm::raw_ostream &out) {
  const llvm::StringRef line = report.sources[where.file].line(where.line);
  if (line.empty())
    return;
  const size_t start =
      line.size() > MaxLine && where.column > MaxLine / 2 ? where.column - MaxLine / 2 : 0;
  const std::string before = shown(line.slice(start, where.column - 1));
  const int width = llvm::sys::unicode::columnWidthUTF8(before);
  out << text("{0,5} | {1}\n      | ", where.line, shown(line.substr(start, MaxLine)));
  out.indent(width < 0 ? before.size() : width);
  paint(out, Colors::GREEN,
        "^" + std::string(std::min(report.sources.wordLength(where), MaxLine / 2) - 1, '~'));
  out << "\n";
}

void writeHeading(const Location &where, Colors colour, llvm::StringRef kind,
                  llvm::raw_ostream &out) {
  paint(out, Colors::SAVEDCOLOR, printable(placeText(where)) + ": ");
  paint(out, colour, kind.str() + ": ");
}

/// Shows the lines that the fix touches as they will be.
void writeFix(const Report &report, std::vector<Edit> edits, llvm::raw_ostream &out) {
  llvm::sort(edits);
  const Path &file = edits.front().file;
  const Source &source = report.sources[file];
  if (edits.back().file != file || edits.back().offset + edits.back().length > source.bytes.size())
    return;
  const unsigned first = source.lineAt(edits.front().offset);
  const unsigned last = source.lineAt(edits.back().offset + edits.back().length);
  const size_t start = source.offsetOf(first, 1);
  const std::string fixed =
      edited(llvm::StringRef(source.bytes)
                 .slice(start, source.offsetOf(last, 1) + source.line(last).size()),
             edits, start);
  writeHeading({file, first, static_cast<unsigned>(edits.front().offset - start + 1)}, Colors::CYAN,
               "note", out);
  out << "--fix changes this to\n";
  for (const llvm::StringRef line : llvm::split(fixed, '\n')) {
    out << "      | ";
    paint(out, Colors::GREEN, shown(line.rtrim('\r').take_front(MaxLine)));
    out << "\n";
  }
}

} // namespace

void writeText(const Report &report, llvm::raw_ostream &out) {
  constexpr size_t MaxNotes = 6;
  if (report.map)
    writeMap(*report.map, out);
  for (const Finding &finding : report.findings) {
    writeHeading(finding.where, finding.severity == Severity::Error ? Colors::RED : Colors::MAGENTA,
                 nameOf(finding.severity), out);
    paint(out, Colors::SAVEDCOLOR, printable(finding.message) + " [" + finding.check + "]");
    out << "\n";
    writeLine(report, finding.where, out);
    for (const auto &[number, note] :
         llvm::enumerate(llvm::ArrayRef(finding.notes).take_front(MaxNotes))) {
      writeHeading(note.where, Colors::CYAN, "note", out);
      const size_t left = number + 1 == MaxNotes ? finding.notes.size() - MaxNotes : 0;
      out << printable(note.message) << (left ? text(" (and {0} more in --format json)", left) : "")
          << "\n";
      writeLine(report, note.where, out);
    }
    if (!finding.fix.empty())
      writeFix(report, finding.fix, out);
  }
  for (const Gap &gap : report.listedGaps()) {
    writeHeading(gap.where, Colors::YELLOW, "gap", out);
    paint(out, Colors::SAVEDCOLOR,
          text("{0} [{1}]", printable(describeGap(gap)), nameOf(gap.kind)));
    out << "\n";
    writeLine(report, gap.where, out);
  }
}

} // namespace cuconst
