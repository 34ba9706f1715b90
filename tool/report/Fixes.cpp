#include "tool/report/Fixes.h"

#include "analysis/findings/Check.h"
#include "tool/files/Files.h"
#include "tool/files/Writing.h"

#include "clang/Tooling/DiagnosticsYaml.h"
#include "llvm/Support/FileSystem.h"

namespace cuconst {

llvm::Error applyFixes(const FixPlan &plan) {
  llvm::Error errors = llvm::Error::success();
  for (const auto &[file, edits] : plan.edits) {
    const std::string &analysed = plan.originals.at(file);
    const bool isSame = llvm::expectedToOptional(readBytes(file.name)) == analysed;
    errors = llvm::joinErrors(
        std::move(errors), isSame && llvm::sys::fs::can_write(file.name)
                               ? writeFile(file.name, edited(analysed, edits))
                               : failure("not fixing {0}: {1}", relativePath(file.name),
                                         isSame ? "it is read-only" : "it changed during the run"));
  }
  return errors;
}

/// Returns how many there are.
static unsigned addLines(char mark, llvm::StringRef lines, std::string &hunk) {
  unsigned count = 0;
  for (; !lines.empty(); ++count) {
    const auto [line, rest] = lines.split('\n');
    hunk += mark + line.str() + (line == lines ? "\n\\ No newline at end of file\n" : "\n");
    lines = rest;
  }
  return count;
}

static void writeHunks(const Source &source, llvm::ArrayRef<Edit> edits, llvm::raw_ostream &out) {
  constexpr unsigned Context = 3;
  const auto startOf = [&](unsigned line) { return line <= 1 ? 0 : source.offsetOf(line, 1); };
  const auto lines = [&](unsigned from, unsigned to) {
    return llvm::StringRef(source.bytes).slice(startOf(from), startOf(to));
  };
  for (unsigned added = 0; !edits.empty();) {
    const unsigned top = std::max(source.lineAt(edits[0].offset), Context + 1) - Context;
    std::string hunk;
    unsigned next = top;
    unsigned grown = 0;
    while (!edits.empty() && source.lineAt(edits[0].offset) <= next + 2 * Context) {
      const unsigned first = source.lineAt(edits[0].offset);
      addLines(' ', lines(next, first), hunk);
      size_t count = 0;
      for (next = first + 1; count < edits.size() && source.lineAt(edits[count].offset) < next;
           ++count)
        next = source.lineAt(edits[count].offset + edits[count].length) + 1;
      grown -= addLines('-', lines(first, next), hunk);
      grown +=
          addLines('+', edited(lines(first, next), edits.take_front(count), startOf(first)), hunk);
      edits = edits.drop_front(count);
    }
    const unsigned size = next - top + addLines(' ', lines(next, next + Context), hunk);
    out << text("@@ -{0},{1} +{2},{3} @@\n", top, size, top + added, size + grown) << hunk;
    added += grown;
  }
}

/// As git quotes it, so that `git apply` and `patch -p1` read it back.
static std::string headerName(const std::string &name) {
  std::string quoted;
  llvm::raw_string_ostream(quoted).write_escaped(name);
  return quoted == name ? name + (name.find(' ') == std::string::npos ? "" : "\t")
                        : '"' + quoted + '"';
}

void writeDiff(const FixPlan &plan, llvm::raw_ostream &out) {
  for (const auto &[file, edits] : plan.edits) {
    const std::string name = llvm::StringRef(relativePath(file.name)).ltrim('/').str();
    out << "--- " << headerName("a/" + name) << "\n+++ " << headerName("b/" + name) << "\n";
    writeHunks(Source(plan.originals.at(file), Source::AsPatch), edits, out);
  }
}

llvm::Error exportFixes(const FixPlan &plan, const Report &report, llvm::StringRef path) {
  namespace tooling = clang::tooling;
  tooling::TranslationUnitDiagnostics all;
  std::set<Edit> exported;
  const std::set<const Finding *> fixed(plan.findings.begin(), plan.findings.end());
  for (const Finding &finding : report.findings) {
    tooling::Diagnostic &made = all.Diagnostics.emplace_back("cuconst-" + finding.check,
                                                             finding.severity == Severity::Error
                                                                 ? tooling::Diagnostic::Error
                                                                 : tooling::Diagnostic::Warning,
                                                             currentFolder());
    made.Message.Message = printable(finding.message);
    made.Message.FilePath = finding.where.file.name;
    made.Message.FileOffset =
        report.sources[finding.where.file].offsetOf(finding.where.line, finding.where.column);
    for (const Edit &edit : finding.fix)
      if (fixed.contains(&finding) && exported.insert(edit).second)
        if (llvm::Error error = made.Message.Fix[edit.file.name].add(
                {edit.file.name, edit.offset, edit.length, edit.text}))
          return error;
  }
  std::string contents;
  llvm::raw_string_ostream out(contents);
  llvm::yaml::Output yaml(out);
  yaml << all;
  return writeFile(path, contents);
}

} // namespace cuconst
