// What a check reports: a message at a place, with notes and a fix.
#pragma once

#include "analysis/ir/Location.h"

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace cuconst {

enum class Severity : uint8_t { Warning, Error };

struct Finding {
  std::string check;
  Severity severity = Severity::Error;
  Location where;
  std::string message;
  std::string symbol;
  Location declaration;
  std::optional<Ways> ways;
  std::optional<Cost> cost;
  /// The byte offset that each lane of the worst warp reads (-1: inactive), where that is known.
  std::vector<int64_t> lanes;
  std::vector<Note> notes;
  std::vector<Edit> fix;
  /// Tells apart mistakes that show at one place, in one symbol, and need a fix each.
  std::string mistake;
  /// A fingerprint of the call or symbol at fault, for each way in which the code is reached. Of
  /// the findings with one root cause, the report shows those of the earliest check.
  std::vector<uint64_t> rootCauses;
  /// The root causes of other findings that follow from this mistake.
  std::vector<uint64_t> explains;
  /// It holds only if callers that we do not have use the code in some way.
  bool restsOnCallers = false;
  /// It happened in the run that --run recorded.
  bool isObserved = false;
  /// The programs in which it was found, if they share code with others.
  std::vector<std::string> programs;

  Finding &note(const Location &place, std::string text);
  Finding &warning();
  /// Makes it a warning with that note, unless the note is blank.
  Finding &assuming(const Note &assumption);
  /// Offers the edits as one fix, unless one of them could not be made.
  Finding &addFix(const std::vector<std::optional<Edit>> &edits);
  auto fields() {
    return std::tie(check, severity, where, message, symbol, declaration, ways, cost, lanes, notes,
                    fix, mistake, rootCauses, explains, restsOnCallers, isObserved, programs);
  }
};

} // namespace cuconst
