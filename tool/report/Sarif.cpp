// SARIF 2.1.0, as GitHub code scanning reads it.
#include "analysis/findings/Check.h"
#include "checks/CheckList.h"
#include "tool/files/Built.h"
#include "tool/files/Files.h"
#include "tool/files/Json.h"
#include "tool/report/Explain.h"
#include "tool/report/Report.h"

namespace cuconst {
namespace {

using llvm::json::Array;
using llvm::json::Object;

/// Square brackets would make a link, and braces a placeholder.
std::string plain(llvm::StringRef words) {
  std::string escaped;
  for (const char c : printable(words)) {
    if (c == '[' || c == ']')
      escaped += '\\';
    else if (c == '{' || c == '}')
      escaped += c;
    escaped += c;
  }
  return escaped;
}

Object textOf(std::string words) { return Object{{"text", std::move(words)}}; }

Object ruleOf(const Check &check) {
  std::string why = check.why.trim().str();
  llvm::replace(why, '\n', ' ');
  return Object{{"id", check.name},
                {"shortDescription", textOf(check.summary.str())},
                {"fullDescription", textOf(why)},
                {"help", Object{{"text", why + " Run: cuconst-lint --explain " + check.name.str()},
                                {"markdown", explain(check, Detail::Whole)}}}};
}

Object ruleOf(llvm::StringRef id, llvm::StringRef summary) {
  return Object{{"id", id},
                {"shortDescription", textOf(summary.str())},
                {"fullDescription", textOf(summary.str())},
                {"help", textOf(summary.str())}};
}

/// The checks, then unused suppressions, then the kinds of gap.
Array allRules() {
  Array rules;
  for (const Check *check : allChecks())
    rules.push_back(ruleOf(*check));
  rules.push_back(ruleOf(UnusedSuppression, "a NOLINT comment that suppresses nothing"));
  for (const GapKind &kind : GapKinds)
    rules.push_back(ruleOf(kind.name, kind.summary));
  return rules;
}

class Writer {
public:
  explicit Writer(const Report &report) : report(report) {}

  Object run() const {
    Array results;
    for (const Reported &finding : report.findings)
      results.push_back(resultOf(finding));
    for (const ReportedGap &gap : report.listedGaps())
      results.push_back(resultOf(gap));
    Array notifications;
    for (const FileStatus &file : report.files)
      if (file.status >= Status::Partial)
        notifications.push_back(Object{
            {"level", file.status == Status::Failed ? "error" : "warning"},
            {"message", textOf(plain(text("{0}: {1}", nameOf(file.status), file.reason())))},
            {"locations", Array{Object{{"physicalLocation",
                                        Object{{"artifactLocation", artifactOf(file.file)}}}}}}});
    for (const Gap &gap : report.gaps)
      notifications.push_back(Object{{"level", "note"},
                                     {"associatedRule", Object{{"id", nameOf(gap.kind)}}},
                                     {"message", textOf(plain(describeGap(gap)))},
                                     {"locations", Array{locationOf(gap.where)}}});
    return Object{
        {"tool", Object{{"driver", Object{{"name", "cuconst-lint"},
                                          {"version", CUCONST_VERSION},
                                          {"rules", allRules()}}}}},
        {"properties", Object{{"coverage", Object{{"symbols", report.coverage.symbols},
                                                  {"checked", report.coverage.checked}}}}},
        {"columnKind", "unicodeCodePoints"},
        {"invocations", Array{Object{{"executionSuccessful", !report.count(Status::Failed)},
                                     {"toolExecutionNotifications", std::move(notifications)}}}},
        {"results", std::move(results)}};
  }

private:
  Object artifactOf(const Path &file) const {
    return Object{{"uri", uriOf(relativePath(file.name, report.repository))}};
  }

  /// SARIF counts characters where Clang counts bytes.
  Object regionOf(const Path &file, size_t offset, size_t length) const {
    const Source &source = report.sources[file];
    const auto columnAt = [&](size_t at) {
      const std::string before =
          validText(llvm::StringRef(source.bytes).slice(source.offsetOf(source.lineAt(at), 1), at));
      return 1 + llvm::count_if(before, [](char c) { return (c & 0xC0) != 0x80; });
    };
    return Object{{"startLine", source.lineAt(offset)},
                  {"startColumn", columnAt(offset)},
                  {"endLine", source.lineAt(offset + length)},
                  {"endColumn", columnAt(offset + length)}};
  }

  Object locationOf(const Location &where) const {
    const size_t offset = report.sources[where.file].offsetOf(where.line, where.column);
    return Object{
        {"physicalLocation",
         Object{{"artifactLocation", artifactOf(where.file)},
                {"region", regionOf(where.file, offset, report.sources.wordLength(where))}}}};
  }

  Object fixOf(llvm::ArrayRef<Edit> edits) const {
    std::map<Path, Array> byFile;
    for (const Edit &edit : edits)
      byFile[edit.file].push_back(
          Object{{"deletedRegion", regionOf(edit.file, edit.offset, edit.length)},
                 {"insertedContent", textOf(validText(edit.text))}});
    Array changes;
    for (auto &[file, replacements] : byFile)
      changes.push_back(Object{{"artifactLocation", artifactOf(file)},
                               {"replacements", std::move(replacements)}});
    return Object{{"description", textOf("what --fix does")},
                  {"artifactChanges", std::move(changes)}};
  }

  Object resultOf(const ReportedGap &gap) const {
    return Object{{"ruleId", nameOf(gap.kind)},
                  {"ruleIndex", allChecks().size() + 1 + gap.kind},
                  {"level", report.settings.failsOnGaps ? "error" : "note"},
                  {"message", textOf(plain(describeGap(gap)))},
                  {"locations", Array{locationOf(gap.where)}},
                  {"partialFingerprints", Object{{"cuconstLine/v1", gap.fingerprint}}}};
  }

  Object resultOf(const Reported &finding) const {
    // GitHub shows a related location only if the message links to it.
    std::string message = plain(finding.message);
    Array related;
    for (const Note &note : llvm::ArrayRef(finding.notes).take_front(20)) {
      Object location = locationOf(note.where);
      location["id"] = related.size() + 1;
      location["message"] = textOf(plain(note.message));
      related.push_back(std::move(location));
      message += text("\n[{0}]({1})", plain(note.message), related.size());
    }
    Object result{
        {"ruleId", finding.check},
        {"ruleIndex", llvm::find(allChecks(), findCheck(finding.check)) - allChecks().begin()},
        {"level", nameOf(finding.severity)},
        {"message", textOf(message)},
        {"locations", Array{locationOf(finding.where)}},
        {"relatedLocations", std::move(related)},
        {"partialFingerprints", Object{{"cuconstLine/v1", finding.fingerprint}}}};
    if (!finding.fix.empty())
      result["fixes"] = Array{fixOf(finding.fix)};
    return result;
  }

  const Report &report;
};

} // namespace

void writeSarif(const Report &report, llvm::raw_ostream &out) {
  llvm::json::OStream(out, 2).value(
      Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
             {"version", "2.1.0"},
             {"runs", Array{Writer(report).run()}}});
  out << "\n";
}

} // namespace cuconst
