#include "analysis/findings/Check.h"

namespace cuconst {

Findings::Findings(const Results &results, llvm::ArrayRef<const Check *> checks)
    : results(results) {
  std::map<Question, std::set<Location>> faulty;
  std::vector<Question> asked;
  // The search for races is the likeliest to use up a graph's budget, so it comes last.
  std::vector<const Check *> ordered = checks;
  std::ranges::stable_partition(
      ordered, [](const Check *check) { return check->question != Question::Ordered; });
  for (const Check *check : ordered) {
    running = check;
    symbols.clear();
    opened.clear();
    const size_t found = all.size();
    const size_t open = questions.size();
    check->run(results, *this);
    restOnHostCode |= (all.size() > found || questions.size() > open) && !check->isOfKernelsAlone;
    asked.resize(questions.size(), check->question);
    for (const Finding &finding : llvm::drop_begin(all, found))
      if (finding.where)
        faulty[check->question].insert(finding.declaration);
  }
  std::erase_if(all, [](const Finding &finding) { return !finding.where; });
  // A fault is an answer.
  for (auto [question, kind] : llvm::zip(questions, asked))
    if (question.reason.kind == Gap::Unproven && faulty[kind].contains(question.symbol->location()))
      question.symbol = nullptr;
}

void Findings::forEachGraph(llvm::function_ref<void(const GraphState &)> check) {
  // One gap, at the first such function, stands for all.
  FunctionRef first;
  llvm::DenseSet<const Symbol *> seen;
  for (const GraphState &state : results.graphs) {
    if (!state.isExhausted())
      check(state);
    for (const Use &use : state.uses)
      if (state.isExhausted() && seen.insert(use.symbol).second) {
        first = first ? first : state.graph.root;
        leaveOpen(*use.symbol,
                  {Gap::Budget, first.site(),
                   text("'{0}' has too many paths or streams to work out the order of uploads and "
                        "launches; review that order, then add NOLINT(budget)",
                        first->name)});
      }
  }
}

void Findings::unproven(const Symbol &symbol, Site site, Risk risk) {
  if (!site || opened.emplace(&symbol, site).second)
    leaveOpen(symbol, {Gap::Unproven, site,
                       text("'{0}' is unproven: {1}; {2}", nameOf(running->question), risk.what,
                            risk.step)});
}

void Findings::leaveOpenAt(const Symbol &symbol, const Atom &atom, const HostFacts &facts,
                           Risk risk) {
  // Most further causes lie behind the first.
  if (!opened.emplace(&symbol, Site()).second)
    return;
  if (atom.reason)
    leaveOpen(symbol, facts.reasons[atom.reason]);
  else
    unproven(symbol, atom.site,
             {text("{0}, depending on {1}", risk.what, atom.subject), risk.step});
}

bool Findings::confirms(const Symbol &symbol, const Certainty &certainty, const HostFacts &facts,
                        Risk risk) {
  if (certainty.level == Certainty::Unknown)
    leaveOpenAt(symbol, certainty.atom, facts, risk);
  return certainty.isReal();
}

void Findings::leaveOpen(const Symbol &symbol, Reason cause) {
  questions.push_back({std::move(cause), &symbol, {running->name.str()}});
}

bool Findings::seesAllUsesOf(const Symbol &symbol, Side side) {
  std::optional<Reason> blindSpot = results.blindSpotOn(symbol, side);
  if (blindSpot)
    leaveOpen(symbol, *blindSpot);
  return !blindSpot;
}

static uint64_t fingerprintOf(const Location &where) {
  return combine(nameHash(where.file.name), combine(where.line, where.column));
}

uint64_t contentsOf(const Symbol &symbol) {
  return combine(fingerprintOf(symbol.location()), nameHash(symbol.name())) >> 1;
}

uint64_t changeTo(const Symbol &symbol, Site write) {
  return combine(contentsOf(symbol), fingerprintOf(write.location())) >> 1;
}

Finding &Findings::add(const Location &where, const Symbol *symbol, std::string message) {
  Finding &finding = all.emplace_back(
      Finding{.check = running->name.str(), .where = where, .message = std::move(message)});
  if (symbol) {
    finding.symbol = symbol->name();
    finding.declaration = symbol->location();
    finding.explains = {contentsOf(*symbol)};
  }
  return finding;
}

Finding &Findings::about(const Symbol &symbol, const Location &where, std::string message) {
  if (!symbols.insert(&symbol).second)
    return dropped = {};
  Finding &finding = add(where, &symbol, std::move(message));
  finding.rootCauses = {combine(contentsOf(symbol), nameHash(symbol.unit->build.file.name)) >> 1};
  return finding;
}

Finding &Findings::about(const ApiCall &call, Site argument, const Pointer &blamed,
                         const Symbol *symbol, std::string message) {
  if (call.unevaluatedGuard && symbol) {
    leaveOpenAt(
        *symbol, *call.unevaluatedGuard, results.host,
        {"a call that would be wrong may run", "choose between the calls with 'if constexpr'"});
    return dropped = {};
  }
  const bool isHandedOn = blamed.isHandedOn();
  const Site place = isHandedOn ? blamed.route.front() : argument ? argument : call.site;
  Finding &finding = add(place.location(), symbol, std::move(message));
  uint64_t chain = combine(fingerprintOf(call.site.location()), call.site.place.index);
  for (const Site caller : call.callers)
    chain = combine(chain, fingerprintOf(caller.location()));
  finding.rootCauses = {chain >> 1};
  const auto note = [&](Site site, const char *what) {
    const Location there = site.location();
    if (there.file != finding.where.file || there.line != finding.where.line)
      finding.note(there, what);
  };
  if (blamed.kind != Pointer::Variable)
    note(blamed.origin, "it comes from here");
  if (isHandedOn)
    for (const Site step : llvm::ArrayRef(blamed.route).drop_front().drop_back())
      note(step, "it is handed on here");
  note(call.site, isHandedOn ? "it is used here" : "in this call");
  if (!isHandedOn && !call.callers.empty())
    note(call.callers.front(), "called from here");
  if (blamed.isConditional) {
    finding.warning();
    finding.message += " (on one side of a condition)";
  }
  return finding;
}

Finding &Findings::about(const SymbolCall &call, Role role, std::string message) {
  // A wrapper that is given the symbol is as right or wrong as its caller makes it.
  const bool blamesData = role == Role::Data && call.isUpload() && !call.address.isHandedOn() &&
                          call.data.kind != Pointer::Unknown;
  const Pointer &blamed = blamesData ? call.data : call.address;
  return about(call, call.argument(role), blamed, call.meant(), std::move(message));
}

} // namespace cuconst
