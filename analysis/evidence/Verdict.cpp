#include "analysis/evidence/Verdict.h"

#include "analysis/host/TracePrinter.h"
#include "analysis/ir/SortUnique.h"
#include "analysis/ir/Text.h"
#include "analysis/link/Interface.h"

namespace cuconst {

/// Clang has kept its name in device code, but with an unknown type that makes no read.
static bool hasLostItsReads(const Evidence &evidence, const Symbol &symbol) {
  return !symbol->type && symbol.isNamedOnDevice && !evidence.lostUses.contains(&symbol) &&
         evidence.device.of(symbol).possiblyRead.ranges.empty();
}

/// The doubts that no one check has asked about.
static std::vector<OpenQuestion> questionsOfRuns(const Evidence &evidence) {
  std::vector<OpenQuestion> questions;
  const HostFacts &host = evidence.host;
  for (const auto &[symbol, doubt] : evidence.lostUses)
    questions.push_back({doubt, symbol});
  for (const auto &[doubt, reached] : host.refusals)
    for (const unsigned index : reached)
      questions.push_back({host.doubts[doubt], &evidence.program.variables[index]});
  for (const DeviceDoubt &each : evidence.device.doubts)
    questions.push_back(
        {each.doubt, each.symbol, {"divergent-index", "divergent-lookup", "read-bounds"}});
  for (const Symbol *symbol : evidence.program.symbols)
    if (const SymbolUse &use = host.useOf(*symbol);
        use.takenBy && host.doubts[use.takenBy].kind != Gap::ParseError)
      questions.push_back({host.doubts[use.takenBy], symbol});
  for (const Symbol *symbol : evidence.program.symbols)
    if (!symbol->unit->blindSpots.missingAfterSymbols.empty())
      questions.push_back({*evidence.blindSpotOn(*symbol), symbol});
  for (const Symbol *symbol : evidence.program.symbols)
    if (hasLostItsReads(evidence, *symbol))
      questions.push_back(
          {{Gap::ParseError, {}, text("the type of '{0}' is not known", symbol->name())}, symbol});
  return questions;
}

/// One gap for each place and cause.
static std::vector<Gap> gapsOf(llvm::ArrayRef<OpenQuestion> questions) {
  std::map<std::pair<Location, std::string>, Gap> gaps;
  for (const auto &[doubt, symbol, checks] : questions) {
    if (!symbol || !symbol->isConstant())
      continue;
    const Location where = doubt.site ? doubt.site.location() : symbol->location();
    const std::string message =
        doubt.kind == Gap::ParseError
            ? text(
                  "this code did not parse ({0}); give the build's flags or a compilation database",
                  doubt.message)
            : doubt.message;
    // A function that is too long is one gap, wherever its runs have stopped.
    const Location place = doubt.kind == Gap::Budget ? Location{where.file} : where;
    const auto [entry, isNew] = gaps.try_emplace({place, message}, Gap{doubt.kind, where, message});
    Gap &gap = entry->second;
    gap.symbols.push_back({symbol->name(), symbol->location()});
    if (checks.empty() || (!isNew && gap.checks.empty()))
      gap.checks.clear();
    else
      llvm::append_range(gap.checks, checks);
  }
  std::vector<Gap> list;
  for (Gap &gap : llvm::make_second_range(gaps)) {
    sortUnique(gap.symbols);
    sortUnique(gap.checks);
    list.push_back(std::move(gap));
  }
  return list;
}

/// Those that some unit which is still to be read defines or uses.
static std::vector<Word> unreadAmong(std::vector<Word> names, const Program &program) {
  llvm::erase_if(names, [&](Word name) {
    const UnreadName elsewhere = program.unread(name);
    return !elsewhere.isDefined && !elsewhere.isUsed;
  });
  sortUnique(names);
  return names;
}

static std::vector<Word> namesOf(const std::set<DoubtId> &ids, const HostFacts &host) {
  std::vector<Word> names;
  for (const DoubtId id : ids)
    names.push_back(host.doubts[id].name);
  return names;
}

static std::vector<Word> namesWanted(const Evidence &evidence, const Findings &findings,
                                     llvm::ArrayRef<OpenQuestion> questions) {
  const HostFacts &host = evidence.host;
  std::vector<Word> names = namesOf(host.wanted, host);
  llvm::append_range(names, namesOf(findings.wanted, host));
  llvm::append_range(names, findings.wantedNames);
  for (const OpenQuestion &question : questions)
    names.push_back(question.doubt.name);
  // Any unread function may be what makes the code right, as by a wait, a test or a throw. So no
  // check speaks of host code, be it only to doubt it, before all of them have been read.
  if (findings.restOnHostCode)
    for (const HostFacts *facts : {&host, &evidence.libraries})
      for (const Doubt &doubt : facts->doubts)
        names.push_back(doubt.name);
  // The shape of a launch matters only where lanes differ, or may read too far.
  const auto diverges = [](const SymbolRead &read) { return read.ways && read.ways->max > 1; };
  // Its arguments matter only where one may be the bound that keeps a read inside its symbol.
  const auto mayOverrun = [&](const SymbolRead &read) {
    return evidence.device.mayRead(*read.symbol, {read.symbol->type().size, 1});
  };
  for (const Launch &launch : host.launches) {
    const llvm::ArrayRef<SymbolRead> reads = evidence.device.readsOf(launch.kernel);
    if (launch.doubt && (llvm::any_of(reads, diverges) || llvm::any_of(reads, mayOverrun)))
      names.push_back(host.doubts[launch.doubt].name);
    if (llvm::any_of(reads, mayOverrun))
      for (const DoubtId doubt : launch.argumentDoubts)
        names.push_back(host.doubts[doubt].name);
  }
  return unreadAmong(std::move(names), evidence.program);
}

static std::vector<Word> calledWhereInactive(const Evidence &evidence) {
  const Program &program = evidence.program;
  if (!program.surroundings.hasMain)
    return {};
  std::vector<Word> names;
  for (const Routine routine : program.graph.routines()) {
    const Effects &effects = evidence.effects.of(*routine.function);
    const Word name = nameOf(*routine.function);
    const bool usesSymbol = !effects.sets.empty() || !effects.reads.empty();
    if (usesSymbol && routine->side == Side::Host && !routine->isMain() &&
        program.isNamedWhereInactive(name) && program.graph.predecessors(*routine.function).empty())
      names.push_back(name);
  }
  return names;
}

Verdict judge(const Program &program, const Request &request) {
  const EffectTable effects(program);
  const HostFacts host = gatherHostFacts(program, effects, request.options.deviceApis);
  if (std::vector<Word> wanted = unreadAmong(namesOf(host.wanted, host), program);
      request.mayBeProvisional && !wanted.empty())
    return {.wantedNames = std::move(wanted), .isProvisional = true};

  const bool withParameters = llvm::any_of(
      request.checks, [](const Check *check) { return check->name == "divergent-parameter"; });
  const Evidence evidence(program, request.options, effects, host,
                          {withParameters, request.options.takesShortcuts, request.memo});
  const Findings findings(evidence, request.checks);
  std::vector<OpenQuestion> questions = questionsOfRuns(evidence);
  llvm::append_range(questions, findings.questions);
  Verdict verdict{{findings.all.begin(), findings.all.end()},
                  mapSymbols(evidence),
                  gapsOf(questions),
                  namesWanted(evidence, findings, questions),
                  calledWhereInactive(evidence)};
  llvm::raw_string_ostream out(verdict.trace);
  for (const Trace &trace :
       request.dumpsTrace ? llvm::ArrayRef(evidence.host.traces) : llvm::ArrayRef<Trace>())
    print(trace, evidence.host.doubts, out);
  return verdict;
}

} // namespace cuconst
