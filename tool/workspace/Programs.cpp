#include "tool/workspace/Programs.h"

#include "analysis/link/Demand.h"
#include "analysis/link/Linker.h"
#include "analysis/link/UnlinkedUnits.h"
#include "analysis/recording/Replay.h"
#include "analysis/recording/SourceIndex.h"
#include "tool/files/Files.h"
#include "tool/workspace/InactiveCode.h"
#include "tool/workspace/KeptKernels.h"
#include "tool/workspace/SharedCode.h"
#include "tool/workspace/Workers.h"

namespace cuconst {
namespace {

struct PlannedProgram {
  const ProgramPlan *plan = nullptr;
  Surroundings surroundings;
  std::string key;
};

class ProgramStep {
public:
  ProgramStep(const Run &run, ProgramResults &outcomes, Analysis &analysis)
      : run(run), project(run.project), settings(run.settings), outcomes(outcomes),
        analysis(analysis), inputs(project.inputs.size()), spots(inputs.size()), sources(inputs) {
    options.takesShortcuts = settings.takesShortcuts;
    for (const size_t index : llvm::seq(inputs.size())) {
      describe(index);
      takeResult(index);
    }
    noteLinks(inputs, project.linking.links);
  }

  void analyseAll() {
    std::set<size_t> requested = demand.usersOf(options.host.contracts);
    do {
      parse(requested);
      while (!(requested = demand.callers()).empty())
        parse(requested);
      plan();
      requested = demand.nearerDefiners(plans);
      for (const ProgramPlan &plan : plans)
        requested.insert(plan.undecided.begin(), plan.undecided.end());
      for (const PlannedProgram &program : programs) {
        requested.merge(demand.unitsThatChangeDevice(*program.plan, plans));
        if (run.variant.empty())
          requested.merge(demand.lastUnits(*program.plan, plans));
      }
      if (!requested.empty())
        continue;
      analyseNew(/*mayBeProvisional=*/true);
      requested = requestedUnits();
      if (requested.empty()) {
        analyseNew(/*mayBeProvisional=*/false);
        requested = requestedUnits();
      }
    } while (!requested.empty());
    const Holders holders(plans, inputs);
    for (const PlannedProgram &program : programs)
      collect(program, holders.sharesCode(*program.plan));
    replayAll();
    analysis.map = mergeMap(std::move(analysis.map));
    for (MappedSymbol &symbol : analysis.map)
      symbol.programs = holders.programsWith(symbol);
    std::map<size_t, std::set<size_t>> definersByUser;
    for (const ProgramPlan::LinkCandidate &candidate : relevantCandidates(sources, plans))
      definersByUser[candidate.user].insert(candidate.definer);
    for (const auto &[user, definers] : definersByUser)
      addGapOnLink(user, definers);
  }

private:
  void describe(size_t index) {
    const Input &input = project.inputs[index];
    LinkInput &link = inputs[index] = {input.command.build.file, input.command.target};
    link.isRunTime = input.command.build.isRunTime;
    link.isRelocatable = input.command.build.rdc == Rdc::On;
    link.hidesByDefault = input.command.build.hidesByDefault;
    link.isUnlisted = input.isUnlisted;
    for (const auto &[name, paths] : settings.programs)
      if (paths.contains(input.file()))
        link.programs.push_back(name);
    for (const IncludeClosure::File &file : input.includeClosure.details)
      link.names.push_back(&file.lexicalIndex->names);
    link.files = input.includeClosure.files;
  }

  void takeResult(size_t index) {
    const Input &input = project.inputs[index];
    const UnitResult &result = analysis.units[index];
    LinkInput &link = inputs[index];
    link.interface = result.interface ? &*result.interface : nullptr;
    // A parse error may have cost the unit its `main`.
    link.definesMain = (link.interface && link.interface->definesMain) ||
                       (input.definesMain && (!link.interface || result.errors));
    if (link.definesMain)
      targetsWithMain.insert(input.command.target);
    link.isAnalysed = link.interface && result.status != Status::Skipped;
    link.isUnreadable = input.isExcluded || result.status == Status::Failed;
    link.hasErrors = result.errors;
    if (!link.interface)
      return;
    spots[index] = result.blindSpots;
    InactiveCode(input, result).addWords(spots[index]);
  }

  void parse(const std::set<size_t> &units) {
    parseUnits(run, units, analysis);
    for (const size_t index : units)
      takeResult(index);
  }

  void plan() {
    plans = planPrograms(inputs, project.linking);
    guessPlacements();
    programs = {};
    for (const ProgramPlan *plan : shareOut(plans, inputs)) {
      PlannedProgram &program = programs.emplace_back(plan, surroundingsOf(*plan));
      program.key = keyOf(program);
    }
  }

  /// A library may have a device link of its own, or be a part of the program's. Code that several
  /// programs share is a library to them, however it is built.
  void guessPlacements() {
    std::vector<unsigned> mains(inputs.size());
    for (const ProgramPlan &plan : plans)
      for (const size_t unit : plan.units)
        mains[unit] += plan.hasMain && !inputs[unit].definesMain;
    for (ProgramPlan &plan : plans)
      for (const auto &[unit, placement] : llvm::zip(plan.units, plan.placements))
        if (plan.isGuessed()) {
          placement.isInLibrary = isInLibrary(unit) || mains[unit] > 1;
          if (isInLibrary(unit))
            placement.deviceLink.reset();
        }
  }

  Surroundings surroundingsOf(const ProgramPlan &plan) const {
    Surroundings around{plan.hasMain, plan.isClosed, unreadNames(sources, plan, plans),
                        plan.duplicate ? inputs[*plan.duplicate].file : Path(), plan.binaries};
    for (const size_t unit : plan.leftOut)
      around.leftOut.push_back(inputs[unit].file);
    around.hasUnreadableUnit =
        llvm::any_of(plan.units, [&](size_t unit) { return inputs[unit].isUnreadable; });
    around.isListedModule = plan.isListedModule;
    return around;
  }

  std::string keyOf(const PlannedProgram &program) const {
    std::string key = pack(project.root, program.surroundings, options,
                           llvm::join(settings.checks, ","), settings.dumpsTrace);
    for (const auto &[index, placement] : llvm::zip(program.plan->units, program.plan->placements))
      if (inputs[index].interface)
        key += pack(project.root, project.inputs[index].command.build, spots[index], placement,
                    analysis.units[index].digest);
    return digestOf(key);
  }

  bool isInLibrary(size_t unit) const {
    const Command &command = project.inputs[unit].command;
    return command.target.empty() ? command.mayBeInLibrary && !inputs[unit].definesMain
                                  : !targetsWithMain.contains(command.target);
  }

  void analyseNew(bool mayBeProvisional) {
    Workers workers(settings.jobs, settings.timeoutSeconds);
    size_t unitsDue = 0;
    size_t finished = programs.size();
    const auto showProgress = [&] {
      run.onProgress("checked", finished, programs.size(), "program");
    };
    // Its share of the jobs. That is asked in its worker, when all programs have been counted.
    const auto coresFor = [&](const PlannedProgram &program) {
      return std::max<size_t>(
          1, llvm::divideNearest(settings.jobs * program.plan->units.size(), unitsDue));
    };
    for (const PlannedProgram &program : programs) {
      const auto [known, isNew] = outcomes.try_emplace(program.key);
      const std::optional<std::string> stored = isNew ? run.cache.load(program.key) : std::nullopt;
      if (stored)
        known->second = unpack<ProgramResult>(project.root, *stored);
      const bool isDue = (isNew && !stored) || (known->second.isProvisional && !mayBeProvisional);
      if (!isDue)
        continue;
      known->second = {};
      --finished;
      unitsDue += program.plan->units.size();
      workers.add(program.plan->units.size(),
                  {[&] {
                     return pack(project.root,
                                 resultOf(program, mayBeProvisional, coresFor(program)));
                   },
                   [&](llvm::Expected<std::string> bytes) {
                     keep(program, std::move(bytes));
                     ++finished;
                     showProgress();
                   }});
    }
    workers.run(showProgress);
  }

  std::vector<Unit> unitsOf(const ProgramPlan &plan) const {
    std::vector<Unit> units;
    for (const auto &[index, placement] : llvm::zip(plan.units, plan.placements))
      if (inputs[index].interface)
        units.push_back({placement, project.inputs[index].command.build,
                         unpack<Module>(project.root, analysis.units[index].code.expand()),
                         spots[index]});
    return units;
  }

  /// How well the recording fits the program: by the binaries on its stacks, and then by their
  /// files.
  size_t fitOf(const ProgramPlan &plan, const Recording &recording) const {
    return recording.binaries.contains(plan.binaries.front().name)
               ? SIZE_MAX
               : llvm::count_if(plan.units, [&](size_t unit) {
                   return recording.files.contains(inputs[unit].file);
                 });
  }

  void replayAll() {
    Workers workers(settings.jobs, settings.timeoutSeconds);
    for (const Recording &recording : run.recordings) {
      std::map<size_t, std::vector<const PlannedProgram *>> byFit;
      for (const PlannedProgram &program : programs)
        byFit[fitOf(*program.plan, recording)].push_back(&program);
      if (byFit.empty())
        continue;
      // Programs often use the same names, so a guess among several would blame the wrong code.
      const auto &[fit, best] = *byFit.rbegin();
      if (!fit && best.size() > 1) {
        analysis.failedReplays.emplace_back(
            "which of the project's programs has run is not known; build it with -g");
        continue;
      }
      for (const PlannedProgram *planned : best)
        workers.add(0, {[&, planned] {
                          const Program program(unitsOf(*planned->plan), planned->surroundings);
                          return pack(project.root, replay(program, recording, options,
                                                           settings.enabledChecks()));
                        },
                        std::bind_front(&ProgramStep::takeReplay, this)});
    }
    workers.run([&] { run.onProgress("checked", 0, run.recordings.size(), "recording"); });
  }

  void takeReplay(llvm::Expected<std::string> bytes) {
    if (!bytes)
      return analysis.failedReplays.push_back("checking the run: " +
                                              llvm::toString(bytes.takeError()));
    const auto replayed = unpack<ReplayResult>(project.root, *bytes);
    llvm::append_range(analysis.findings, replayed.findings);
    analysis.exercised.insert(replayed.exercised.begin(), replayed.exercised.end());
    analysis.launchedKernels.insert(replayed.launched.begin(), replayed.launched.end());
    analysis.matchedKernels.insert(replayed.matched.begin(), replayed.matched.end());
    for (const std::string &kernel : replayed.launched)
      if (isReadAndIrrelevant(readableName(kernel)))
        analysis.matchedKernels.insert(kernel);
  }

  /// The IR lacks a kernel that reaches no symbol. It also lacks the instance of a template whose
  /// launch did not parse, which may reach one.
  bool isReadAndIrrelevant(llvm::StringRef kernel) const {
    return !kernel.contains('<') &&
           llvm::any_of(llvm::enumerate(project.inputs), [&](const auto &input) {
             return analysis.units[input.index()].status < Status::Partial &&
                    input.value().includeClosure.hasKernels &&
                    input.value().includeClosure.spells(kernel.substr(kernel.rfind(':') + 1));
           });
  }

  ProgramResult resultOf(const PlannedProgram &planned, bool mayBeProvisional,
                         unsigned cores) const {
    std::vector<llvm::StringRef> digests;
    for (const size_t index : planned.plan->units)
      if (inputs[index].interface)
        digests.emplace_back(analysis.units[index].digest);
    const Program program(unitsOf(*planned.plan), planned.surroundings);
    KeptKernels kernels(run.cache, project.root, program, digests, cores, settings.timeoutSeconds);
    const bool keepsKernels = (run.cache.isOn() || cores > 1) && settings.takesShortcuts;
    ProgramResult outcome =
        analyseProgram(program, {options, settings.enabledChecks(), settings.dumpsTrace,
                                 mayBeProvisional, keepsKernels ? &kernels : nullptr});
    kernels.store();
    return outcome;
  }

  void keep(const PlannedProgram &program, llvm::Expected<std::string> bytes) {
    if (!bytes) {
      failures[program.key] = llvm::toString(bytes.takeError());
      return;
    }
    run.cache.store(program.key, *bytes);
    outcomes[program.key] = unpack<ProgramResult>(project.root, *bytes);
  }

  std::set<size_t> requestedUnits() {
    std::set<size_t> requested;
    for (const PlannedProgram &program : programs) {
      const ProgramResult &outcome = outcomes[program.key];
      for (const NameHash name : outcome.requestedNames)
        requested.merge(demand.unitsFor(name, *program.plan, plans));
      if (llvm::any_of(outcome.findings,
                       [](const Finding &finding) { return finding.severity == Severity::Error; }))
        requested.merge(demand.otherDefiners(*program.plan));
    }
    return requested;
  }

  /// A finding rests on a choice if it joins code of the chosen unit with code of another.
  void weakenIfGuessed(Finding &finding, const ProgramPlan &plan) const {
    std::vector<Location> places{finding.where};
    for (const Note &note : finding.notes)
      places.push_back(note.where);
    for (const ProgramPlan::Choice &choice : plan.choices) {
      const LinkInput &taken = inputs[choice.taken];
      const auto isInside = [&](const Location &place) {
        return llvm::is_contained(taken.files, place.file.name);
      };
      if (finding.severity == Severity::Warning || llvm::all_of(places, isInside) ||
          llvm::none_of(places, [&](const Location &place) { return place.file == taken.file; }))
        continue;
      finding.fix.clear();
      finding.assuming({finding.where, text("assuming that {0} is linked, and not {1}",
                                            relativePath(taken.file.name),
                                            relativePath(inputs[choice.other].file.name))});
    }
  }

  void collect(const PlannedProgram &program, bool sharesCode) {
    const ProgramResult &outcome = outcomes[program.key];
    for (Finding finding : outcome.findings) {
      weakenIfGuessed(finding, *program.plan);
      if (sharesCode && !finding.ways)
        finding.programs = {program.plan->binaries.front().name};
      analysis.findings.push_back(std::move(finding));
    }
    llvm::append_range(analysis.gaps, outcome.gaps);
    llvm::append_range(analysis.map, outcome.map);
    analysis.calledWhereInactive.insert_range(outcome.calledWhereInactive);
    analysis.dump += outcome.trace;
    llvm::copy_if(program.plan->units, std::back_inserter(analysis.programs.emplace_back()),
                  [&](size_t unit) { return inputs[unit].interface != nullptr; });
    if (const auto failure = failures.find(program.key); failure != failures.end())
      for (const size_t index : program.plan->units)
        if (inputs[index].isAnalysed)
          analysis.units[index] = {Status::Failed,
                                   {{{}, "checking its program: " + failure->second}}};
  }

  /// The program of the calling unit has not been checked with the symbols behind it.
  void addGapOnLink(size_t user, const std::set<size_t> &definers) {
    Gap gap{Gap::UnreadFile, Position().in(inputs[user].file.name),
            text("this file calls a function of {0}, and whether the two are linked is not known; "
                 "list the program's files under 'programs' in the configuration",
                 shortName(inputs[*definers.begin()].file))};
    for (const PlannedProgram &program : programs)
      if (llvm::any_of(program.plan->units, [&](size_t unit) { return definers.contains(unit); }))
        for (const MappedSymbol &symbol : outcomes[program.key].map)
          gap.symbols.push_back({symbol.name, symbol.where});
    if (!gap.symbols.empty())
      analysis.gaps.push_back(std::move(gap));
  }

  const Run &run;
  const Project &project;
  const Settings &settings;
  CheckOptions options = settings.checkOptions;
  ProgramResults &outcomes;
  Analysis &analysis;
  /// One of each for each of the project's inputs.
  std::vector<LinkInput> inputs;
  std::vector<BlindSpots> spots;
  llvm::StringSet<> targetsWithMain;
  SourceNames sources;
  Demand demand{sources};
  std::vector<ProgramPlan> plans;
  /// Those of the plans that have a symbol.
  std::vector<PlannedProgram> programs;
  std::map<std::string, std::string> failures;
};

} // namespace

void analysePrograms(const Run &run, ProgramResults &known, Analysis &analysis) {
  ProgramStep(run, known, analysis).analyseAll();
}

} // namespace cuconst
