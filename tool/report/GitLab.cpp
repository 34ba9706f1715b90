// GitLab's Code Quality report.
#include "tool/files/Files.h"
#include "tool/files/Json.h"
#include "tool/report/Report.h"

namespace cuconst {

void writeGitLab(const Report &report, llvm::raw_ostream &out) {
  using llvm::json::Object;
  llvm::json::Array issues;
  const auto add = [&](const std::string &check, const char *severity, const Location &where,
                       llvm::StringRef description, const std::string &fingerprint) {
    issues.push_back(Object{
        {"description", printable(description)},
        {"check_name", check},
        {"fingerprint", fingerprint},
        {"severity", severity},
        {"location", Object{{"path", validText(relativePath(where.file.name, report.repository))},
                            {"lines", Object{{"begin", where.line}}}}}});
  };
  for (const Reported &finding : report.findings)
    add(finding.check, finding.severity == Severity::Error ? "critical" : "minor", finding.where,
        finding.message, finding.fingerprint);
  for (const ReportedGap &gap : report.listedGaps())
    add(nameOf(gap.kind).str(), report.settings.failsOnGaps ? "major" : "info", gap.where,
        describeGap(gap), gap.fingerprint);
  for (const FileStatus &file : report.files)
    if (file.status == Status::Failed)
      add("not-analysed", "blocker", {file.file, 1, 1}, "failed: " + file.reason(),
          digestOf(relativePath(file.file.name, report.repository) + file.reason()));
  llvm::json::OStream(out, 2).value(std::move(issues));
  out << "\n";
}

} // namespace cuconst
