// What a check is, and how it reports.
#pragma once

#include "checks/analysis/Evidence.h"

#include "llvm/Support/FormatVariadic.h"

namespace cuconst {

class Findings;

struct Check {
  llvm::StringLiteral name;
  /// One line.
  llvm::StringLiteral summary;
  /// Markdown: why the code is wrong, and a list of the look-alikes that are fine.
  llvm::StringLiteral why;
  llvm::StringLiteral fine;
  void (*run)(const Evidence &, Findings &) = nullptr;
  bool isOnByDefault = true;
};

#define CHECK(NAME) extern const Check NAME;
#include "checks/Checks.def"

llvm::ArrayRef<const Check *> allChecks();
const Check *findCheck(llvm::StringRef name);
/// Runs every check, since one mistake gives one finding whichever checks are shown.
std::vector<Finding> runChecks(const Evidence &evidence);

template <class... Values> std::string text(const char *format, Values &&...values) {
  return llvm::formatv(false, format, std::forward<Values>(values)...).str();
}

/// "1 file", "2 files"
inline std::string counted(size_t number, const char *noun) {
  return text("{0} {1}{2}", number, noun, number == 1 ? "" : "s");
}

class Findings {
public:
  Finding &add(const Location &where, const Symbol *symbol, std::string message);
  /// Each of these keeps only the first finding about its subject.
  Finding &about(const Symbol &symbol, const Location &where, std::string message);
  /// Reports at the call on `blamed`'s route that the user must change, or else at `argument`.
  Finding &about(const ApiCall &call, Site argument, const Pointer &blamed, const Symbol *symbol,
                 std::string message);
  Finding &about(const SymbolCall &call, Role role, std::string message);

private:
  friend std::vector<Finding> runChecks(const Evidence &);
  const Check *running = nullptr;
  std::deque<Finding> all;
  Finding dropped;
  llvm::DenseSet<const Symbol *> symbols;
  std::map<std::vector<Site>, const Check *> calls;
};

} // namespace cuconst
