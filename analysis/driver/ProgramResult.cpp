#include "analysis/driver/ProgramResult.h"

#include "analysis/events/GraphPrinter.h"
#include "analysis/ir/SortUnique.h"
#include "analysis/ir/Text.h"
#include "analysis/link/Interface.h"

namespace cuconst {

/// Clang has kept its name in device code, but with an unknown type that makes no read.
static bool hasLostItsReads(const Results &results, const Symbol &symbol) {
  return !symbol->type && symbol.isNamedOnDevice && !results.unparsedUses.contains(&symbol) &&
         results.device.of(symbol).possiblyRead.ranges.empty();
}

/// A template that no unit instantiates can run only if the program has users that we do not see.
static void addStrayMentions(const Program &program, std::vector<OpenQuestion> &questions) {
  std::optional<std::set<Location>> lowered;
  std::set<Location> open;
  // The uses in one file's templates give one gap.
  std::map<Path, Site> firstInTemplates;
  for (const Unit &unit : program.units)
    for (const StrayMention &stray : unit.code.strayMentions) {
      if (stray.isInTemplate && program.surroundings.hasMain)
        continue;
      if (!lowered) {
        lowered.emplace();
        for (const FunctionRef functionRef : program.graph.functionRefs())
          for (const Node &node : functionRef->nodes)
            if (node.op == Op::Global &&
                functionRef.module->variables[node.ref.as<Variable>()].isSymbol())
              lowered->insert(Site{functionRef.module, node.place}.location());
      }
      const Site site{&unit.code, stray.place};
      const Symbol &symbol = program.symbolOf(unit.code, stray.variable);
      if (lowered->contains(site.location()) || !open.insert(symbol.location()).second)
        continue;
      if (stray.parseError)
        questions.push_back(
            {{Gap::ParseError, site, unit.code.strings[stray.parseError]}, &symbol});
      else
        questions.push_back(
            {{Gap::UnseenCode,
              stray.isInTemplate
                  ? firstInTemplates.try_emplace(site.location().file, site).first->second
                  : site,
              stray.isInTemplate
                  ? "no unit instantiates the template that uses a symbol here; lint a file that "
                    "does"
                  : "the linter cannot analyse this use of a symbol; review it, then add "
                    "NOLINT(unseen-code)"},
             &symbol});
    }
}

/// The open questions that arise in the runs, and not in one check.
static std::vector<OpenQuestion> questionsOfRuns(const Results &results) {
  std::vector<OpenQuestion> questions;
  const HostFacts &host = results.host;
  for (const auto &[symbol, reason] : results.unparsedUses)
    questions.push_back({reason, symbol});
  addStrayMentions(results.program, questions);
  const auto dependsOnArguments = [&](size_t index) {
    const SymbolCall &call = host.symbolCalls[index];
    return !call.count.value || !call.offset.value || call.data.kind != Pointer::Variable;
  };
  for (const auto &[reason, uploaded] : host.unparsedCalls)
    for (const unsigned index : uploaded)
      if (const Symbol &symbol = results.program.variables[index];
          host.useOf(symbol).uploads.empty() || !symbol.type().pointers.empty() ||
          llvm::any_of(host.useOf(symbol).uploads, dependsOnArguments))
        questions.push_back({host.reasons[reason], &symbol});
  for (const auto &[reason, reached] : host.refusals)
    for (const unsigned index : reached)
      questions.push_back({host.reasons[reason], &results.program.variables[index]});
  for (const UnknownRead &each : results.device.reasons)
    questions.push_back(
        {each.reason, each.symbol, {"divergent-index", "divergent-lookup", "read-bounds"}});
  for (const Symbol *symbol : results.program.symbols)
    if (const SymbolUse &use = host.useOf(*symbol);
        use.takenBy && host.reasons[use.takenBy].kind != Gap::ParseError)
      questions.push_back({host.reasons[use.takenBy], symbol});
  for (const Symbol *symbol : results.program.symbols)
    if (!symbol->unit->blindSpots.missingAfterSymbols.empty())
      questions.push_back({*results.blindSpotOn(*symbol), symbol});
  for (const Symbol *symbol : results.program.symbols)
    if (hasLostItsReads(results, *symbol))
      questions.push_back(
          {{Gap::ParseError, {}, text("the type of '{0}' is not known", symbol->name())}, symbol});
  return questions;
}

/// One gap for each place and cause.
static std::vector<Gap> gapsOf(llvm::ArrayRef<OpenQuestion> questions) {
  std::map<std::pair<Location, std::string>, Gap> gaps;
  for (const auto &[reason, symbol, checks] : questions) {
    if (!symbol || !symbol->isConstant())
      continue;
    const Location where = reason.site ? reason.site.location() : symbol->location();
    const std::string message =
        reason.kind == Gap::ParseError
            ? text(
                  "this code did not parse ({0}); give the build's flags or a compilation database",
                  reason.message)
            : reason.message;
    // A function that is too long is one gap, wherever its runs have stopped.
    const Location place = reason.kind == Gap::Budget ? Location{where.file} : where;
    const auto [entry, isNew] =
        gaps.try_emplace({place, message}, Gap{reason.kind, where, message});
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
static std::vector<NameHash> unreadAmong(std::vector<NameHash> names, const Program &program) {
  llvm::erase_if(names, [&](NameHash name) {
    const UnreadName elsewhere = program.unread(name);
    return !elsewhere.isDefined && !elsewhere.isUsed;
  });
  sortUnique(names);
  return names;
}

static std::vector<NameHash> namesOf(const std::set<ReasonId> &ids, const HostFacts &host) {
  std::vector<NameHash> names;
  for (const ReasonId id : ids)
    names.push_back(host.reasons[id].name);
  return names;
}

/// The one rule for reading more units: nothing is reported of a symbol, be it a finding or a gap,
/// while a unit is unread that could change that report.
static std::vector<NameHash> namesToRequest(const Results &results, const Findings &findings,
                                            llvm::ArrayRef<OpenQuestion> questions) {
  const HostFacts &host = results.host;
  std::vector<NameHash> names = namesOf(host.requested, host);
  for (const OpenQuestion &question : questions)
    names.push_back(question.reason.name);
  // Any unread function may be what makes host code right, as by a wait, a test or a throw.
  if (findings.restOnHostCode)
    for (const HostFacts *facts : {&host, &results.driver.calls})
      for (const Reason &reason : facts->reasons)
        names.push_back(reason.name);
  // An unread file that names the symbol stands in the way of a fix to its declaration.
  std::set<Location> reported;
  for (const Finding &finding : findings.all)
    reported.insert(finding.declaration);
  for (const Symbol *symbol : results.program.symbols)
    if ((*symbol)->isExternal && reported.contains(symbol->location()))
      names.push_back(nameHash((*symbol)->name));
  // The shape of a launch matters only where lanes differ, or may read too far.
  const auto diverges = [](const SymbolRead &read) { return read.ways && read.ways->max > 1; };
  // Its arguments matter only where one may be the bound that keeps a read inside its symbol.
  const auto mayOverrun = [&](const SymbolRead &read) {
    return results.device.mayOverrun(*read.symbol);
  };
  for (const Launch &launch : host.launches) {
    const llvm::ArrayRef<SymbolRead> reads = results.device.readsOf(launch.kernel);
    if (launch.reason && (llvm::any_of(reads, diverges) || llvm::any_of(reads, mayOverrun)))
      names.push_back(host.reasons[launch.reason].name);
    if (llvm::any_of(reads, mayOverrun))
      for (const ReasonId reason : launch.argumentReasons)
        names.push_back(host.reasons[reason].name);
  }
  return unreadAmong(std::move(names), results.program);
}

static std::vector<NameHash> calledWhereInactive(const Results &results) {
  const Program &program = results.program;
  std::vector<NameHash> names;
  for (const FunctionRef functionRef : program.graph.functionRefs()) {
    const Effects &effects = results.effects.of(*functionRef.function);
    const NameHash name = nameOf(*functionRef.function);
    const bool usesSymbol = !effects.sets.empty() || !effects.reads.empty();
    if (usesSymbol && functionRef->side == Side::Host && !functionRef->isMain() &&
        (program.isNamedWhereInactive(name) || !program.surroundings.hasMain) &&
        program.graph.predecessors(*functionRef.function).empty())
      names.push_back(name);
  }
  return names;
}

ProgramResult analyseProgram(const Program &program, const Request &request) {
  const EffectTable effects(program, request.options.host.contracts);
  const HostFacts host = gatherHostFacts(program, effects, request.options.host);
  if (std::vector<NameHash> requested = unreadAmong(namesOf(host.requested, host), program);
      request.mayBeProvisional && !requested.empty())
    return {.requestedNames = std::move(requested), .isProvisional = true};

  const bool withParameters = llvm::any_of(
      request.checks, [](const Check *check) { return check->name == "divergent-parameter"; });
  const Results results(program, request.options, effects, host,
                        {withParameters, request.options.takesShortcuts, request.memo});
  const Findings findings(results, request.checks);
  std::vector<OpenQuestion> questions = questionsOfRuns(results);
  llvm::append_range(questions, findings.questions);
  ProgramResult outcome{{findings.all.begin(), findings.all.end()},
                        mapSymbols(results),
                        gapsOf(questions),
                        namesToRequest(results, findings, questions),
                        calledWhereInactive(results)};
  llvm::raw_string_ostream out(outcome.trace);
  if (request.dumpsTrace)
    for (const HostFacts *facts : {&host, &results.driver.calls, &results.driver.onTwoDevices})
      for (const EventGraph &graph : facts->graphs)
        print(graph, facts->reasons, out);
  return outcome;
}

} // namespace cuconst
