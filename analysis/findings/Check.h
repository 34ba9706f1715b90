// What a check is, and how it reports.
#pragma once

#include "analysis/findings/Finding.h"
#include "analysis/findings/Question.h"
#include "analysis/ir/Text.h"
#include "analysis/results/Results.h"

#include "llvm/Support/FormatVariadic.h"

namespace cuconst {

class Findings;

struct Check {
  llvm::StringLiteral name;
  Question question = Question::Calls;
  /// One line.
  llvm::StringLiteral summary;
  /// Markdown: why the code is wrong, and a list of the look-alikes that are fine.
  llvm::StringLiteral why;
  llvm::StringLiteral fine;
  void (*run)(const Results &, Findings &) = nullptr;
  bool isOnByDefault = true;
  /// It is about speed, and no code of the host's is likely to prove it wrong.
  bool isOfKernelsAlone = false;
};

/// Why a check has no answer for a symbol.
struct OpenQuestion {
  Reason reason;
  const Symbol *symbol = nullptr;
  /// Empty for all.
  std::vector<std::string> checks;
};

/// A fault that may be there, for the message of a gap.
struct Risk {
  /// As in "a kernel may read the symbol before its upload".
  llvm::StringRef what;
  /// What the user can do to rule it out.
  llvm::StringRef step;
};

/// The root cause of a finding that any other mistake with the symbol explains.
uint64_t contentsOf(const Symbol &symbol);
/// The root cause of the findings about one write to the source of an upload.
uint64_t changeTo(const Symbol &symbol, Site write);

class Findings {
public:
  /// Runs the checks, each without knowledge of the others.
  Findings(const Results &results, llvm::ArrayRef<const Check *> checks);
  Finding &add(const Location &where, const Symbol *symbol, std::string message);
  /// Keeps only the running check's first finding about this copy of the symbol.
  Finding &about(const Symbol &symbol, const Location &where, std::string message);
  /// Reports at the call on `blamed`'s route that the user must change, or else at `argument`.
  Finding &about(const ApiCall &call, Site argument, const Pointer &blamed, const Symbol *symbol,
                 std::string message);
  Finding &about(const SymbolCall &call, Role role, std::string message);

  /// A graph that is too large for the check leaves its symbols open.
  void forEachGraph(llvm::function_ref<void(const GraphState &)> check);

  bool hasReported(const Symbol &symbol) const { return symbols.contains(&symbol); }

  /// The running check has no answer for the symbol.
  void leaveOpen(const Symbol &symbol, Reason cause);
  /// The code was read, but it does not rule out the risk.
  void unproven(const Symbol &symbol, Site site, Risk risk);
  /// Whether the fault is there on some real run. If that is not known, it gives the gap.
  bool confirms(const Symbol &symbol, const Certainty &certainty, const HostFacts &facts,
                Risk risk);
  /// Whether we have read all code that can name the symbol. If not, that gives a gap.
  bool seesAllUsesOf(const Symbol &symbol, Side side = Side::Both);
  /// The same for the code that could upload it.
  bool seesAllHostUsesOf(const Symbol &symbol) { return seesAllUsesOf(symbol, Side::Host); }

  std::deque<Finding> all;
  std::vector<OpenQuestion> questions;
  bool restOnHostCode = false;

private:
  void leaveOpenAt(const Symbol &symbol, const Atom &atom, const HostFacts &facts, Risk risk);

  const Results &results;
  const Check *running = nullptr;
  Finding dropped;
  /// What the running check has reported, and what it has left open at which place.
  llvm::DenseSet<const Symbol *> symbols;
  std::set<std::pair<const Symbol *, Site>> opened;
};

} // namespace cuconst
