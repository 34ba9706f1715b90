// The file that lists the findings and gaps that a team has accepted for now.
#pragma once

#include "tool/report/Report.h"

namespace cuconst {

struct Baseline {
  struct Entry {
    std::string file;
    /// Or the kind of a gap.
    std::string check;
    std::string symbol;
    /// Empty for a gap, whose place in its file says little.
    std::string code;
    auto operator<=>(const Entry &) const = default;
  };
  /// How many each entry accepts.
  using Counts = std::map<Entry, int64_t>;

  Counts findings;
  Counts gaps;
};

/// True for an empty file, and for one with a baseline's keys, even between conflict markers.
bool looksLikeBaseline(const std::string &path);
/// Empty if the settings name none, or name a missing or damaged one that this run is to write.
llvm::Expected<Baseline> readBaseline(const Settings &settings);
llvm::Error writeBaseline(const std::string &path, const Project &project, const Report &report);

/// The folder from which the paths in that baseline start.
std::string startOfPaths(const std::string &path, const Project &project);
Baseline::Entry entryOf(const Reported &finding, llvm::StringRef start);
/// One for each of its symbols, so that a new symbol behind an old gap is new.
std::vector<Baseline::Entry> entriesOf(const Gap &gap, llvm::StringRef start);

} // namespace cuconst
