// What a run has to tell, and the formats that tell it.
#pragma once

#include "tool/report/Gaps.h"
#include "tool/report/Map.h"
#include "tool/report/Sources.h"
#include "tool/workspace/Workspace.h"

namespace cuconst {

/// The name under which --report-unused-suppressions reports.
inline constexpr llvm::StringLiteral UnusedSuppression = "unused-suppression";

struct Reported : Finding {
  /// Its line without white space, which does not change when the line moves.
  std::string code;
  std::string fingerprint;
};

struct ReportedGap : Gap {
  std::string fingerprint;
};

struct FileStatus {
  Path file;
  Status status = Status::Skipped;
  std::vector<Note> causes;

  auto operator<=>(const FileStatus &) const = default;
  /// The first cause with its place.
  std::string reason() const;
};

/// To accept a gap does not check its symbols, so a NOLINT or the baseline changes nothing here.
struct SymbolCount {
  size_t symbols = 0;
  /// Those that no gap names.
  size_t checked = 0;
  /// The names that some gap has.
  std::set<std::string> withGaps;
};

/// An entry of the baseline that accepts more than there is.
struct StaleEntry {
  Path file;
  /// Or the kind of a gap.
  std::string check;
  std::string symbol;
  std::string code;
  int64_t surplus = 0;
};

struct Report {
  Report(const Settings &settings, Sources sources)
      : settings(settings), sources(std::move(sources)) {}

  const Settings &settings;
  mutable Sources sources;
  std::vector<Reported> findings;
  /// Those that nothing has accepted.
  std::vector<ReportedGap> gaps;
  SymbolCount coverage;
  std::vector<FileStatus> files;
  std::optional<Map> map;
  std::vector<StaleEntry> stale;
  /// Remarks on the run, for standard error.
  std::vector<std::string> remarks;
  size_t suppressed = 0;
  size_t inBaseline = 0;
  size_t acceptedGaps = 0;
  /// CI services want paths that start here.
  std::string repository;

  /// The gaps that stand among the findings, in the formats that have no other place for them.
  llvm::ArrayRef<ReportedGap> listedGaps() const;
  size_t count(Severity severity) const;
  size_t count(Status status) const;
};

/// Selects, sorts, drops repeats and suppresses. The report reads its sources from the workspace.
Report makeReport(const Workspace &workspace, const Result &result);

const char *nameOf(Severity severity);
const char *nameOf(Status status);
/// The finding's message, and then a line for each note.
std::string withNotes(const Finding &finding, llvm::StringRef repository);
/// "13 of 14 constant symbols fully checked"
std::string describeCoverage(const SymbolCount &coverage);

void writeText(const Report &report, llvm::raw_ostream &out);
void writeJson(const Report &report, llvm::raw_ostream &out);
void writeSarif(const Report &report, llvm::raw_ostream &out);
void writeGitHub(const Report &report, llvm::raw_ostream &out);
void writeGitLab(const Report &report, llvm::raw_ostream &out);
void writeHtml(const Report &report, llvm::raw_ostream &out);

} // namespace cuconst
