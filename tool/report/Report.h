// What a run has to tell, and the formats that tell it.
#pragma once

#include "tool/workspace/Analysis.h"
#include "tool/report/Sources.h"

namespace cuconst {

/// The name under which --report-unused-suppressions reports.
inline constexpr llvm::StringLiteral UnusedSuppression = "unused-suppression";

struct Reported : Finding {
  /// Its line without white space, which does not change when the line moves.
  std::string code;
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

struct Report {
  std::vector<Reported> findings;
  std::vector<FileStatus> files;
  std::optional<std::vector<MappedSymbol>> map;
  /// Remarks on the run, for standard error.
  std::vector<std::string> remarks;
  size_t suppressed = 0;
  size_t inBaseline = 0;
  /// CI services want paths that start here.
  std::string repository;
  mutable Sources sources;
};

/// Selects, sorts, drops repeats and suppresses.
Report makeReport(const Project &project, const Settings &settings, const Analysis &analysis);

const char *nameOf(Severity severity);
const char *nameOf(Status status);
/// The finding's message, and then a line for each note.
std::string withNotes(const Finding &finding, llvm::StringRef repository);

void writeText(const Report &report, llvm::raw_ostream &out);
void writeJson(const Report &report, llvm::raw_ostream &out);
void writeSarif(const Report &report, llvm::raw_ostream &out);
void writeGitHub(const Report &report, llvm::raw_ostream &out);
void writeGitLab(const Report &report, llvm::raw_ostream &out);
void writeHtml(const Report &report, llvm::raw_ostream &out);

} // namespace cuconst
