// What a check is, and how it reports.
#pragma once

#include "analysis/evidence/Evidence.h"
#include "analysis/evidence/Finding.h"
#include "analysis/ir/Text.h"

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

/// Where two of the checks report one mistake, the earlier speaks.
std::vector<Finding> runChecks(const Evidence &evidence, llvm::ArrayRef<const Check *> checks);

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
  friend std::vector<Finding> runChecks(const Evidence &, llvm::ArrayRef<const Check *>);
  const Check *running = nullptr;
  std::deque<Finding> all;
  Finding dropped;
  llvm::DenseSet<const Symbol *> symbols;
  std::map<std::vector<Site>, const Check *> calls;
};

} // namespace cuconst
