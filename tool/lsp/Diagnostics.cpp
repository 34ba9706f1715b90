#include "tool/files/Files.h"
#include "tool/lsp/Answers.h"

namespace cuconst {

using llvm::json::Array;
using llvm::json::Object;
using Level = lsp::DiagnosticSeverity;

/// LLVM's own `Diagnostic` has no code, by which editors show and filter the check.
static Object diagnosticAt(const View &view, const Location &where, Level level,
                           llvm::StringRef code, llvm::StringRef message) {
  return Object{{"range", rangeOf(view.sources, where)},
                {"severity", static_cast<int>(level)},
                {"source", "cuconst-lint"},
                {"code", code.str()},
                {"message", printable(message)}};
}

static Object related(const View &view, const Location &where, llvm::StringRef message) {
  return Object{{"location", Object{{"uri", view.documents.uriOf(where.file)},
                                    {"range", rangeOf(view.sources, where)}}},
                {"message", printable(message)}};
}

llvm::json::Value diagnosticOf(const View &view, const Finding &finding) {
  Object diagnostic = diagnosticAt(
      view, finding.where, finding.severity == Severity::Error ? Level::Error : Level::Warning,
      finding.check, finding.message);
  Array notes;
  for (const Note &note : llvm::ArrayRef(finding.notes).take_front(20))
    notes.push_back(related(view, note.where, note.message));
  diagnostic["relatedInformation"] = std::move(notes);
  return diagnostic;
}

llvm::json::Value diagnosticOf(const View &view, const Gap &gap) {
  return diagnosticAt(view, gap.where, view.snapshot.failsOnGaps ? Level::Warning : Level::Hint,
                      nameOf(gap.kind), describeGap(gap));
}

static Object echoOf(const View &view, const Finding &finding, const Note &note) {
  Object diagnostic =
      diagnosticAt(view, note.where, Level::Information, finding.check,
                   text("{0} ({1}: {2})", note.message, placeText(finding.where), finding.message));
  diagnostic["relatedInformation"] = Array{related(view, finding.where, finding.message)};
  return diagnostic;
}

std::map<Path, Array> diagnosticsOf(const View &view) {
  std::map<Path, Array> byFile;
  for (const Finding &finding : view.snapshot.findings) {
    byFile[finding.where.file].push_back(diagnosticOf(view, finding));
    std::set<Path> touched{finding.where.file};
    for (const Note &note : finding.notes)
      if (touched.insert(note.where.file).second)
        byFile[note.where.file].push_back(echoOf(view, finding, note));
  }
  for (const Gap &gap : view.snapshot.gaps)
    byFile[gap.where.file].push_back(diagnosticOf(view, gap));
  for (const Note &failed : view.snapshot.failures)
    byFile[failed.where.file].push_back(diagnosticAt(
        view, failed.where, Level::Warning, "not-analysed", "not analysed: " + failed.message));
  return byFile;
}

} // namespace cuconst
