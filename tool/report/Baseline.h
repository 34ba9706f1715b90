// The list of findings that a team has accepted for now.
#pragma once

#include "tool/report/Report.h"

namespace cuconst {

/// How often each check, file, symbol and line of code is listed.
using Baseline = std::map<std::array<std::string, 4>, int64_t>;

llvm::Expected<Baseline> readBaseline(const std::string &path);
llvm::Error writeBaseline(const std::string &path, const Project &project, const Report &report);
/// Takes the listed findings out of the report. Of several alike, the last ones are new.
void applyBaseline(Baseline baseline, const std::string &path, const Project &project,
                   Report &report);

} // namespace cuconst
