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
  /// It is about speed, and no code of the host's is likely to prove it wrong.
  bool isOfKernelsAlone = false;
};

/// A doubt that kept a check from its verdict on a symbol.
struct OpenQuestion {
  Doubt doubt;
  const Symbol *symbol = nullptr;
  std::vector<std::string> checks;
};

/// The root cause of a finding that any other mistake with the symbol explains.
uint64_t contentsOf(const Symbol &symbol);

class Findings {
public:
  /// Runs the checks, each without knowledge of the others.
  Findings(const Evidence &evidence, llvm::ArrayRef<const Check *> checks);
  Finding &add(const Location &where, const Symbol *symbol, std::string message);
  /// Keeps only the running check's first finding about this copy of the symbol.
  Finding &about(const Symbol &symbol, const Location &where, std::string message);
  /// Reports at the call on `blamed`'s route that the user must change, or else at `argument`.
  Finding &about(const ApiCall &call, Site argument, const Pointer &blamed, const Symbol *symbol,
                 std::string message);
  Finding &about(const SymbolCall &call, Role role, std::string message);

  bool hasReported(const Symbol &symbol) const { return symbols.contains(&symbol); }

  /// The running check cannot judge the symbol. Without a doubt, there is nothing to say.
  void doubt(const Symbol &symbol, DoubtId cause);
  void doubt(const Symbol &symbol, Doubt cause);
  /// More parsing may change the running check's verdict; if there can be none, it stands.
  void want(DoubtId cause) { wanted.insert(cause); }
  void wantUsersOf(const Symbol &symbol) { wantedNames.push_back(wordOf(symbol->name)); }
  /// Whether we have read all code that can name the symbol. If not, that is a doubt.
  bool seesAllUsesOf(const Symbol &symbol, Side side = Side::Both);
  /// The same for the code that could upload it.
  bool seesAllHostUsesOf(const Symbol &symbol) { return seesAllUsesOf(symbol, Side::Host); }

  std::deque<Finding> all;
  std::vector<OpenQuestion> questions;
  std::set<DoubtId> wanted;
  std::vector<Word> wantedNames;
  bool restOnHostCode = false;

private:
  const Evidence &evidence;
  const Check *running = nullptr;
  Finding dropped;
  llvm::DenseSet<const Symbol *> symbols;
};

} // namespace cuconst
