#include "tool/files/Json.h"
#include "tool/lsp/Answers.h"

namespace cuconst {

using llvm::json::Array;
using llvm::json::Object;

bool isOnLines(const Location &where, const Path &file, lsp::Range range) {
  const int line = static_cast<int>(where.line) - 1;
  return where.file == file && range.start.line <= line && line <= range.end.line;
}

static Object actionOf(const View &view, const std::string &title, llvm::ArrayRef<Edit> edits,
                       llvm::json::Value diagnostic) {
  Object changes;
  for (const Edit &edit : edits) {
    const Source &source = view.sources[edit.file];
    const lsp::Range range(positionOf(source, edit.offset),
                           positionOf(source, edit.offset + edit.length));
    changes.try_emplace(view.documents.uriOf(edit.file), Array())
        .first->second.getAsArray()
        ->push_back(lsp::TextEdit{range, validText(edit.text)});
  }
  return Object{{"title", printable(title)},
                {"kind", "quickfix"},
                {"diagnostics", Array{std::move(diagnostic)}},
                {"edit", Object{{"changes", std::move(changes)}}}};
}

/// Spells out a short change, as in "Change '&gain' to 'gain' [symbol-argument]".
static std::string titleOfFix(const View &view, const Finding &finding) {
  const Edit &edit = finding.fix.front();
  const llvm::StringRef old =
      llvm::StringRef(view.sources[edit.file].bytes).substr(edit.offset, edit.length);
  const auto isShort = [](llvm::StringRef code) {
    return !code.empty() && code.size() <= 40 && !code.contains('\n');
  };
  return finding.fix.size() == 1 && isShort(old) && isShort(edit.text)
             ? text("Change '{0}' to '{1}' [{2}]", old, edit.text, finding.check)
             : text("Fix the use of '{0}' [{1}]", finding.symbol, finding.check);
}

llvm::json::Value fixAction(const View &view, const Finding &finding) {
  Object action =
      actionOf(view, titleOfFix(view, finding), finding.fix, diagnosticOf(view, finding));
  action["isPreferred"] = true;
  return action;
}

/// The comment goes at the end of the line, unless that is not plain code: the line may be
/// continued, or end inside a raw string or a comment. Then it goes in front of the finding's
/// token.
static Edit commentFor(const Source &source, const Location &where, llvm::StringRef name) {
  const llvm::StringRef line = source.line(where.line);
  const bool mayGoOn = line.rtrim().ends_with('\\') || line.contains("R\"") || line.contains("/*");
  const auto column = mayGoOn ? where.column : static_cast<unsigned>(line.size() + 1);
  return {where.file, static_cast<unsigned>(source.offsetOf(where.line, column)), 0,
          text(mayGoOn ? " /* NOLINT(cuconst-{0}) */ " : " // NOLINT(cuconst-{0})", name)};
}

Array suppressionActions(const View &view, const Path &file, lsp::Range range) {
  Array actions;
  std::set<std::pair<unsigned, llvm::StringRef>> offered;
  const auto addFix = [&](const auto &subject, llvm::StringRef name) {
    const Location &where = subject.where;
    if (isOnLines(where, file, range) && offered.emplace(where.line, name).second)
      actions.push_back(
          actionOf(view, text("Add NOLINT(cuconst-{0}) to line {1}", name, where.line),
                   commentFor(view.sources[file], where, name), diagnosticOf(view, subject)));
  };
  for (const Finding &finding : view.snapshot.findings)
    if (finding.check != UnusedSuppression)
      addFix(finding, finding.check);
  for (const Gap &gap : view.snapshot.gaps)
    addFix(gap, nameOf(gap.kind));
  return actions;
}

} // namespace cuconst
