// What the linter could not check, as the user is told it.
#pragma once

#include "analysis/ir/Gap.h"

#include "llvm/ADT/StringRef.h"

#include <array>
#include <set>

namespace cuconst {

class Selection;

struct GapKind {
  llvm::StringLiteral name;
  llvm::StringLiteral summary;
  llvm::StringLiteral fix;
};

/// In the order of `Gap::Kind`.
inline constexpr std::array<GapKind, 7> GapKinds{
    {{"missing-header", "a header that was not found could change an answer about a symbol",
      "Give its folder with `-- -Ifolder`, or build once to generate it."},
     {"parse-error", "code that did not parse could change an answer about a symbol",
      "Give the build's macros after `--`, or a compilation database. `--verbose` lists the "
      "errors."},
     {"inactive-code", "code under an #if that is off declares or uses a symbol",
      "Lint that build too, as with `-- -DNAME`."},
     {"unread-file", "a file that the linter did not read declares or uses a symbol",
      "Add it to the database, or to `programs` or `exclude` in the configuration."},
     {"unseen-code", "a function whose body the linter lacks could touch a symbol",
      "Lint its source too."},
     {"budget", "the analysis stopped early in code that could touch a symbol",
      "Review that code yourself."},
     {"unproven", "the code was read, but it does not rule out a fault",
      "The message names the question, the fault, and a step that rules it out."}}};

inline llvm::StringRef nameOf(Gap::Kind kind) { return GapKinds[kind].name; }

/// The gaps that bear on a selected symbol and an enabled check, cut down to those, without
/// repeats and sorted by place.
std::vector<Gap> selectGaps(std::vector<Gap> gaps, const Selection &selection,
                            const std::set<std::string> &checks);

/// "'a' and 'b' are not checked for copy-size"
std::string describeLoss(const Gap &gap);
/// Its message, and what is lost by it.
std::string describeGap(const Gap &gap);

} // namespace cuconst
