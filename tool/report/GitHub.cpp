// GitHub's workflow commands.
#include "analysis/findings/Check.h"
#include "tool/files/Files.h"
#include "tool/files/Json.h"
#include "tool/report/Report.h"

namespace cuconst {

static std::string escape(llvm::StringRef words, llvm::StringRef special) {
  std::string escaped;
  for (const char c : validText(words))
    escaped += special.contains(c) ? "%" + llvm::toHex(llvm::StringRef(&c, 1)) : std::string(1, c);
  return printable(escaped);
}

void writeGitHub(const Report &report, llvm::raw_ostream &out) {
  const auto write = [&](const char *level, const Location &where, llvm::StringRef title,
                         llvm::StringRef message) {
    // GitHub annotates only ten of each level, and its log shows only the text after the last `::`.
    const std::string file = relativePath(where.file.name, report.repository);
    out << text("::{0} file={1},line={2},col={3},title={4}::{5}:{2}:{3}: {6}\n", level,
                escape(file, "%\r\n:,"), where.line, where.column, title, escape(file, "%\r\n"),
                escape(message, "%\r\n"));
  };
  for (const Finding &finding : report.findings)
    write(nameOf(finding.severity), finding.where, "cuconst-" + finding.check,
          withNotes(finding, report.repository));
  for (const Gap &gap : report.listedGaps())
    write(report.settings.failsOnGaps ? "error" : "notice", gap.where,
          "cuconst-" + nameOf(gap.kind).str(), printable(describeGap(gap)));
  if (!report.listedGaps().empty())
    out << "::notice title=cuconst-lint::" << describeCoverage(report.coverage) << "\n";
  for (const FileStatus &file : report.files)
    if (file.status >= Status::Partial)
      write(file.status == Status::Failed ? "error" : "notice", {file.file, 1, 1}, "cuconst-lint",
            text("{0}: {1}", nameOf(file.status), printable(file.reason())));
}

} // namespace cuconst
